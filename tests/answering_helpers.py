"""A course with one problem that has every kind of answer, and keys that a test can work out for itself."""

import html
import re
from contextlib import contextmanager

from pacgrade.web.practice.local import practice_app

EVERY_YAML = """
title: One of each
params:
  a: {integer: [11, 19]}
prompt: Take $a = << a >>$.
parts:
  whole: {kind: integer, prompt: $a + 1$}
  real: {kind: number, prompt: The root of $a$}
  best: {kind: optimum, prompt: A root of $x^2 = a^2$}
  row: {kind: vector, prompt: "$(a, 1/3)$"}
  rows: {kind: table, entrywise: true, prompt: "$a$ times the identity"}
  one: {kind: choice, few_answers: true, prompt: $a$ is, options: {big: Above ten, small: Below ten}}
  some:
    kind: choice
    many: true
    few_answers: true
    prompt: $a$ is
    options: {positive: Positive, whole: Whole, huge: Huge, none: None of the above}
  signs: {kind: labellings, few_answers: true, prompt: The constant labellings of two points}
  example: {kind: checker, answer: number, prompt: A number above $a$}
  form: {kind: formula, variables: {x: {real: [1, 2]}}, prompt: $a$ over the square of $x$}
  line: {kind: function, inputs: {x: {integer: [1, 99]}}, prompt: $ax$}
  lower: {kind: shatter, class: intervals, pinned: [a], prompt: A lower bound}
  upper: {kind: unshatterable, class: intervals, size: 3, prompt: An upper bound}
  proof: {kind: steps, prompt: Get dressed, steps: {socks: Socks, shoes: Shoes, laces: Laces, hat: A fish}}
  why: {kind: written, prompt: Why?}
"""
EVERY_SOLUTION = '''
import math
from fractions import Fraction
from pacgrade import mistake

def whole(a):
    """One more than << a >> is << whole >>."""
    return a + 1

@mistake(of=whole, hint="Did you subtract?", credit=0.25)
def subtracted(a):
    return a - 1

def real(a):
    return math.sqrt(a)

def best(a):
    return [a, -a]

def row(a):
    return [a, Fraction(1, 3)]

def rows(a):
    return [[a, 0], [0, a]]

def one():
    return "big"

def some():
    return ["positive", "whole"]

def signs():
    return [(1, 1), (-1, -1)]

def example(a):
    return a + 1

def check_example(answer, a):
    return answer > a

def form(a):
    return f"{a} / x^2"

def line(x, a):
    return a * x

def lower(a):
    return [a, a + 1]

def upper(points):
    middle = sorted(range(3), key=lambda at: points[at])[1]
    return [-1 if at == middle else 1 for at in range(3)]

def proof():
    return {"socks": [], "shoes": ["socks"], "laces": ["shoes"]}

def why():
    """Because it is so."""
    return {"Says why": 1}
'''
UPPER = """def q1_upper(points):
    middle = sorted(range(3), key=lambda at: points[at])[1]
    return [-1 if at == middle else 1 for at in range(3)]"""


def with_every_kind(room, settings=""):
    room.problem("every", EVERY_YAML, EVERY_SOLUTION)
    room.write("problems/assignments/all.yaml", f"title: All\nspares: 0\nproblems: {{q1: every}}\n{settings}")
    return room


@contextmanager
def practising(room, *names):
    """The app of `pacgrade practice`, with a fixed seed."""
    room.write("memory/seed", "made up")
    with practice_app(room.course, names, room.root / "memory") as app:
        app.testing = True
        yield app


class Sheet:
    """One problem's page, as a test client has it open."""

    def __init__(self, client, path):
        self._client, response = client, client.get(path)
        assert response.status_code == 200, response.text
        self.text = response.text
        self._hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', self.text))

    def param(self, name):
        return int(re.search(rf"<mi>{name}</mi>.*?<mn>(\d+)</mn>", self.text)[1])

    def post(self, action, part, text="", **others):
        address = re.search(rf'(?:data-{action}="|action="(?=\S*/{action}/))(.*?)"', self.text)[1]
        texts = {f"answer:q1_{name}": value for name, value in {part: text, **others}.items()}
        fields = self._hidden | texts | {"part": f"q1_{part}", "text": text}
        return self._client.post(address, data=fields, headers={"Accept": "application/json"})

    def says(self, action, part, text="", **others):
        """The words of the reply."""
        response = self.post(action, part, text, **others)
        assert response.status_code == 200, response.text
        reply = response.json
        marked_up = " ".join(reply.get(key, "") for key in ("html", "progress"))
        words = html.unescape(re.sub(r"<.*?>", " ", marked_up)).split()
        return " ".join([*words, *reply.get("verdict", "").split(), *reply.get("message", "").split()])
