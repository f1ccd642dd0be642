"""Keys, trust, and one file per kind of signature. Verification fails closed: a fault is an answer of no."""
