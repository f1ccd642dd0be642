"""One file per verb: gather, compute, write."""
