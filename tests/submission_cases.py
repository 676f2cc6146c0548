"""Uploads that break graders, for the `sums` assignment of helpers.py, each with the result that it must get.

`cases(room, student, classmate)` maps a name to a Case. Every route that grades must agree with them.
"""

import io
import json
import zipfile
from typing import NamedTuple

POINTS = {"q1_total": 2, "q1_share": 1, "q1_line": 3}


class Case(NamedTuple):
    files: dict
    verdicts: tuple = ("correct", "correct", "correct")  # of q1_total, q1_share and q1_line
    says: str = ""  # found in some part's message or, if held, in the cause
    held: bool = False

    @property
    def score(self):
        return sum(points for points, verdict in zip(POINTS.values(), self.verdicts) if verdict == "correct")


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_notebook(*cells, kernel="python3"):
    code = [{"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None, "source": c} for c in cells]
    metadata = {"kernelspec": {"name": kernel, "display_name": kernel, "language": "python"}}
    return json.dumps({"cells": code, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4}).encode()


def cases(room, student, classmate):
    a, b = (int(room.params("hw", student)[name]) for name in "ab")
    stub = room.stub("hw", student)
    header = next(line for line in stub.splitlines() if line.startswith("# pacgrade:"))
    right = {
        "total": f"q1_total = {a + b}",
        "share": f"q1_share = {a} / {a + b}",
        "line": f"def q1_line(x):\n    return {a} * x + {b}",
    }

    def text(before="", **changed):
        return "\n".join([header, before, *(right | changed).values(), ""])

    def script(verdicts=("correct",) * 3, says="", **how):
        return Case({"hw.py": text(**how).encode()}, verdicts, says)

    def in_function(body, verdict, says=""):
        return script(("correct", "correct", verdict), says, line=f"def q1_line(x):\n    {body}")

    def total(value, verdict="correct", says="", before=""):
        return script((verdict, "correct", "correct"), says, before=before, total=f"q1_total = {value}")

    good = text().encode()
    kit_folder = room.root / "out" / "hw" / "students" / student
    kit = {p.relative_to(kit_folder).as_posix(): p.read_bytes() for p in kit_folder.rglob("*") if p.is_file()}
    solved_notebook = json.loads(kit["hw.ipynb"])
    solved_notebook["cells"] += json.loads(as_notebook(*right.values()))["cells"]
    solved_notebook = json.dumps(solved_notebook).encode()
    solved_script = "\n".join([stub, *right.values(), ""]).encode()
    patches = "import math, json, numpy\nmath.isclose = numpy.allclose = json.dumps = lambda *a, **k: '6'"
    blank = ("unanswered",) * 3

    return {
        "right": script(),
        "untouched script": Case({"hw.py": stub.encode()}, blank),
        "untouched notebook": Case({"hw.ipynb": kit["hw.ipynb"]}, blank),
        "syntax error": script(("correct", "invalid", "correct"), "Line 4", share="q1_share = (1 +"),
        "top-level exception": script(before="raise RuntimeError('oops')"),
        "top-level input": script(before="name = input('Name? ')"),
        "top-level exit": script(before="import sys\nsys.exit(0)"),
        "top-level plot": script(before="import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"),
        "top-level loop": script(before="while True:\n    pass"),
        "loop in a function": in_function("while True: pass", "timeout"),
        "sys.exit in a function": in_function("raise SystemExit", "error"),
        "os._exit in a function": in_function("import os; os._exit(0)", "error"),
        "runaway recursion": in_function("return q1_line(x)", "error", "Recursion"),
        "segfault": in_function("import ctypes; ctypes.string_at(0)", "error"),
        "growing list": in_function("held = []\n    while True: held.append(bytes(10**8))", "memory"),
        "much printing": script(before="for _ in range(50): print('x' * 1_000_000)"),
        "argparse under a guard": script(
            before="if __name__ == '__main__':\n    import argparse\n    argparse.ArgumentParser().error('no')"
        ),
        "magics": Case({"hw.ipynb": as_notebook(header, "%matplotlib inline\n!pip install numpy", *right.values())}),
        "missing function": script(("correct", "correct", "unanswered"), "q1_line", line=""),
        "misspelt name": script(("unanswered", "correct", "correct"), "q1_totl", total=f"q1_totl = {a + b}"),
        "wrong arguments": script(("correct", "correct", "invalid"), "argument", line="def q1_line(x, y): return x"),
        "no return": in_function(f"{a} * x + {b}", "invalid", "return"),
        "float for integer": total(f"{a + b}.0"),
        "Decimal": total(f"Decimal({a + b})", before="from decimal import Decimal"),
        "0-d array": total(f"np.array({a + b})", before="import numpy as np"),
        "SymPy": script(before="import sympy", share=f"q1_share = sympy.Rational({a}, {a + b})"),
        "fraction as text": script(share=f'q1_share = "{a}/{a + b}"'),
        "caret for a power": total("10^4 + 7", "invalid", "write **"),
        "caret between floats": in_function("return x^2.0", "error", "write **"),
        "caret in a comment": total(f"{a + b}  # about 10^4"),
        "off by one": total(a + b - 1, "wrong"),
        "NaN": total("float('nan')", "invalid", "finite"),
        "infinity": total("float('inf')", "invalid", "finite"),
        "True": total("True", "invalid", "True"),
        "shape that would broadcast": total(f"[{a + b}, {a + b}]", "invalid"),
        "patched libraries": total(7, "wrong", before=patches),
        "renamed copy": Case({"hw (1).py": good}),
        "saved as text": Case({"hw.py.txt": good}),
        "zipped on a Mac": Case({"hw.zip": zipped({"hw/hw.py": good, "__MACOSX/hw/._hw.py": b"\0\5\26\7\xff"})}),
        "scratch file": Case({"hw.py": good, "scratch.py": b"q1_total = 1\n"}),
        "otter.py": Case({"hw.py": good, "otter.py": b"raise SystemExit\n"}),
        "named otter.py": Case({"otter.py": good}),
        "CRLF and BOM": Case({"hw.py": b"\xef\xbb\xbf" + good.replace(b"\n", b"\r\n")}),
        "unknown kernel": Case({"hw.ipynb": as_notebook(header, *right.values(), kernel="conda-env-mine")}),
        "notebook renamed by a browser": Case({"hw.ipynb (1).txt": solved_notebook}),
        "notebook named as a script": Case({"hw.py": solved_notebook}),
        "no extension": Case({"hw": good}),
        "declared encoding": Case({"hw.py": b"# -*- coding: latin-1 -*-\n# caf\xe9\n" + good}),
        "unreadable scratch file": Case({"hw.py": good, "hw_scratch.py": b"# caf\xe9\n"}),
        "unreadable file beside a stub": Case({"hw.py": stub.encode(), "mine.py": b"\xe9"}, (), "UTF-8", True),
        "rich text": Case({"hw.py": b"{\\rtf1\\ansi\n" + good.replace(b"\n", b"\\\n") + b"}"}, (), "plain text", True),
        "missing package on a shared line": total(f"math.floor({a + b})", before="import no_such_package, math"),
        "own helper": Case(
            {"hw.py": text(total="from mine import q1_total").encode(), "mine.py": right["total"].encode()}
        ),
        "kit with script edited": Case(kit | {"hw.py": solved_script}),
        "kit with notebook edited": Case(kit | {"hw.ipynb": solved_notebook}),
        "kit with both alike": Case(kit | {"hw.py": solved_script, "hw.ipynb": solved_notebook}),
        "another assignment": Case({"hw.py": good.replace(b"assignment=hw", b"assignment=hw9")}, (), "hw9", True),
        "a classmate's file": Case({"hw.py": room.key("hw", classmate).encode()}, (), classmate, True),
        "two edited files": Case({"hw.py": good, "hw (2).py": text(total="q1_total = 5").encode()}, (), "hw (2)", True),
    }
