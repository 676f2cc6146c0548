"""What Gradescope's image must install: the pinned grading libraries, and whatever else the assignment imports."""

import ast
import sys
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from ...course.release import Release

_PINNED = Path(__file__).with_name("requirements.txt")
_PROVIDED = {"pacgrade", "numpy", "scipy", "pandas", "matplotlib", "sympy", "mpmath", *sys.stdlib_module_names}


class Requirements(NamedTuple):
    text: str
    loose: list[Path]  # packages and modules that no distribution owns, so the zip must carry them


def requirements(release: Release) -> Requirements:
    text = _PINNED.read_text(encoding="utf-8")
    loose: list[Path] = []
    pinned = {line.partition("==")[0] for line in text.splitlines()}
    further = sorted({name.partition(".")[0] for name in _imported(release)} - _PROVIDED)
    owners = metadata.packages_distributions() if further else {}
    here = "{}.{}".format(*sys.version_info)
    for name in further:
        for owner in sorted({owner.lower().replace("_", "-") for owner in owners.get(name, ())} - pinned):
            version = metadata.version(owner).partition("+")[0]
            # The installed version may not exist for the image's Python; the nearest earlier one then serves.
            text += f"{owner}=={version} ; python_version == '{here}'\n"
            text += f"{owner}<={version} ; python_version != '{here}'\n"
        if name not in owners and (spec := find_spec(name)):
            loose += map(Path, spec.submodule_search_locations or [spec.origin or ""])
    return Requirements(text, loose)


def _imported(release: Release) -> list[str]:
    names = list(release.settings.packages)
    for code in {code for source in release.editions.values() for code in (source.solution, *source.classes.values())}:
        for node in ast.walk(ast.parse(code)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                names.append(node.module)
    return names
