"""Runs a submission's statements and answers the asks. This is the student's process: nothing in it is trusted."""

import re
import sys
from os import _exit, write
from types import ModuleType
from typing import Any

from . import explain, exports, flow, journal, syntax, wire
from .answers import Answer, Failure, Invalid
from .calls import with_arrays
from .journal import SessionJob
from .magics import Shell
from .plain import Converter, is_blank
from .splitter import DEFINITION, Splitter, Statement
from .surroundings import Surroundings
from .wire import decode, encode

_UNSET = object()
_UNFINISHED = ", which is unfinished because of this. "
_EXPLAINED_CALLS = 100  # thousands of full messages would pass the limit on an answer's size


class Session:
    def __init__(self, job: SessionJob, surroundings: Surroundings, journal_descriptor: int) -> None:
        self._job = job
        self._surroundings = surroundings
        self._descriptor = journal_descriptor
        self._source = explain.SourceLines(job.program)
        self._module = ModuleType("submission")
        self._globals = vars(self._module)
        self._statements: list[Statement] = []
        # By name: why the last statement that would have set it did not, and the value that it kept.
        self._causes: dict[str, tuple[Failure, object]] = {}
        # The causes that spread to whatever is computed from the name, as it would not be so on the student's machine.
        self._spreading: dict[str, flow.Reach] = {}
        self._shell = Shell(self._globals)
        self._running: Statement | None = None
        self._notes = 0

    def run(self) -> None:
        job = self._job
        self._prepare()
        try:
            splitter = Splitter(job.names, job.unsafe, job.program.notebook)
            for statement in splitter.split(job.program.cells, self._announce):
                self._statements.append(statement)
                self._running = statement
                self._execute(statement)
            self._running = None
            for position in splitter.in_doubt:
                self._note(self._source.at(position, exports.IN_DOUBT))
            for number, name, calls, arrays in job.asks:
                self._record(journal.ASK, b"%d" % number)
                data = encode(self._answer(name, calls, arrays))
                if len(data) > wire.MAX_ANSWER_BYTES:
                    data = encode(Failure("invalid", f"The answer {name} {wire.TOO_LARGE}."))
                self._record(journal.ANSWER, data)
        except MemoryError:
            _exit(journal.OUT_OF_MEMORY)  # only a new process is sure to get the memory back

    def _prepare(self) -> None:
        program, surroundings = self._job.program, self._surroundings
        sys.modules["submission"] = sys.modules["__main__"] = self._module
        sys.argv = [program.name]
        syntax.allows_later = program.later_syntax
        self._globals["__file__"] = program.name
        surroundings.packages = self._job.packages
        if program.helpers:
            surroundings.add_helpers(program.helpers)
        if self._job.forbidden:
            surroundings.forbid(self._job.forbidden)
        surroundings.on_import = lambda starting: self._record(journal.IMPORTING if starting else journal.IMPORTED)
        surroundings.on_show = self._note_plot

    def _record(self, kind: int, body: bytes = b"") -> None:
        line = b"%c%b\n" % (kind, body)
        while line:
            line = line[write(self._descriptor, line) :]

    def _announce(self, position: int, text: str) -> None:
        self._record(journal.DEFINITION if DEFINITION.match(text) else journal.STATEMENT, b"%d" % position)

    def _note(self, message: str) -> None:
        self._notes += 1
        if self._notes <= journal.MAX_NOTES:
            self._record(journal.NOTE, message.replace("\n", "\r").encode("utf-8", "replace"))

    def _note_plot(self) -> None:
        if self._running:
            self._note(self._source.at(self._running.position, "plt.show() was skipped, as grading has no screen"))

    def _execute(self, statement: Statement) -> None:
        spreads = statement.position in self._job.skipped
        if spreads:
            verdict, predicate = self._job.skipped[statement.position]
            failure = Failure(verdict, self._source.at(statement.position, f"this statement {predicate}"))
        elif statement.code is None:
            failure = Failure("invalid", self._source.syntax_error(statement))
        else:
            inherited = self._spreading and self._inherited(flow.reads(statement, self._globals))
            try:
                self._shell.execute(statement.code, statement.shown_by)
            except MemoryError:
                raise
            except BaseException as error:
                failure = self._failure(error)
                missing = getattr(error, "name", "") if isinstance(error, NameError) else ""
                spreads = bool(inherited) or missing in self._spreading or explain.only_in_grading(error)
                failure = inherited if inherited and not missing else failure
            else:
                if inherited:
                    self._blame(statement, inherited, True)
                # `if False: x = 1` sets nothing; if it does, the new value shows that.
                elif not self._causes.keys().isdisjoint(statement.code.co_names):
                    for name in flow.sets_afresh(statement):
                        self._causes.pop(name, None)
                        self._spreading.pop(name, None)
                return
        self._note(failure.message)
        self._blame(statement, failure, spreads)

    def _blame(self, statement: Statement, failure: Failure, spreads: bool) -> None:
        """Make `failure` the cause of all that the statement sets."""
        names = dict.fromkeys(set.union(*statement.names()), flow.Reach.ALL)
        if spreads:
            names = flow.changes(statement, self._globals, self._statements) | names
        for name, reach in names.items():
            self._causes[name] = failure, self._globals.get(name, _UNSET)
            self._spreading.pop(name, None)
            if spreads:
                self._spreading[name] = reach

    def _inherited(self, reads: flow.Reads) -> Failure | None:
        """The failure that left one of these names unfinished."""
        for name, reach in self._spreading.items():
            is_read = name in reads.directly or (reach is flow.Reach.ALL and name in reads.in_functions)
            if is_read and name in self._globals and (cause := self._cause(name)):
                first_cause = cause.message.rpartition(_UNFINISHED)[2]
                return cause._replace(message=f"It needs {name}{_UNFINISHED}{first_cause}")
        return None

    def _failure(self, error: BaseException) -> Failure:
        message = self._source.exception(error)
        if isinstance(error, NameError) and (cause := self._cause(getattr(error, "name", ""))):
            message += f"\n{error.name} is missing because of this. {cause.message}"
            return Failure("error" if cause.verdict == "invalid" else cause.verdict, message[: wire.MAX_MESSAGE])
        return Failure("error", message)

    def _cause(self, name: str) -> Failure | None:
        failure, kept = self._causes.get(name, (None, None))
        return failure if self._globals.get(name, _UNSET) is kept else None

    def _answer(self, name: str, calls: bytes | None, arrays: bool) -> Answer:
        if cause := self._cause(name):
            return cause
        value = self._globals.get(name, _UNSET)
        if value is _UNSET or value is ...:
            return self._unanswered(name)
        if calls is None:
            slip = type(value) is int and explain.caret_for_power(name, self._statements, self._source)
            return Failure("invalid", slip) if slip else self._value(name, value)
        if not callable(value):
            return Failure("invalid", f"{name} must be a function, but it is a value of type {type(value).__name__}.")
        if self._spreading and (cause := self._inherited(flow.reads_of_call(name, self._globals))):
            return cause
        return self._results(name, value, decode(calls), arrays)

    def _unanswered(self, name: str) -> Failure:
        for statement in self._statements:
            if statement.code is None and re.match(rf"\s*(\w+ +)?{re.escape(name)}\b", statement.text):
                return Failure("invalid", self._source.syntax_error(statement))
        others = [other for other in self._globals if isinstance(other, str) and other not in self._job.names]
        others = [other for other in others if not (Shell.provides(other) or type(self._globals[other]) is ModuleType)]
        if explain.under_main_guard(name, self._statements):
            message = f'{name} is set only under `if __name__ == "__main__":`, which does not run during grading.'
        elif wiped := explain.wiped_by_the_stub(name, self._statements):
            first, stub = (self._source.place(statement.position) for statement in wiped)
            message = f"{name} is set on {first}, but {stub} sets it back to `...`. Delete that, or answer there."
        elif name in self._globals:
            similar = [other for other in others if other[:2].lower() == name[:2].lower()]
            message = f"{name} is not answered yet.{explain.nearest(name, similar, 0.8)}"
        else:
            message = f"{name} is not defined.{explain.nearest(name, others, 0.4)}"
        return Failure("unanswered", message)

    def _value(self, name: str, value: Any) -> Answer:
        converter = Converter()
        try:
            result = converter.plain(value)
            return self._unanswered(name) if converter.blanks and is_blank(value) else result
        except Invalid as error:
            return Failure("invalid", f"{name} {error}.")
        except MemoryError:
            raise
        except BaseException as error:
            return self._failure(error)

    def _results(self, name: str, function: Any, calls: list[list[Any]], arrays: bool) -> Answer:
        """Decoding made each call's arguments afresh, so a function may change them."""
        converter = Converter()
        results: list[Answer] = []
        unwritten = failed = 0
        for arguments in calls:
            try:
                result = function(*(with_arrays(arguments) if arrays else arguments))
                if not results and len(calls) > journal.CALLS_PER_LIMIT:
                    self._record(journal.RETURNED)
                unwritten += result is ...
                results.append(converter.plain(result))
            except Invalid as error:
                if str(error) == wire.TOO_LARGE:
                    return Failure("invalid", f"What {name} returns {error}.")
                results.append(Failure("invalid", f"What {name} returned {error}."))
            except MemoryError:
                raise
            except BaseException as error:
                never_entered = isinstance(error, TypeError) and not results
                if never_entered and (message := explain.wrong_arguments(name, function, arguments)):
                    return Failure("invalid", message)
                unwritten += isinstance(error, NotImplementedError)
                failed += 1
                brief = failed > _EXPLAINED_CALLS
                results.append(Failure("error", type(error).__name__) if brief else self._failure(error))
        if results and unwritten == len(results):
            return self._unanswered(name)
        if results.count(None) == len(results) and (node := explain.definition(function, self._statements)):
            if explain.is_stub(node):
                return self._unanswered(name)
            if not explain.returns_a_value(node):
                place = self._source.place(explain.position_of(function.__code__.co_filename))
                return Failure("invalid", f"{name} ({place}) has no `return` with a value, so it gives None.")
        return results
