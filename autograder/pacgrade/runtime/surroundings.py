"""Makes the worker's interpreter a repeatable place with no keyboard or screen. Never import this in the grader."""

import builtins
import importlib
import os
import random
import sys
import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NoReturn

_SEED = 0


class Surroundings:
    """Made once in a process, before any library is loaded. A session then sets the public attributes."""

    def __init__(self) -> None:
        self.on_import: Callable[[bool], object] = lambda starting: None
        self.on_show: Callable[[], object] = lambda: None
        self.own_modules: Collection[str] = ()
        self._importing = False
        self._entropy = random.Random(_SEED + 1)
        self._make_repeatable()
        # Every import of a module that is not loaded yet passes here, SciPy's lazy ones included.
        machinery = sys.modules["_frozen_importlib"]
        self._load = machinery._find_and_load
        vars(machinery)["_find_and_load"] = self._timed_load
        vars(builtins).update(input=_no_input, exit=sys.exit, quit=sys.exit, display=_ignore, help=_ignore)
        vars(sys)["breakpointhook"] = _ignore
        warnings.simplefilter("ignore")
        sys.dont_write_bytecode = True

    def _make_repeatable(self) -> None:
        """NumPy seeds its generators through `random`'s source of entropy, so this covers them too."""
        vars(os)["urandom"] = vars(random)["_urandom"] = self._urandom
        seed = random.Random.seed

        def repeatable_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            seed(generator, self._urandom(16) if a is None else a, version)

        random.Random.seed = repeatable_seed  # type: ignore[method-assign,assignment]
        vars(random)["seed"] = vars(random)["_inst"].seed
        random.seed(_SEED)

    def _urandom(self, size: int) -> bytes:
        # A library draws the same whether it was loaded ahead or by the student, and uses up none of their stream.
        return (random.Random(_SEED) if self._importing else self._entropy).randbytes(size)

    def _timed_load(self, name: str, importer: Any) -> Any:
        outermost = not self._importing and name.partition(".")[0] not in self.own_modules
        if outermost:
            self._importing = True
            self.on_import(True)
        try:
            module = self._load(name, importer)
        finally:
            if outermost:
                self._importing = False
                self.on_import(False)
        if name == "matplotlib.pyplot":
            module.show = lambda *args, **kwargs: self.on_show()
        return module

    def add_helpers(self, helpers: Mapping[str, bytes]) -> None:
        """Write the student's other files to the working folder. They come last on the path, and so hide no library."""
        for path, data in helpers.items():
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
        self.own_modules = {path.partition("/")[0].removesuffix(".py") for path in helpers}
        sys.path.append(os.getcwd())

    def forbid(self, packages: Sequence[str]) -> None:
        """Refuse these imports to the student's code, though not to the libraries that need them."""
        plain_import, import_module = builtins.__import__, importlib.import_module

        def refuse(*modules: str) -> None:
            for package in packages:
                if not self._importing and any(f"{module}.".startswith(f"{package}.") for module in modules):
                    raise ImportError(f"{package} is not allowed in this assignment")

        def checked_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            caller = sys._getframe(1).f_globals.get("__name__", "").partition(".")[0]
            if caller == "submission" or caller in self.own_modules:
                refuse(name, *(f"{name}.{item}" for item in fromlist or ()))
            return plain_import(name, globals, locals, fromlist, level)

        def checked_import_module(name: str, package: str | None = None) -> Any:
            refuse(name)
            return import_module(name, package)

        vars(builtins)["__import__"] = checked_import
        vars(importlib)["import_module"] = checked_import_module


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to answer it during grading")


def _ignore(*args: object, **kwargs: object) -> None:
    pass
