"""Answers that were given in the page, as the script that is stored."""

from collections.abc import Mapping

from ..course.folder import Course
from ..course.release import Release
from ..course.variant import Variant
from ..render.pages import template_text


def part_names(release: Release, variant: Variant) -> list[str]:
    return list(release.points_of({draw.key: draw.edition for draw in variant.draws}))


def script_from(course: Course, release: Release, variant: Variant, answers: Mapping[str, str]) -> str:
    cells = [f"# %% {name}\n{answers.get(name) or name + ' = ...'}" for name in part_names(release, variant)]
    return "\n\n".join([variant.header(release).line(), template_text(course, "imports.txt").strip(), *cells]) + "\n"
