"""The Otter plugin through which `otter run` and `otter.api` grade with pacgrade's engine.

Otter would unpickle a student's .OTTER_LOG and run their code beside the tests, so it is given an empty submission.
"""

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nbformat
from otter.plugins import AbstractOtterPlugin
from otter.test_files import ExceptionTestFile, GradingResults, TestCase, TestCaseResult, TestFile

if TYPE_CHECKING:
    from .assess import Assessment


class PacgradePlugin(AbstractOtterPlugin):
    _faults: list[str]

    @property
    def _root(self) -> Path:
        return Path(self.submission_path).parent.parent

    def before_grading(self, config: object) -> None:
        main, upload = Path(self.submission_path), self._root / "upload"
        upload.mkdir()
        for path in list(main.parent.iterdir()):
            added_by_otter = path.name == "tests" or (path.name == "__init__.py" and not path.stat().st_size)
            if not added_by_otter:
                path.rename(upload / path.name)
        main.write_text(nbformat.writes(nbformat.v4.new_notebook()) if main.suffix == ".ipynb" else "")

    def before_execution(self, submission: object) -> Any:
        Path(self.submission_path).unlink()  # the kernel would import it, if it is called otter.py
        return nbformat.v4.new_notebook()

    def after_grading(self, results: GradingResults) -> None:
        # Imported only now, when the working folder holds nothing of the student's.
        from .assess import assess

        assessment = assess(self._root, self._root / "upload")
        self._faults = assessment.faults
        fill_results(results, assessment)

    def generate_report(self) -> str | None:
        return "\n".join(self._faults) or None


def fill_results(results: GradingResults, assessment: "Assessment") -> None:
    """Replaces Otter's results with a test file for each part: a public case, and a hidden one that has the points."""
    from ..results import NOT_GRADED, scored_entries
    from .display import carried, cause_shown, heading, outcome_line, shown_status

    files = []
    if assessment.has_no_code or shown_status(assessment) == NOT_GRADED:
        points = assessment.release.points if assessment.result.held else 0
        cause = _case("cause", False, f"{NOT_GRADED}: {cause_shown(assessment)}", points)
        files.append(_test_file(NOT_GRADED, [cause], 0))
    outcomes, notes = assessment.public or ((), ())
    public = {outcome.name: _case("public", outcome.passed, outcome_line(outcome)) for outcome in outcomes}
    for scored in scored_entries(assessment.release, assessment.grade, assessment.result, "hidden"):
        name, score, most = scored["name"], scored["score"], scored["max_score"]
        passed = score >= most and scored.get("status") != "failed"
        hidden = _case("hidden", passed, scored["output"], most, hidden=True)
        files.append(_test_file(name, [public[name], hidden] if name in public else [hidden], score))
    results.results = {file.name: file for file in files}
    # Otter declares no format for this text, and Gradescope's default for it is HTML.
    results.set_output(html.escape("\n".join([*heading(assessment), *notes]), quote=False))
    results.set_plugin_data("pacgrade", carried(assessment)["pacgrade"])


def _case(name: str, passed: bool, message: str, points: float = 0, hidden: bool = False) -> TestCaseResult:
    case = TestCase(name, None, hidden, float(points), message if passed else None, None)
    return TestCaseResult(case, None if passed else message, passed)


def _test_file(name: str, cases: list[TestCaseResult], score: float) -> TestFile:
    file = ExceptionTestFile(name, name, [case.test_case for case in cases], all_or_nothing=False)
    file.test_case_results = cases
    file.update_score(score)
    return file
