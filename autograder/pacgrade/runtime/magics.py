"""IPython's additions to Python, as far as they can change an answer. The rest of them do nothing."""

import ast
import os
import re
import sys
import time
from io import StringIO
from types import CodeType, SimpleNamespace
from typing import Any

from . import syntax
from .standins import Inert

_COROUTINE = 0x80  # the flag of code that awaits
_TRANSPARENT = ("time", "capture", "prun")  # the code under these runs as if they were not there
_PYLAB = "import numpy, matplotlib, numpy as np, matplotlib.pyplot as plt\nfrom matplotlib import pylab, mlab, pyplot\n"
_TIMINGS = ("best", "worst", "average")

_LINE = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<target>[\w(\[*][\w.,()\[\]'\"* ]*= *)?"
    r"(?:%(?P<name>%?[a-zA-Z]\w*) *(?P<rest>.*)|!(?!=).*)|\?.*|[\w.]+\?{1,2} *)$"
)
_OPTIONS = re.compile(r"(?:(?:-[nrpvlsTD] *[^\s-]\S*|-[tcqo]+|--[\w-]+)(?: +|$))*")
_CELL = re.compile(r"(\s*)%%([a-zA-Z]\w*) *(.*)\n?")
_CELL_AFTER_COMMENTS = re.compile(r"((?:[ \t]*(?:#.*)?\n)*[ \t]*)%%([a-zA-Z]\w*) *(.*)\n?")  # as Colab allows
_PROMPTS = r">>> ?|In \[\d+\]: |[ \t]*\.\.\.+: ?|\.\.\.(?: |$)"
_PASTED = re.compile(rf"(?=>>>|In \[\d+\]: )(?:(?:{_PROMPTS}).*\n?)+", re.M)


def python_cell(cell: str, notebook: bool) -> str:
    """The cell without a common indent or a cell magic. Its lines keep their numbers."""
    start = 0
    while "%%" in cell and (magic := (_CELL_AFTER_COMMENTS if notebook else _CELL).match(cell, start)):
        above, name, rest = magic.groups()
        blank, body = cell[:start] + "\n" * above.count("\n"), cell[magic.end() :]
        if name not in _TRANSPARENT:
            return f"{blank}__shell__.run_cell_magic({name!r}, {rest!r}, {body!r})"
        output = rest.split()[-1] if name == "capture" and rest.strip() else ""
        head, tail = blank + "\n", ""
        if output.isidentifier():
            head, tail = f"{blank}__shell__.start_capture()\n", f"\n{output} = __shell__.end_capture()"
        cell, start = head + _dedented(body) + tail, len(head)
    return _dedented(cell)


def without_prompts(cell: str, start: int) -> str:
    """The cell, without the prompts of a session that was pasted where this statement starts."""
    if not (pasted := _PASTED.match(cell, start)):
        return cell
    return cell[:start] + re.sub(rf"(?m)^(?:{_PROMPTS})", "", pasted[0]) + cell[pasted.end() :]


def _dedented(cell: str) -> str:
    if not cell.lstrip("\n").startswith((" ", "\t")):
        return cell
    import textwrap

    return textwrap.dedent(cell)


def quoted_cell(statement: str) -> str:
    """The code of a cell that nbconvert's export has put in a string, if this statement is one."""
    call = statement.startswith("get_ipython().run_") and ast.parse(statement).body[0]
    if not isinstance(call, ast.Expr) or not isinstance(call.value, ast.Call):
        return ""
    words = [word.value for word in call.value.args if isinstance(word, ast.Constant) and isinstance(word.value, str)]
    if len(words) != len(call.value.args) or len(words) < 2 or words[0] not in _TRANSPARENT:
        return ""
    return python_cell(f"%%{words[0]} {words[1]}\n{words[2]}", True) if words[2:] else f"%{words[0]} {words[1]}"


def is_one_line(line: str) -> bool:
    """Whether this is a magic whose brackets and quotes, unlike Python's, do not carry it on to the next line."""
    magic = _LINE.match(line)
    return magic is not None and magic["name"] not in _TRANSPARENT


def python_line(line: str) -> str | None:
    """What a line with a magic, a shell command or a request for help means. None if it has none."""
    if re.match(r"(?:time|timeit|run|pylab) +[\w.]", line):  # IPython takes these without their %
        line = f"%{line}"
    if not (magic := _LINE.match(line)):
        return None
    indent, target, name, rest = magic["indent"], magic["target"] or "", magic["name"], magic["rest"]
    if not name or name.startswith("%"):
        return f"{indent}pass"
    if name in _TRANSPARENT:
        return f"{indent}{target}{_without_options(rest) or 'None'}"
    return f"{indent}{target}__shell__.run_line_magic({name!r}, {rest!r})"


def is_silenced(statement: str) -> bool:
    return ";" in statement and re.search(r";\s*(?:#.*\s*)*\Z", statement) is not None


def _without_options(line: str) -> str:
    return _OPTIONS.sub("", line, count=1)


class Shell:
    """Runs statements in a submission's namespace, and is what `get_ipython()` gives there."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.user_ns = namespace
        self._recent: dict[str, object] = {"_": "", "__": "", "___": ""}
        self._outputs: dict[int, object] = {}
        self._loop: Any = None
        namespace.update(__shell__=self, get_ipython=lambda: self, Out=self._outputs)

    @staticmethod
    def provides(name: str) -> bool:
        return name in ("get_ipython", "Out") or not name.strip("_0123456789")

    def __getattr__(self, name: str) -> Any:
        return getattr(Inert, name)

    def execute(self, code: CodeType, shown_by: int = 0) -> None:
        value = eval(code, self.user_ns)
        if code.co_flags & _COROUTINE:
            import asyncio

            self._loop = self._loop or asyncio.new_event_loop()
            value = self._loop.run_until_complete(value)
        if shown_by and value is not None:
            names, recent = self.user_ns, self._recent
            untouched = all(names.get(name, kept) is kept for name, kept in recent.items())
            self._recent = dict(zip(recent, (value, *recent.values())))
            names.update(self._recent if untouched else {})
            names[f"_{shown_by}"] = self._outputs[shown_by] = value

    def start_capture(self) -> None:
        self._streams, self._captured = (sys.stdout, sys.stderr), (StringIO(), StringIO())
        sys.stdout, sys.stderr = self._captured

    def end_capture(self) -> SimpleNamespace:
        sys.stdout, sys.stderr = self._streams
        return SimpleNamespace(
            stdout=self._captured[0].getvalue(), stderr=self._captured[1].getvalue(), outputs=[], show=Inert
        )

    def run_line_magic(self, name: str, line: str = "") -> object:
        return self._magic(name, line, "", sys._getframe(1).f_locals)

    def run_cell_magic(self, name: str, line: str, cell: str) -> object:
        return self._magic(name, line, cell, self.user_ns)

    def magic(self, line: str) -> object:
        name, _, rest = line.lstrip("%").partition(" ")
        return self._magic(name, rest, "", sys._getframe(1).f_locals)

    def run_cell(self, cell: str, *args: object, **kwargs: object) -> None:
        self._evaluate(cell, self.user_ns)

    def _magic(self, name: str, line: str, cell: str, local: Any) -> object:
        words = [word.strip("\"'") for word in re.findall(r"\"[^\"]*\"|'[^']*'|\S+", line)]
        named = [word for word in words if not word.startswith("-")]
        if name in _TRANSPARENT:
            return self._evaluate(cell or _without_options(line), local)
        if name == "timeit":
            start, scope = time.perf_counter(), self.user_ns | dict(local)  # a copy: its assignments do not last
            exec(syntax.compiled(f"{_without_options(line)}\n{_dedented(cell)}", "<timeit>")[0], scope)
            timings = dict.fromkeys(_TIMINGS, time.perf_counter() - start)
            return SimpleNamespace(**timings, stdev=0.0) if re.search(r"(?:^| )-q?oq?\b", line) else None
        if name in ("writefile", "file"):
            with open(named[0], "a" if {"-a", "--append"} & {*words} else "w", encoding="utf-8") as file:
                file.write(cell if cell.endswith("\n") else cell + "\n")
        elif name == "run":
            self._run(named, shares_names="-i" in words, as_main="-n" not in words)
        elif name == "pylab":
            everything = "" if "--no-import-all" in words else "from pylab import *\nfrom numpy import *"
            exec(_PYLAB + everything, self.user_ns)
            self.user_ns["figsize"] = Inert
        elif name in ("env", "set_env") and (setting := re.match(r"(\w+)[ =]+(.*)", line)):
            os.environ[setting[1]] = setting[2].strip()
        elif name == "cd" and named and os.path.isdir(named[0]) and not named[0].startswith(("/", "..")):
            os.chdir(named[0])
        return os.getcwd() if name == "pwd" else None

    def _evaluate(self, text: str, local: Any) -> object:
        try:
            code = compile(text.strip(), "<magic>", "eval")
        except SyntaxError:
            code = syntax.compiled(_dedented(text), "<magic>")[0]
        return eval(code, self.user_ns, local)

    def _run(self, words: list[str], shares_names: bool, as_main: bool) -> None:
        from importlib.util import decode_source

        path = words[0] if os.path.isfile(words[0]) or "." in os.path.basename(words[0]) else f"{words[0]}.py"
        with open(path, "rb") as file:
            code = syntax.compiled(decode_source(file.read()), os.path.abspath(path))[0]
        names = self.user_ns if shares_names else {}
        ours, arguments = {name: self.user_ns[name] for name in ("__name__", "__file__")}, sys.argv
        names.update(__name__="__main__" if as_main else os.path.basename(path).removesuffix(".py"), __file__=path)
        sys.argv = words
        try:
            exec(code, names)
        except SystemExit:
            pass
        finally:
            sys.argv = arguments
            self.user_ns.update(names | ours)
