import pytest

MIXED = """
title: Mixed
params:
  a: {integer: [1000, 4999]}
  b: {integer: [5000, 9999]}
prompt: Take $a = << a >>$ and $b = << b >>$.
parts:
  total: {kind: integer, points: 2, prompt: The sum.}
  share: {kind: number, prompt: The share of $a$ in the sum.}
  why: {kind: written, points: 3, prompt: Explain.}
"""
MIXED_SOLUTION = """
def total(a, b):
    return a + b

def share(a, total):
    return a / total

def why():
    return {"Says why": 1}
"""


@pytest.fixture
def hall(room):
    """The exam `mid`, released to three made-up students: q1_total (2 points), q1_share (1) and q1_why (3)."""
    room.problem("mixed", MIXED, MIXED_SOLUTION)
    room.write(
        "problems/assignments/mid.yaml", "title: Midterm\nspares: 2\nproblems: {q1: mixed}\nexam: {minutes: 50}\n"
    )
    room.release("mid", "ann", "bob", "cy")
    return room
