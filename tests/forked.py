"""Runs each command in a process of its own, forked from one that has loaded pacgrade, which is most of the cost."""

import atexit
import gc
import json
import os
import subprocess
import sys
import tempfile
from functools import cache
from importlib import import_module
from pathlib import Path

LOADED = ["release.command", "marking.grade", "platforms.export", "authoring.verify", "feedback.reasons"]


@cache
def _server():
    server = subprocess.Popen(
        [sys.executable, "-c", f"import runpy; runpy.run_path({__file__!r})['_serve']()"],
        cwd=Path(__file__).with_name("data"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(server.communicate)
    return server


def run_forked(arguments, cwd):
    print(json.dumps([arguments, os.path.abspath(cwd or "."), dict(os.environ)]), file=_server().stdin, flush=True)
    return subprocess.CompletedProcess(arguments, *json.loads(_server().stdout.readline()))


def _serve():
    from pacgrade.cli import build_app, main
    from pacgrade.course.kind_registry import known_kinds

    for name in LOADED:
        import_module(f"pacgrade.{name}")
    build_app()
    known_kinds()
    gc.freeze()
    while line := sys.stdin.readline():
        reading, writing = os.pipe()
        with tempfile.TemporaryFile("a+", encoding="utf-8") as errors, open(reading, encoding="utf-8") as output:
            if not (child := os.fork()):
                for number, stream in enumerate([os.open(os.devnull, os.O_RDONLY), writing, errors.fileno()]):
                    os.dup2(stream, number)
                os.close(writing)
                break
            os.close(writing)
            printed, code = output.read(), os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
            errors.seek(0)
            print(json.dumps([code, printed, errors.read()]), flush=True)
    else:
        return
    sys.argv[1:], cwd, environment = json.loads(line)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    tempfile.tempdir = None
    main()
