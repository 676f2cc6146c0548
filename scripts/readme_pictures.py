"""Makes the pictures in docs/pictures/ from a made-up class with a fixed secret. It needs Chromium on the path."""

import io
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from pacgrade.course.folder import Course
from pacgrade.demo.run import made_up_roster
from pacgrade.demo.simulate import simulate
from pacgrade.feedback.page import part_feedback, part_html
from pacgrade.gradebook.attempts import result_of
from pacgrade.gradebook.grades import grade_of
from pacgrade.gradebook.new_course import init_course
from pacgrade.gradebook.releases import load_release, variants_of
from pacgrade.gradebook.store import Gradebook
from pacgrade.marking.grade import grade
from pacgrade.release.command import ReleaseOptions, release
from pacgrade.render.pages import stylesheet

PICTURES = Path(__file__).parents[1] / "docs" / "pictures"
ASSIGNMENT = """
title: Shattering and sample sizes
problems:
  q1: vc/halfspaces-plane
  q2: bounds/finite-agnostic
  q3: estimation/bernoulli-mle
  q4: estimation/beta-map
"""
STUDENTS = 24
CLAIM = "Prove that no four points are shattered by lines: for any four, return a labelling that no line gives."
# It holds that no line parts the last point from the others, which is true only when that point lies among them.
WRONG_PROOF = "\ndef q1_upper(points):\n    return [1, 1, 1, -1]\n"


def made_up_course(folder: Path) -> Course:
    course = init_course(folder, "pictures")
    (folder / "problems" / "assignments" / "hw.yaml").write_text(ASSIGNMENT, encoding="utf-8")
    (roster := folder / "roster.csv").write_text(made_up_roster(STUDENTS), encoding="utf-8")
    release(course, "hw", ReleaseOptions(roster))
    simulate(course, "hw", uploads := folder / "submissions", misbehaving=0)
    shutil.rmtree(uploads / "s001")
    (uploads / "s001").mkdir()
    key = (course.out("hw") / "staff" / "keys" / "s001" / "hw.py").read_text(encoding="utf-8")
    (uploads / "s001" / "hw.py").write_text(key + WRONG_PROOF, encoding="utf-8")
    (uploads / "s004").rename(uploads / "final version")
    grade(course, "hw", uploads)
    return course


@contextmanager
def review_of(course: Course) -> Iterator[Page]:
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    command = [sys.executable, "-m", "pacgrade", "review", "--no-browser"]
    settings = {"cwd": course.root, "env": {"PACGRADE_USER": "staff"}, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **settings) as server, sync_playwright() as driver:
        try:
            browser = driver.chromium.launch(executable_path=chromium)
            page = browser.new_page(viewport={"width": 1200, "height": 672}, device_scale_factor=1.5)
            page.goto(server.stdout.readline().split()[1])
            yield page
        finally:
            server.terminate()


def refutation(course: Course) -> str:
    """The wrong proof beside its part of the student's feedback, which shows no key."""
    with Gradebook.open(course) as book:
        frozen = load_release(book, "hw")
        judged = result_of(book, grade_of(book, frozen, "s001").attempt).parts["q1_upper"]
        task = variants_of(book, "hw", "s001")[0].questions(frozen)[0].tasks[-1]
    shown = part_feedback(task, judged)._replace(prompt=CLAIM, instructions="", answer=WRONG_PROOF.strip())
    style = stylesheet() + "main { padding: .5rem 1.5rem } details { display: none }"
    return f"<style>{style}</style><main>{part_html(shown)}</main>"


def save(screenshot: bytes, name: str) -> None:
    PICTURES.mkdir(exist_ok=True)
    picture = Image.open(io.BytesIO(screenshot)).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, review_of(course := made_up_course(Path(folder) / "course")) as page:
        save(page.screenshot(), "review.png")
        page.goto("about:blank")
        page.set_content(refutation(course))
        save(page.locator("main").screenshot(), "counterexample.png")


if __name__ == "__main__":
    main()
