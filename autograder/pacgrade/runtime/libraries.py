"""Which libraries a submission may import, and which to load before it starts."""

import contextlib
import re
from collections.abc import Collection, Iterable, Sequence

from .answers import Ask, Program

# In lower case: the scientific packages, then what they need.
ALWAYS = (
    *("numpy", "scipy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "sympy", "mpmath"),
    *("dateutil", "pytz", "tzdata", "six", "pil", "pillow", "contourpy", "cycler", "fonttools", "kiwisolver"),
    *("packaging", "pyparsing"),
)
LEFT_OUT = ("test", "idlelib", "ensurepip")  # of the standard library

_NUMPY = ("numpy", "numpy.random", "numpy.linalg")
_HEAVY = {
    "scipy": "scipy",
    "pandas": "pandas",
    "matplotlib": "matplotlib.pyplot",
    "sympy": "sympy",
}
_SCIPY = ("special", "linalg", "optimize", "integrate", "spatial", "stats")
_IMPORT = re.compile(r"\n[ \t]*(?:import|from) [^#\n]*")  # a leading newline is found much faster than `^`


def with_dependencies(packages: Sequence[str]) -> set[str]:
    """The import and distribution names of these packages and of all that they require."""
    if not packages:
        return set()
    from importlib import metadata

    names = {package.partition(".")[0] for package in packages}
    owners = metadata.packages_distributions()
    waiting = [owner for name in names for owner in owners.get(name, [name])]
    seen = {"pacgrade"}
    while waiting:
        name = re.sub(r"[-.]", "_", waiting.pop()).lower()
        if name not in seen:
            seen.add(name)
            with contextlib.suppress(metadata.PackageNotFoundError):
                distribution = metadata.distribution(name)
                names |= {re.split("[-.]", file.parts[0])[0] for file in distribution.files or ()}
                needs = [need for need in distribution.requires or () if "extra" not in need.partition(";")[2]]
                waiting += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return (names | seen) - {"", "__pycache__", "pacgrade"}


def loadable(packages: Iterable[str], forbidden: Sequence[str]) -> set[str]:
    """A package with a forbidden module is left out: once loaded, that could be reached without any import."""
    return set(packages) - {name.partition(".")[0] for name in forbidden}


def wanted(program: Program, asks: Sequence[Ask], available: Collection[str]) -> list[str]:
    """A guess from the text. What is loaded ahead takes none of the memory limit."""
    sources = ["", *program.cells]
    sources += [data.decode("utf-8", "replace") for path, data in program.helpers.items() if path.endswith(".py")]
    text = "\n".join(sources)
    imports = " ".join(_IMPORT.findall(text))
    if "pylab" in text:
        imports += " matplotlib"
    if "sklearn" in imports:
        imports += " scipy.stats"
    modules = [module for package, module in _HEAVY.items() if package in imports]
    if "scipy" in modules:
        modules += [f"scipy.{part}" for part in _SCIPY if part in imports or f".{part}." in text]
    if modules or "numpy" in imports or any(ask.arrays for ask in asks):
        modules[:0] = _NUMPY
    return [module for module in modules if module.partition(".")[0] in available]


def weight(modules: Sequence[str]) -> str:
    """Which server takes the job. A fork costs in proportion to what is loaded, so light jobs get light servers."""
    return "plain" if not modules else "numpy" if len(modules) <= len(_NUMPY) else "scientific"
