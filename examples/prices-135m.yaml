# Illustrative: invented rates per million tokens, to show how cost is worked out. Nobody offers them.
source: illustrative
currency: USD
input: 0.02
output: 0.04
