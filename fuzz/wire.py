"""Fuzzes the wire format and the journal: `python fuzz/wire.py [SECONDS]`. The test suite runs the first seeds."""

import json
import random
from fractions import Fraction
from typing import Any

from pacgrade.runtime import wire
from pacgrade.runtime.answers import Ask, Failure, Invalid
from pacgrade.runtime.journal import Journal
from pacgrade.runtime.plain import Converter

SCALARS = [None, True, False, 0, -1, 10**400, 0.1, -0.0, 1e308, 5e-324, float("inf"), float("nan"), Fraction(-11, 17)]
TEXTS = ["", "fraction", "failure", "dict", "11/17", 'é\n"\\', "\U0001d4d7", "\0"]
FRAGMENTS = [
    *(bytes([byte]) for byte in b'[]{}",:-e\n\xff\0'),
    *(b"[" * 40, b"[" * 5000, b"9" * 5000, b"1e999", b"NaN", b'"\\ud800"', b"true", b"\nA0\nV", b"\nA7\n", b"\nN\x1b"),
    *(b'{"fraction":[1,0]}', b'{"fraction":[1.5,true]}', b'{"dict":[[[],1]]}', b'{"dict":["ab"]}', b"{}"),
    *(b'{"failure":["correct",""]}', b'{"failure":["error","\\u001b"]}', b'{"failure":[[],{}]}'),
]


def value(rng: random.Random, depth: int = 0) -> Any:
    shape = rng.randrange(5 if depth < 4 else 3)
    if shape == 3:
        return [value(rng, depth + 1) for _ in range(rng.randrange(4))]
    if shape == 4:
        return {rng.choice(TEXTS): value(rng, depth + 1) for _ in range(rng.randrange(4))}
    return [rng.choice(SCALARS), rng.choice(TEXTS), rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30)][shape]


def mutated(rng: random.Random, data: bytes) -> bytes:
    for _ in range(rng.randint(1, 3)):
        start = rng.randint(0, len(data))
        data = data[:start] + rng.choice(FRAGMENTS) + data[start + rng.choice([0, 1, 4, 1000]) :]
    return data


def assert_plain(item: Any, depth: int = 0) -> None:
    assert depth <= wire.MAX_DEPTH
    if type(item) is dict:
        assert all(type(key) is str for key in item)
        item = [*item, *item.values()]
    if type(item) is list:
        for inner in item:
            assert_plain(inner, depth + 1)
    elif type(item) is str:
        item.encode("utf-8")
    else:
        assert type(item) in (type(None), bool, int, float, Fraction)
        assert type(item) is not int or abs(item) < 10**wire.MAX_DIGITS


def assert_answer(answer: Any, calls: int | None) -> None:
    results = [answer] if calls is None or type(answer) is Failure else answer
    assert type(answer) is Failure or len(results) == (calls or 1)
    for result in results:
        if type(result) is Failure:
            assert result.verdict in wire.VERDICTS and result.message.replace("\n", "").isprintable()
        else:
            assert_plain(result)


def trial(seed: int) -> None:
    """A value survives the trip exactly; damaged bytes give a refusal or a plain value, and nothing else."""
    rng = random.Random(seed)
    calls = rng.choice([None, 2])
    original = value(rng) if calls is None else [value(rng), value(rng)]
    data = wire.encode(Converter().plain(original))
    json.loads(data)
    assert repr(wire.decode_answer(data, calls)) == repr(original)
    try:
        answer = wire.decode_answer(mutated(rng, data), calls)
    except Invalid:
        pass
    else:
        assert_answer(answer, calls)
    journal = Journal([Ask("a", None if calls is None else [[]] * calls)])
    lines = mutated(rng, b"D0\nNnote\nA0\nV" + data + b"\n")
    cut = rng.randrange(len(lines))
    journal.read(lines[:cut])
    journal.read(lines[cut:])
    assert set(journal.answers) <= {0}
    for answer in journal.answers.values():
        assert_answer(answer, calls)


if __name__ == "__main__":
    from trials import run_trials

    run_trials(trial)
