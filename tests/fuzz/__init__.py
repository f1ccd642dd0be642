import os

SCALE = int(os.environ.get("PROCURE_FUZZ", "1"))
"""How many times the usual number of cases to run."""
