"""Grades an LMS download that staff have uploaded. The command does it, so the outcome is the same as in a terminal."""

import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ..errors import PacgradeError
from ..files import folder_name
from .state import Site

_TABLES = (".csv", ".xlsx")


@dataclass
class Intake:
    assignment: str
    file: str
    who: str
    output: str = ""
    status: int | None = None  # the command's, once it has ended


def take_download(site: Site, assignment: str, files: Mapping[str, IO[bytes]], who: str) -> Intake:
    """`files` are one zip with any sheets that go beside it, or one sheet of paper answers. It does not wait."""
    zips = [name for name in files if name.lower().endswith(".zip")]
    chosen = zips or list(files)
    if len(chosen) != 1 or not all(name in zips or name.lower().endswith(_TABLES) for name in files):
        raise PacgradeError(
            "Choose one zip, with the LMS's gradebook or worksheet if you have it, or one sheet of paper answers."
        )
    scratch = Path(tempfile.mkdtemp(dir=site.course.state, prefix="download-"))
    paths = {name: scratch / folder_name(name[-60:]).replace("%20", " ") for name in files}
    for name, stream in files.items():
        with open(paths[name], "wb") as file:
            shutil.copyfileobj(stream, file)
    intake = Intake(assignment, chosen[0], who)
    threading.Thread(target=_grade, args=(site, intake, paths[chosen[0]]), daemon=True).start()
    return intake


def _grade(site: Site, intake: Intake, path: Path) -> None:
    command = ["nice", sys.executable, "-m", "pacgrade", "grade", intake.assignment, str(path)]
    if cluster := site.cluster:
        options = {"tls-ca-file": cluster.ca_file, "tls-cert": cluster.certificate, "tls-key": cluster.key}
        command += [f"--scheduler={cluster.address}"]
        command += [f"--{name}={file.resolve()}" for name, file in options.items() if file]
    try:
        done = subprocess.run(
            command,
            cwd=site.course.root,
            env=os.environ | {"PACGRADE_USER": intake.who},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        output, status = done.stdout.replace(f"{path.parent}{os.sep}", ""), done.returncode
    except OSError as error:
        output, status = f"Grading could not be started: {error}", 1
    shutil.rmtree(path.parent, ignore_errors=True)
    intake.output, intake.status = output, status
