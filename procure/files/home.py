"""The folder that holds the user's own records."""

import os
from pathlib import Path


def home() -> Path:
    if given := os.environ.get("PROCURE_HOME"):
        return Path(given).expanduser()
    import platformdirs

    return platformdirs.user_data_path("procure", appauthor=False)
