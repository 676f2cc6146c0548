"""Root and non-root graders, on new and old kernels, and systems with no confinement."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import pacgrade
from pacgrade.cli.commands.doctor import app
from pacgrade.runtime.answers import Ask, Program
from pacgrade.sandbox import Limits, Sandbox, SandboxError, modes

GRADER = Path(__file__).with_name("grader_process.py")
NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}
TRY_SECRET = "import os, threading\nos.mkdir('closed', 0)\nthreading.Thread().start()\na = open({!r}).read()"
needs_root = pytest.mark.skipif(bool(modes.obstacle("user")), reason="needs root on Linux")


def grade(folder, *options, as_root=True):
    """Has another process grade a submission that reads a world-readable secret."""
    (folder / "secret").write_text("key")
    python, environment, user = sys.executable, dict(os.environ), {}
    environment.pop("PACGRADE_SANDBOX", None)
    if not as_root and not os.geteuid():
        # This Python may lie where no other user can reach it.
        python, user = shutil.which("python3", path=os.defpath) or pytest.skip("needs a system Python"), NOBODY
        shutil.copytree(pacgrade.__path__[0], folder / "lib" / "pacgrade")
        environment["PYTHONPATH"] = str(folder / "lib")
    command = [python, shutil.copy(GRADER, folder), *options]
    source = TRY_SECRET.format(str(folder / "secret"))
    (folder / "tmp").mkdir()
    (folder / "tmp").chmod(0o777)
    environment["TMPDIR"] = str(folder / "tmp")
    output = subprocess.check_output(command, input=source, text=True, env=environment, cwd=folder, **user)
    assert not os.listdir(folder / "tmp")
    return output


@pytest.mark.skipif(bool(modes.obstacle("landlock")), reason="needs Landlock")
def test_a_non_root_grader_is_confined_by_landlock(open_folder):
    mode, *answers = grade(open_folder, as_root=False).splitlines()
    assert mode == "landlock", mode  # or else why it could not start
    assert len(answers) == 1 and "Line 4: FileNotFoundError: in grading, code cannot" in answers[0]


@needs_root
def test_root_on_gradescopes_kernel_gets_user_mode(open_folder):
    mode, answer = grade(open_folder, "--old-docker").splitlines()
    assert mode == "user" and "Line 4: FileNotFoundError" in answer


@pytest.mark.skipif(sys.platform != "linux", reason="needs seccomp")
def test_a_non_root_grader_on_an_old_kernel_is_told_the_choices(open_folder):
    output = grade(open_folder, "--old-docker", as_root=False)
    assert all(words in output for words in ("no Landlock", "only root", "--trust-submissions", "Gradescope"))


@needs_root
def test_trust_still_confines_where_it_can(open_folder):
    assert grade(open_folder, "--old-docker", "--trust").startswith("user")


@pytest.mark.parametrize("system", ["darwin", "win32"])
def test_other_systems_run_only_trusted_code(system, monkeypatch):
    monkeypatch.delenv("PACGRADE_SANDBOX", raising=False)
    monkeypatch.setattr(modes, "sys", type("sys", (), {"platform": system}))
    job = Program("a.py", ["a = 1"]), [Ask("a")]
    with Sandbox(Limits()) as sandbox, pytest.raises(SandboxError, match="(?s)not Linux.*--trust-submissions"):
        sandbox.run(*job)
    with Sandbox(Limits(), trusted=True) as sandbox:
        assert sandbox.run(*job).answers == {"a": 1} and sandbox.mode == "portable"


def test_a_misspelt_mode_is_refused(monkeypatch):
    monkeypatch.setenv("PACGRADE_SANDBOX", "landlok")
    with pytest.raises(SandboxError, match="must be one of"):
        Sandbox(Limits())


def test_doctor_names_the_confinement(any_mode):
    result = CliRunner().invoke(app, env={"PACGRADE_SANDBOX": any_mode})
    assert result.exit_code == 0
    assert f"Confinement: {'none' if any_mode == 'portable' else any_mode}" in result.output
