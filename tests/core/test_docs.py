import re
import runpy

import pytest

from helpers import ROOT
from pacgrade.authoring.verify import verify

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def test_the_generated_pages_are_current():
    pages = runpy.run_path(str(ROOT / "scripts" / "generate_docs.py"))["pages"]()
    assert {path: path.read_text(encoding="utf-8") for path in pages} == pages, "run `make docs`"


def test_every_example_that_names_its_file_verifies(room):
    for page in PAGES:
        for block in blocks(page, "(?:yaml|python)"):
            if named := re.match(r"# ((?:problems|solutions)/\S+)\n", block):
                room.write(named[1], block)
    verdicts = verify(room.course, [], range(1, 31))
    assert len(verdicts) >= 10
    assert [verdict for verdict in verdicts if verdict.faults or verdict.weaknesses] == []


@pytest.mark.parametrize("page", ["expressions.md", "proofs.md"])
def test_library_examples_run(page):
    examples = [block for block in blocks(ROOT / "docs" / page, "python") if "\nassert " in block]
    assert examples
    for example in examples:
        exec(example, {})


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))
        for name, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose):
            target = page.parent / name if name else page
            headings = (
                re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                if anchor and target.exists()
                else []
            )
            anchors = {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {name}#{anchor}")
    assert not broken
