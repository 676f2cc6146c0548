"""Rules on how modules depend on each other, checked on their source."""

import ast
import graphlib
from functools import cache

from helpers import ROOT
from pacgrade.course.kind_registry import known_kinds, part_class

PACKAGE = ROOT / "autograder" / "pacgrade"


@cache
def modules():
    """Each module's syntax tree, by its path within the package."""
    trees = {}
    for path in PACKAGE.rglob("*.py"):
        trees[path.relative_to(PACKAGE).with_suffix("").parts] = ast.parse(path.read_text(encoding="utf-8"))
    return trees


@cache
def imports_of(module):
    """The package's modules that it imports anywhere, even inside a function or only for types."""
    named = []
    for node in ast.walk(modules()[module]):
        if isinstance(node, ast.Import):
            named += [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = ["pacgrade", *module[: -node.level]] if node.level else []
            named += [[*base, *filter(None, (node.module or "").split(".")), alias.name] for alias in node.names]
    found = set()
    for name in (tuple(name[1:]) for name in named if name[0] == "pacgrade"):
        readings = (name, (*name, "__init__"), name[:-1], (*name[:-1], "__init__"))
        found.add(next(reading for reading in readings if reading in modules()))
    return found - {module}


def test_no_modules_import_each_other_in_a_cycle():
    graphlib.TopologicalSorter({module: imports_of(module) for module in modules()}).prepare()


def test_no_answer_kind_is_named_outside_its_folder():
    classes = {part_class(kind).__name__ for kind in known_kinds()}
    homes = {tuple(name.split(".")[1:]) for name in known_kinds().values()}

    def names_a_kind(node):
        if (
            isinstance(node, ast.Compare)
            and getattr(node.left, "attr", "") == "kind"
            and "part" in ast.unparse(node.left)
        ):
            return any(getattr(side, "value", None) in known_kinds() for side in ast.walk(node))
        return getattr(node, "id", None) in classes

    assert [
        module
        for module, tree in modules().items()
        if module[0] != "kinds" and (imports_of(module) & homes or any(map(names_a_kind, ast.walk(tree))))
    ] == []
