# Your offer, per million tokens, for `procure run --prices`.
currency: 
input:
output:  # reasoning included
cached_input:  # if your provider caches prompts
