"""Public checks on the variables of a running notebook, through Otter or without it."""

import _thread
import atexit
import base64
import json
import os
import re
import shutil
import threading
import zipfile
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..answers import Answer, Ask, Failure, Invalid, Program
from ..calls import result_of, results_of
from ..checks import Check, Outcome, ask_for, run_check
from ..plain import is_blank
from ..programs import without_kit
from ..supervisor import NOT_REACHED, WorkerFault
from .folder import Kit
from .work import helpers_of, run

# Nothing here can tell a slow import from a slow answer, so the limit is looser than in grading.
EXTRA_SECONDS = 10
_IN_A_CELL = re.compile(r"(?i)line \d+ of code cell \d+: ")  # the cells of a replay are not the notebook's
_replayed: dict[object, Mapping[str, Answer]] = {}  # the latest replay, which serves all of a question's answers


def outcome_of(kit: Kit, name: str, namespace: Mapping[str, object]) -> Outcome:
    """An answer passes if it does so in memory, and also when the cells that were run are run under grading's rules."""
    outcome = _in_memory(kit, name, namespace)
    if not outcome.passed or not (cells := _history(namespace)):
        return outcome
    checks = next(checks for checks in kit.questions.values() if kit.checks[name] in checks)
    try:
        answer = _replay(kit, cells, checks)[name]
    except (OSError, WorkerFault):
        return outcome  # this kernel cannot start a process
    if isinstance(answer, Failure) and NOT_REACHED in answer.message:
        return outcome  # a long session takes more time than the notebook will
    replayed = run_check(kit.checks[name], answer)
    if replayed.passed:
        return outcome
    return replayed._replace(message=f"It works here, but would not in grading. {_IN_A_CELL.sub('', replayed.message)}")


def _history(namespace: Mapping[str, Any]) -> list[str]:
    """The cells that the kernel has run. Of those that were run again and again, the first time and the last."""
    shell = namespace.get("get_ipython", lambda: None)()
    cells = shell.history_manager.input_hist_raw if shell else []
    last = {cell: index for index, cell in enumerate(cells)}
    return [without_kit(cells[index]) for index in sorted({*last.values(), *map(cells.index, last)})]


def _replay(kit: Kit, cells: Sequence[str], checks: Sequence[Check]) -> Mapping[str, Answer]:
    key = (*cells, checks[0]["name"])
    if key not in _replayed:
        name = f"{kit.assignment}.ipynb"
        helpers = helpers_of(kit, os.path.abspath(name), cells)
        helpers |= {data: kit.read(os.path.abspath(data)) for data in kit.data if os.path.exists(data)}
        _replayed.clear()
        _replayed[key] = run(kit, Program(name, cells, True, helpers), checks).answers
    return _replayed[key]


def _in_memory(kit: Kit, name: str, namespace: Mapping[str, object]) -> Outcome:
    check, limit = kit.checks[name], kit.seconds + EXTRA_SECONDS
    timer = threading.Timer(limit, _thread.interrupt_main)
    timer.start()
    try:
        answer = _answer(ask_for(check), namespace)
    except KeyboardInterrupt:
        answer = Failure("timeout", f"{name} was stopped before it finished. Grading allows {kit.seconds:g} seconds.")
    finally:
        timer.cancel()
    return run_check(check, answer)


def _answer(ask: Ask, namespace: Mapping[str, object]) -> Answer:
    value = namespace.get(ask.name, ...)
    blank = Failure("unanswered", f"{ask.name} is not answered yet. If it is, run its cell.")
    if value is ... or (ask.calls is None and is_blank(value)):
        return blank
    if ask.calls is None:
        return result_of(ask.name, lambda: value)
    if not callable(value):
        return Failure("invalid", f"{ask.name} must be a function.")
    results = results_of(value, ask.calls, ask.arrays)
    if all(result is None for result in results):
        return Failure("unanswered", f"{ask.name} is not answered yet: it returns nothing.")
    return results


class PlainGrader:
    """Stands in for `otter.Notebook` where Otter is not installed."""

    def __init__(self, kit: Kit, namespace: Mapping[str, object]) -> None:
        self._kit, self._namespace = kit, namespace

    def check(self, question: str) -> None:
        for check in self._kit.select([question]):
            outcome = outcome_of(self._kit, check["name"], self._namespace)
            print(f"{'ok  ' if outcome.passed else 'FAIL'}  {outcome.name}: {outcome.message}")

    def check_all(self) -> None:
        for question in self._kit.questions:
            self.check(question)


def set_up(runtime: str, tests: str, namespace: Mapping[str, object]) -> tuple[Any, Callable[..., None]]:
    """The notebook's `grader` and `plot_answer`. `runtime` is the path of its zip, in a folder of its own."""
    folder = os.path.dirname(runtime)
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for name, text in json.loads(zlib.decompress(base64.b64decode(tests))).items():
        _write(os.path.join(folder, name), text.encode())
    kit = Kit(folder)
    with zipfile.ZipFile(runtime) as archive:
        for name in kit.data:
            if not os.path.exists(name):
                _write(os.path.abspath(name), archive.read(f"data/{name}"))

    def plot_answer(name: str, argument: int | None = None) -> None:
        try:
            _plot(kit, name, argument, namespace)
        except Invalid as problem:
            print(problem)

    try:
        from otter import Notebook
    except ImportError:
        print("Ready. Otter is not installed, so grader.check runs the same checks without it.")
        return PlainGrader(kit, namespace), plot_answer
    print("Ready.")
    return Notebook(tests_dir=kit.path("tests")), plot_answer


def _write(path: str, data: bytes) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "wb") as file:
        file.write(data)


def _plot(kit: Kit, name: str, argument: int | None, namespace: Mapping[str, object]) -> None:
    check = kit.drawable(name)
    outcome = _in_memory(kit, check["name"], namespace)
    if outcome.verdict in ("unanswered", "error", "timeout"):
        raise Invalid(f"Nothing to draw. {outcome.message}")
    from ..plotting import plot_answer

    try:
        plot_answer(check, namespace[check["name"]], argument)
    except ModuleNotFoundError:
        raise Invalid("Plotting needs matplotlib: %pip install matplotlib") from None
