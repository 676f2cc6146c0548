"""Guesses from a submission's text which libraries its server should load ahead. A wrong guess costs only time."""

import re
from collections.abc import Collection, Sequence

from ..runtime.answers import Ask, Program

_NUMPY = ("numpy", "numpy.random", "numpy.linalg")
_HEAVY = {
    "scipy": "scipy",
    "pandas": "pandas",
    "matplotlib": "matplotlib.pyplot",
    "sympy": "sympy",
}
_SCIPY = ("special", "linalg", "optimize", "integrate", "spatial", "stats")
_IMPORT = re.compile(r"\n[ \t]*(?:import|from) [^#\n]*")  # a leading newline is found much faster than `^`


def loadable(packages: Sequence[str], forbidden: Sequence[str]) -> set[str]:
    """A package with a forbidden module is left out: once loaded, that could be reached without any import."""
    return {path.rpartition("/")[2] for path in packages} - {name.partition(".")[0] for name in forbidden}


def wanted(program: Program, asks: Sequence[Ask], available: Collection[str]) -> list[str]:
    sources = ["", *program.cells]
    sources += [data.decode("utf-8", "replace") for path, data in program.helpers.items() if path.endswith(".py")]
    text = "\n".join(sources)
    imports = " ".join(_IMPORT.findall(text))
    modules = [module for package, module in _HEAVY.items() if package in imports]
    if "scipy" in modules:
        modules += [f"scipy.{part}" for part in _SCIPY if part in imports or f".{part}." in text]
    if modules or "numpy" in imports or any(ask.arrays for ask in asks):
        modules[:0] = _NUMPY
    return [module for module in modules if module.partition(".")[0] in available]


def weight(modules: Sequence[str]) -> str:
    """Which server takes the job. A fork costs in proportion to what is loaded, so light jobs get light servers."""
    return "plain" if not modules else "numpy" if len(modules) <= len(_NUMPY) else "scientific"
