"""What passes between a supervisor and the worker that runs a submission: a job one way, a journal the other.

The journal has a line for each event, written as it happens, so that it tells what the worker was doing when it died.
"""

import marshal
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import wire
from .answers import Answer, Ask, Failure, Invalid, Program

# The first byte of a line. The first three begin a step and are followed by its number.
DEFINITION, STATEMENT, ASK, ANSWER, NOTE, IMPORTING, IMPORTED, RETURNED = b"DSAVNIiR"
OUT_OF_MEMORY = 86  # the worker's exit status

MAX_JOURNAL_BYTES = 16 << 20
MAX_EVENTS = 200_000
MAX_NOTES = 20
CALLS_PER_LIMIT = 80  # a function that is called more often than this gets more time, once it has returned a value


class SessionJob(NamedTuple):
    program: Program
    names: Sequence[str]  # of every answer, including those that an earlier worker gave
    asks: Sequence[tuple[int, str, bytes | None, bool]]  # number, name, encoded calls, arrays
    skipped: Mapping[int, tuple[str, str]]  # verdict and predicate, by the position of a statement that killed a worker
    unsafe: Sequence[int]  # statements that killed one merely by being compiled
    forbidden: Sequence[str]
    packages: Sequence[str] = ()  # that the assignment adds

    def encode(self) -> bytes:
        """Marshal is safe in this direction only: the reader is the one who is not trusted."""
        name, cells, notebook, helpers, later_syntax = self.program
        fields: Any = (name, list(cells), notebook, dict(helpers), later_syntax), *self[1:]
        return marshal.dumps(fields)

    @staticmethod
    def decode(data: bytes) -> "SessionJob":
        program, *rest = marshal.loads(data)
        return SessionJob(Program(*program), *rest)


class Journal:
    """Reads one worker's journal as it grows. Student code that writes to it can give no more than values."""

    def __init__(self, asks: Sequence[Ask]) -> None:
        self._asks = asks
        self._unread = b""
        self._bytes = self._events = 0
        self.step: tuple[int, int] | None = None
        self.importing = False
        self.imports = 0  # how many have ended
        self.returned = False  # whether the function of this step has returned
        self.garbled = False
        self.answers: dict[int, Answer] = {}
        self.notes: list[str] = []

    def read(self, data: bytes) -> None:
        self._bytes += len(data)
        self._events += data.count(b"\n")
        self.garbled |= self._bytes > MAX_JOURNAL_BYTES or self._events > MAX_EVENTS
        if self.garbled or not data:
            return
        *lines, self._unread = (self._unread + data).split(b"\n")
        try:
            for line in lines:
                self._event(line[0], line[1:])
        except (ValueError, IndexError):
            self.garbled = True

    def _event(self, kind: int, body: bytes) -> None:
        if kind in (DEFINITION, STATEMENT, ASK):
            number = int(body[:15])
            if kind == ASK and not 0 <= number < len(self._asks):
                raise ValueError(number)
            self.step, self.returned = (kind, number), False
        elif kind == RETURNED:
            self.returned = True
        elif kind == ANSWER and self.step and self.step[0] == ASK and self.step[1] not in self.answers:
            name, calls, _ = self._asks[self.step[1]]
            try:
                answer = wire.decode_answer(body, None if calls is None else len(calls))
            except Invalid as error:
                answer = Failure("invalid", f"The answer {name} {error}.")
            self.answers[self.step[1]] = answer
        elif kind == NOTE:
            if len(self.notes) < MAX_NOTES:
                self.notes.append(wire.printable(body.decode("utf-8", "replace").replace("\r", "\n")))
        elif kind in (IMPORTING, IMPORTED):
            self.importing = kind == IMPORTING
            self.imports += kind == IMPORTED
        else:
            raise ValueError(kind)
