"""The folder that a student receives."""

import json
from collections.abc import Sequence

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question, Variant
from ..errors import AuthorError
from ..render.pages import template_text
from ..render.question import AssignmentView, assignment_view
from ..render.typesetting import png
from ..runtime.kit.folder import ISSUED, RUNTIME, fingerprint
from .handout import handout_of
from .notebook import Raster, as_json, notebook_cells
from .public_tests import public_checks, test_files
from .runtime_zip import kit_runtime, readers_of
from .stub import script_of

_COPIED = ("check.py", "tests/support/test_answers.py")


class KitMaker:
    def __init__(self, course: Course, release: Release, raster: Raster = png) -> None:
        self._course, self._release, self._raster = course, release, raster
        extra = course.root / "student_template" / "extra"
        self._extra = {
            path.relative_to(extra).as_posix(): path.read_bytes() for path in extra.rglob("[!.]*") if path.is_file()
        }

    def files(
        self, variant: Variant, student_name: str, questions: Sequence[Question] | None = None
    ) -> dict[str, str | bytes]:
        """By path in the kit."""
        questions = questions or variant.questions(self._release)
        return self.files_of(assignment_view(self._release, variant, student_name, questions), questions)

    def files_of(self, view: AssignmentView, questions: Sequence[Question]) -> dict[str, str | bytes]:
        course, release, checks = self._course, self._release, public_checks(questions)
        tests = test_files(course, release, view, checks)
        script, cells = script_of(course, view), notebook_cells(course, view, checks, tests, raster=self._raster)
        code = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
        files: dict[str, str | bytes] = {
            f"{release.name}.py": script,
            f"{release.name}.ipynb": as_json(cells),
            "handout.html": handout_of(course, view),
            **{name: template_text(course, name) for name in _COPIED},
            **tests,
            RUNTIME: kit_runtime(readers_of(tests)),
            ISSUED: json.dumps([fingerprint([script]), fingerprint(code)]) + "\n",
        }
        further = self._extra | {name: text for question in view.questions for name, text in question.files.items()}
        taken = {name.partition("/")[0].casefold() for name in files}
        for name in further:
            if name.partition("/")[0].casefold() in taken:
                raise AuthorError(f"A kit has its own {name}, so give that data file or extra file another name.")
        return files | further
