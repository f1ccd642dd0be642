"""Where the buyer's own records are kept."""

import os
from pathlib import Path


def home() -> Path:
    if given := os.environ.get("PROCURE_HOME"):
        return Path(given).expanduser()
    import platformdirs

    return platformdirs.user_data_path("procure", appauthor=False)


def history_file() -> Path:
    return home() / "history.sqlite"


def journal_file(run_id: str) -> Path:
    return home() / "runs" / f"{run_id}.sqlite"


def verdicts_file(suite_digest: str) -> Path:
    """A suite's digest covers its judge, so these verdicts are that judge's alone."""
    return home() / "verdicts" / f"{suite_digest.removeprefix('sha256:')}.sqlite"
