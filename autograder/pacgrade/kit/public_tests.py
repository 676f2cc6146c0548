"""A kit's tests/ folder: its public checks as data, and an Otter test file for each question."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Question
from ..render.pages import python_template
from ..render.question import AssignmentView
from ..runtime.checks import Check
from ..runtime.kit.folder import CHECKS, passed_text


def public_checks(questions: Sequence[Question]) -> dict[str, list[Check]]:
    return {question.key: [task.part.public_check(task) for task in question.tasks] for question in questions}


def test_files(
    course: Course, release: Release, view: AssignmentView, checks: Mapping[str, Sequence[Check]]
) -> dict[str, str]:
    """What the notebook needs too, by path in the kit."""
    settings = release.settings
    description = {
        "header": view.header,
        "title": view.title,
        "student": view.student,
        "seconds": settings.limits.seconds,
        "memory_mb": settings.limits.memory_mb,
        "packages": settings.packages,
        "forbidden": settings.forbidden,
        "data": [name for question in view.questions for name in question.files],
        "questions": checks,
    }
    files = {CHECKS: json.dumps(description) + "\n"}
    for key, listed in checks.items():
        files[f"tests/{key}.py"] = _otter_file(course, key, tuple((c["name"], passed_text(c)) for c in listed))
    return files


@lru_cache(maxsize=1024)
def _otter_file(course: Course, key: str, answers: tuple[tuple[str, str], ...]) -> str:
    return python_template(course, "tests/question.py", {"question": key, "answers": list(answers)})
