"""What the manual shows is what the product does."""

import re
import shlex
import shutil

import pytest

from procure.contract.award import Award, Ratings
from procure.contract.declaration import Declaration
from procure.contract.policy import PolicyFile, Rules
from procure.contract.suite import SuiteSpec
from procure.contract.tender import TenderSpec
from procure.contract.validation import validate
from procure.files.yaml_text import parse_yaml
from tests.conftest import ROOT

PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
MODELS = {
    "suite": SuiteSpec,
    "policy": PolicyFile,
    "declaration": Declaration,
    "award": Award,
    "ratings": Ratings,
    "tender": TenderSpec,
}
FILES = [
    block for text in PAGES.values() for block in re.findall(r"```yaml\n(format: procure\.(\w+)/1\n.*?)```", text, re.S)
]


def test_the_readme_shows_real_output(cli, tmp_path):
    command, shown = re.search(r"\$ procure (check .*?)\n(.*?)```", PAGES[ROOT / "README.md"], re.S).groups()
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    assert cli(*shlex.split(command)).stdout.split() == shown.split()


@pytest.mark.parametrize(
    ("text", "kind"), [block for block in FILES if block[1] in MODELS], ids=lambda value: value[:24]
)
def test_every_file_shown_is_valid(text, kind):
    assert validate(MODELS[kind], parse_yaml(text.encode(), kind)).format == f"procure.{kind}/1"


def test_every_finding_code_is_documented():
    assert [code for code in Rules.model_fields if f"`{code}`" not in PAGES[ROOT / "docs/checking.md"]] == []


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([\w./-]+\.md)(?:#([\w-]+))?\)", text):
            headings = re.findall(r"^#+ (.*)", (page.parent / file).read_text(encoding="utf-8"), re.M)
            assert anchor in ("", *(re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings))
