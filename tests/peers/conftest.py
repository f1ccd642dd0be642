import os
import subprocess
from pathlib import Path

import pytest

PEERS = Path(__file__).resolve().parents[2] / ".venv-peers/bin"


@pytest.fixture
def peer(tmp_path):
    """Runs another tool's own command, offline, with its caches in the test's folder."""

    def run(program, *arguments, cwd, env=None):
        assert (PEERS / program).exists(), f"{program} is not installed: run `make peer-test`"
        home = tmp_path / "peer-home"
        offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "NO_PROXY": "127.0.0.1"}
        folders = {"HF_HOME": str(home), "XDG_DATA_HOME": str(home), "XDG_CACHE_HOME": str(home)}
        command = [PEERS / program, *map(str, arguments)]
        environment = os.environ | offline | folders | (env or {})
        done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    return run
