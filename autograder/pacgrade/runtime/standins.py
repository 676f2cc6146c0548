"""What students' code expects to find and grading lacks: progress bars, rich displays, locks and an event loop."""

import errno
import itertools
import math
import os
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from types import ModuleType, SimpleNamespace
from typing import Any, NoReturn

_CORES = 4
_DISPLAYS = (
    "display clear_output display_html display_latex display_markdown Audio Code HTML IFrame Image JSON Javascript "
    "Latex Markdown Math Pretty SVG Video YouTubeVideo"
)


def _inert_attribute(owner: object, name: str) -> "type[Inert]":
    if name.startswith("_"):
        raise AttributeError(name)
    return Inert


class _InertClass(type):
    __getattr__ = _inert_attribute


class Inert(metaclass=_InertClass):
    """Takes any arguments, has any attribute and does nothing."""

    __getattr__ = _inert_attribute

    def __init__(self, *args: object, **kwargs: object) -> None:
        pass

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def display(*args: object, display_id: object = None, **kwargs: object) -> Inert | None:
    return Inert() if display_id else None


class _ProgressBar(Inert):
    def __init__(self, iterable: Any = None, desc: str = "", total: float | None = None, *_: object, **options: Any):
        self.iterable, self.desc, self.n = iterable, desc, options.get("initial", 0)
        self.total = len(iterable) if total is None and hasattr(iterable, "__len__") else total

    def __iter__(self) -> Iterator[object]:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable) if self.total is None else int(self.total)

    def __bool__(self) -> bool:
        return self.total != 0

    def update(self, n: float = 1) -> None:
        self.n += n

    @staticmethod
    def pandas(*args: object, **kwargs: object) -> None:
        import pandas

        for kind in (pandas.DataFrame, pandas.Series, pandas.core.groupby.GroupBy):
            kind.progress_apply = lambda self, *args, **kwargs: self.apply(*args, **kwargs)
            kind.progress_map = lambda self, *args, **kwargs: self.map(*args, **kwargs)


def _tqdm(module: ModuleType) -> dict[str, object]:
    def trange(*bounds: int, **options: object) -> _ProgressBar:
        return _ProgressBar(range(*bounds))

    names = {"tqdm": _ProgressBar, "tqdm_notebook": _ProgressBar, "trange": trange, "tnrange": trange}
    contrib = {
        "tenumerate": lambda items, start=0, **options: enumerate(items, start),
        "tzip": lambda *items, **options: zip(*items),
        "product": lambda *items, repeat=1, **options: itertools.product(*items, repeat=repeat),
    }
    return names | contrib | dict.fromkeys(("auto", "autonotebook", "notebook", "std"), module) | {"__all__": [*names]}


def _ipython(module: ModuleType) -> dict[str, object]:
    def get_ipython() -> object:
        """Libraries are told that there is no shell, or they would try to draw in it."""
        own = sys._getframe(1).f_globals is vars(sys.modules["submission"])
        return vars(sys.modules["submission"])["__shell__"] if own else None

    names = {"get_ipython": get_ipython, "version_info": (9, 0, 0), "__version__": "9.0.0"}
    if module.__name__.endswith(".display"):
        names |= {"display": display, "__all__": _DISPLAYS.split()}
    return names | {"__getattr__": lambda name: _inert_attribute(module, name)}


MODULES = {"tqdm": _tqdm, "IPython": _ipython, "matplotlib_inline": _ipython}


def load(name: str) -> ModuleType:
    """The stand-in for a module of one of `MODULES`."""
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(MODULES[name.partition(".")[0]](module), __path__=[])
        parent, _, child = name.rpartition(".")
        if parent:
            setattr(load(parent), child, module)
    return sys.modules[name]


def _refuse(*args: object, **kwargs: object) -> NoReturn:
    raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))


def _threads_only(context: Any) -> None:
    """`ThreadPool` asks for a lock that processes could share, and needs none."""
    import threading

    context.BaseContext.Lock = staticmethod(threading.Lock)
    context.process.BaseProcess.start = _refuse


def _no_shared_locks(native: Any) -> None:
    """Libraries such as joblib try to make one, and work in one process if they cannot."""
    native.SemLock = type("SemLock", (), {"__init__": _refuse, "SEM_VALUE_MAX": 2**31 - 1})


def _loop_without_sockets(asyncio: Any) -> None:
    import threading

    class Loop(asyncio.BaseEventLoop):
        def __init__(self) -> None:
            super().__init__()
            self._woken = threading.Event()
            self._selector = SimpleNamespace(select=self._sleep)
            self._write_to_self = self._woken.set

        def _sleep(self, seconds: float | None) -> None:
            self._woken.wait(seconds)
            self._woken.clear()

        def _process_events(self, events: None) -> None:
            pass

    type(asyncio.get_event_loop_policy())._loop_factory = Loop


# Each is applied to the module of that name when it has been imported.
ADAPTERS: dict[str, Callable[[Any], None]] = {
    "multiprocessing.context": _threads_only,
    "_multiprocessing": _no_shared_locks,
    "asyncio": _loop_without_sockets,
}


def _batched(items: Iterable[object], n: int) -> Iterator[tuple[object, ...]]:
    if n < 1:
        raise ValueError("n must be at least one")
    rest = iter(items)
    return iter(lambda: tuple(itertools.islice(rest, n)), ())


def _cube_root(x: float) -> float:
    root: float = math.copysign(abs(x) ** (1 / 3), x)
    return root - (root - x / root**2) / 3 if root and math.isfinite(root) else root


def _binomial(generator: random.Random, n: int = 1, p: float = 0.5) -> int:
    return sum(generator.random() < p for _ in range(n))


def even_out_machines() -> None:
    """Give every machine the same number of cores, and every Python the mathematics that later ones added."""
    vars(os).update(cpu_count=lambda: _CORES, process_cpu_count=lambda: _CORES)
    vars(itertools).setdefault("batched", _batched)
    vars(math).setdefault("cbrt", _cube_root)
    vars(math).setdefault("exp2", lambda x: 2.0**x)
    vars(math).setdefault("sumprod", lambda p, q: sum(x * y for x, y in zip(p, q, strict=True)))
    vars(math).setdefault("fma", lambda x, y, z: float(Fraction(x) * Fraction(y) + Fraction(z)))
    if not hasattr(random, "binomialvariate"):
        setattr(random.Random, "binomialvariate", _binomial)  # noqa: B010
        vars(random)["binomialvariate"] = vars(random)["_inst"].binomialvariate
