"""Builds autograder.zip: Otter's own, with pacgrade's scripts, the package and one frozen assignment added."""

import glob
import hashlib
import json
import tempfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from ..course.folder import Course
from ..course.release import Release
from ..files import write_tree, write_whole
from ..gradebook.store import Gradebook
from ..gradebook.zip_state import note_zip
from ..runtime.answers import Invalid
from ..zips import unzipped, zipped
from .autograder.frozen import FILE_NAME, freeze
from .autograder.requirements import requirements
from .results import FORMAT, NOT_GRADED, UNFINISHED, document, not_graded

_PACKAGE = Path(__file__).resolve().parent.parent
_SCRIPTS = Path(__file__).with_name("autograder")
# `bundled` is the bank, with all its solutions.
_LEFT_OUT = {"bundled", "authoring", "cli", "demo", "report", "web", "__pycache__"}
_OTTER_CONFIG = {"plugins": [f"{__package__}.autograder.plugin.PacgradePlugin"]}
# Otter cannot grade without a test file. The plugin replaces this one's results.
_PLACEHOLDER = {"name": "placeholder", "points": 0, "suites": [{"cases": [{"code": ">>> pass"}], "type": "doctest"}]}


def build_zip(course: Course, book: Gradebook, release: Release) -> bytes:
    needs, files = requirements(release), _otters_files(course)
    with tempfile.TemporaryDirectory(prefix="pacgrade-zip-") as draft:
        files[FILE_NAME] = freeze(book, release.name, Path(draft)).read_bytes()
    for script in ("setup.sh", "run_autograder"):
        files[script] = (_SCRIPTS / script).read_text(encoding="utf-8").encode()  # LF, even from a Windows checkout
    files["requirements.txt"] = needs.text.encode()
    files["unfinished.json"] = json.dumps(_unfinished()).encode()
    files.update(_tree(_PACKAGE, "lib", _LEFT_OUT))
    for root in reversed(course.roots):  # for stubs; the course's own templates come last, and win
        if (root / "student_template").is_dir():
            files.update(_tree(root / "student_template", "lib/pacgrade/bundled", {"__pycache__"}))
    for package in needs.loose:
        files.update(_tree(package, "lib", {"__pycache__"}))
    note_zip(book, release)
    return zipped(files, quick=True)


def _otters_files(course: Course) -> dict[str, bytes]:
    """They are alike for every assignment, and importing Otter can take seconds, so a course generates them once."""
    recipe = json.dumps([metadata.version("otter-grader"), _OTTER_CONFIG, _PLACEHOLDER])
    kept = course.state / f"otter-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}.zip"
    try:
        return unzipped(kept.read_bytes(), kept.name)
    except (FileNotFoundError, Invalid):
        write_whole(kept, generated := _generate())
        return unzipped(generated, kept.name)


def _generate() -> bytes:
    from otter.generate import main as generate

    with tempfile.TemporaryDirectory() as folder:
        test = f"OK_FORMAT = True\ntest = {_PLACEHOLDER!r}\n"
        write_tree(Path(folder), {"config.json": json.dumps(_OTTER_CONFIG), "placeholder.py": test})
        generate(
            tests_dir=glob.escape(folder),
            output_path=f"{folder}/otter.zip",
            config=f"{folder}/config.json",
            no_requirements=True,
            no_environment=True,
        )
        return Path(folder, "otter.zip").read_bytes()


def _unfinished() -> dict[str, object]:
    """What run_autograder leaves as the results if Python does not live to replace them."""
    entries = not_graded(UNFINISHED)
    return document([], entries, 0) | {"extra_data": {"pacgrade": {"format": FORMAT, "status": NOT_GRADED}}}


def _tree(path: Path, folder: str, left_out: set[str]) -> Iterator[tuple[str, bytes]]:
    if path.is_file():
        yield f"{folder}/{path.name}", path.read_bytes()
        return
    for child in sorted(path.iterdir()):
        if child.name not in left_out and not child.name.startswith("."):
            yield from _tree(child, f"{folder}/{path.name}", left_out)
