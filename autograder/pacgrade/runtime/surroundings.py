"""Makes the worker's interpreter a repeatable place with no keyboard or screen. Never import this in the grader."""

import builtins
import importlib
import os
import random
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn

from . import libraries, outside, standins, syntax

_SEED = 0


class Surroundings:
    """Made once in a process, before any library is loaded. A session then sets the public attributes."""

    def __init__(self) -> None:
        self.on_import: Callable[[bool], object] = lambda starting: None
        self.on_show: Callable[[], object] = lambda: None
        self.packages: Collection[str] = ()  # that the assignment adds
        self.loading = ""  # the library that is being imported, with all that it imports in turn
        self._own_modules: set[str] = set()
        self._folder = os.getcwd()
        self._entropy = random.Random(_SEED + 1)
        self._make_repeatable()
        # Every import of a module that is not loaded yet passes here, SciPy's lazy ones included.
        machinery = sys.modules["_frozen_importlib"]
        self._load = machinery._find_and_load
        vars(machinery)["_find_and_load"] = self._timed_load
        vars(builtins).update(input=_no_input, exit=sys.exit, quit=sys.exit, display=standins.display, help=_ignore)
        vars(sys)["breakpointhook"] = _ignore
        warnings.simplefilter("ignore")
        sys.dont_write_bytecode = True
        standins.even_out_machines()
        outside.hide(lambda: self.loading)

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
        return (random.Random(_SEED) if self.loading else self._entropy).randbytes(size)

    def _timed_load(self, name: str, importer: object) -> Any:
        package = name.partition(".")[0]
        if self.loading:
            module = self._load(name, importer)
        elif self._is_own(package):
            sys.path_importer_cache.pop(self._folder, None)  # the file may be newer than the cache
            module = self._load(name, importer)
        elif package in standins.MODULES and package not in self.packages:
            module = standins.load(name)
        else:
            module = self._load_library(name, importer)
        if name == "matplotlib.pyplot":
            module.show = lambda *args, **kwargs: self.on_show()
        elif name in standins.ADAPTERS:
            standins.ADAPTERS[name](module)
        return module

    def _load_library(self, name: str, importer: object) -> Any:
        try:
            with self.loading_of(name):
                return self._load(name, importer)
        except ModuleNotFoundError as error:
            package = name.partition(".")[0]
            if error.name != package or package.lower() in libraries.ALWAYS or package in self.packages:
                raise
            raise not_in_grading(package) from None

    @contextmanager
    def loading_of(self, name: str) -> Iterator[None]:
        """Work that is not the student's, and takes none of their time."""
        outer, self.loading = self.loading, name
        self.on_import(True)
        try:
            yield
        finally:
            self.loading = outer
            self.on_import(bool(outer))

    def _is_own(self, package: str) -> bool:
        """Whether it was handed in, or the code has written it since."""
        added = (os.path.abspath(entry) for entry in sys.path if isinstance(entry, str))
        for folder in {self._folder, *(entry for entry in added if entry.startswith(self._folder))}:
            path = os.path.join(folder, package)
            if package not in self._own_modules and (os.path.isfile(f"{path}.py") or os.path.isdir(path)):
                self._own({package})
        return package in self._own_modules

    def _own(self, modules: set[str]) -> None:
        """They come last on the path, and so hide no library. Their syntax is that of the main file."""
        if not self._own_modules:
            sys.path.append(self._folder)
            loader = sys.modules["_frozen_importlib_external"].SourceFileLoader
            plain = loader.source_to_code

            def source_to_code(instance: Any, data: Any, path: Any, *more: Any, **options: Any) -> Any:
                if not str(path).startswith(self._folder):
                    return plain(instance, data, path, *more, **options)
                from importlib.util import decode_source

                return syntax.compiled(decode_source(data), path)[0]

            loader.source_to_code = source_to_code
        self._own_modules |= modules

    def add_helpers(self, helpers: Mapping[str, bytes]) -> None:
        """Write the student's other files to the working folder."""
        for path, data in helpers.items():
            os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
            with open(path, "wb") as file:
                file.write(data)
        self._own({path.partition("/")[0].removesuffix(".py") for path in helpers})

    def forbid(self, packages: Sequence[str]) -> None:
        def refuse(*modules: str) -> None:
            for package in packages:
                if any(f"{module}.".startswith(f"{package}.") for module in modules):
                    raise ImportError(f"{package} is not allowed in this assignment")

        self.vet_imports(refuse)

    def vet_imports(self, refuse: Callable[..., None]) -> None:
        """`refuse` hears of the modules that the student's code imports, though not of those that libraries do."""
        plain_import, import_module = builtins.__import__, importlib.import_module

        def checked_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            caller = (globals or sys._getframe(1).f_globals).get("__name__", "").partition(".")[0]
            if not (self.loading or level) and (caller in ("submission", "__main__") or caller in self._own_modules):
                refuse(name, *(f"{name}.{item}" for item in fromlist or ()))
            return plain_import(name, globals, locals, fromlist, level)

        def checked_import_module(name: str, package: str | None = None) -> Any:
            if not self.loading:
                refuse(name)
            return import_module(name, package)

        vars(builtins)["__import__"] = checked_import
        vars(importlib)["import_module"] = checked_import_module


def not_in_grading(package: str) -> ModuleNotFoundError:
    allowed = "the standard library, the packages that the assignment allows and the files that you hand in"
    return ModuleNotFoundError(f"No module named '{package}'. Grading has only {allowed}", name=package)


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("input() has nobody to answer it during grading")


def _ignore(*args: object, **kwargs: object) -> None:
    pass
