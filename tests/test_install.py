"""Installs procure as a user would, into new environments outside the checkout, and runs the demo there."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import ROOT

pytestmark = pytest.mark.install
PYTHONS = os.environ.get("INSTALL_PYTHONS", "").split() or [sys.executable]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture
def git_url():
    """Of the last commit."""
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("python", PYTHONS)
@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_the_demo_works_from_a_new_install(request, tmp_path, source, python):
    folder = tmp_path / "dossier à moi"
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    subprocess.run([python, "-m", "venv", folder], check=True)

    def output_of(program, *arguments):
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        done = subprocess.run([programs / program, *arguments], cwd=folder, env=environment, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done

    output_of("python", "-m", "pip", "install", "--no-compile", request.getfixturevalue(source))
    demo = output_of("procure", "demo", "--json")
    found = json.loads(demo.stdout)
    assert (found["verification"]["ok"], found["verification"]["derivation"], demo.stderr) == (True, "equal", b"")
    assert (folder / "procure-demo/report/decision.pdf").read_bytes().startswith(b"%PDF")
    assert all(Path(claim["source"]).is_relative_to(folder) for claim in found["check"]["claims"])
    # Signed with other libraries and perhaps another Python than this environment has.
    stored = ROOT / "tests/compatibility/first"
    output_of("procure", "verify", stored / "report", "--trust", stored / "signer.pem")
