"""From evidence to a decision: statistics, costs and award rules. Nothing here does I/O."""
