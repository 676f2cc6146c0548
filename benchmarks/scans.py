"""Prints, fills in, spoils, shuffles and scans a made-up class's exams, and checks every page and box.

No real scanner is used, and the students' habits are assumed. Of the choices, 1% are corrected in their box, 0.5% are
amended outside it and 2% are left empty. Of the other boxes, 6% are empty, and one in six of those has its answer
outside. Half of them have working below, as do a tenth of the covers, and nobody works between a choice's lines. A
third of the class writes in pencil, and a quarter of the pages are photos.
"""

import argparse
import os
import random
import shutil
import sqlite3
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pypdfium2 as pdfium
from harness import Table, pacgrade, timed
from workload import made_up_roster

from pacgrade.course.folder import Course
from pacgrade.files import write_tree
from pacgrade.gradebook import scans
from pacgrade.gradebook.new_course import init_course
from pacgrade.gradebook.releases import issued_codes
from pacgrade.gradebook.store import Gradebook
from pacgrade.paper.judging import UNREAD
from pacgrade.paper.stored import all_answers, papers_with_code

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from made_up_scans import AMENDMENTS, STYLES, Sheet, as_jpeg, spoiled, write_pdf  # noqa: E402

PAGES_IN_A_FILE = 100
USUAL = (
    "pages matched",
    "choices read",
    "answers for a person",
    "empty boxes read (clean)",
    "empty boxes for a person (ink outside)",
)
PEER = "auto-multiple-choice"
PEER_EXAM = r"""
\documentclass[letterpaper]{article}
\usepackage[box]{automultiplechoice}
\begin{document}
\onecopy{COPIES}{
\begin{question}{even}Which is even?
\begin{choices}\correctchoice{2}\wrongchoice{3}\wrongchoice{5}\wrongchoice{7}\end{choices}
\end{question}
\clearpage}
\end{document}
"""


class Truth(NamedTuple):
    student: str
    code: str
    page: int
    choices: dict[str, str]  # the letter that was meant, or -
    empty: dict[str, bool]  # for each other box, whether it has no answer, inside or out
    changed: dict[str, str]  # the choices that were corrected or amended, and which
    worked: bool  # whether anything was written outside the boxes


def _add_working(sheet: Sheet) -> None:
    tops = [box.band[0] if box.band else box.y - 6 for box in sheet.boxes.values()]
    for box, bottom in zip(sheet.boxes.values(), [*tops[1:], 260]):
        if not box.squares and sheet.rng.random() < 0.5:
            sheet.work(box.y + box.height, bottom)
    if not sheet.boxes and sheet.rng.random() < 0.1:
        sheet.work(195, 260)


def _filled(sheet: Sheet, habit: random.Random) -> tuple[dict[str, str], dict[str, bool], dict[str, str]]:
    rng, style, pencil = sheet.rng, habit.choice(STYLES), habit.random() < 1 / 3
    sheet.shade = habit.uniform(90, 150) if pencil else habit.uniform(15, 80)
    sheet.width = habit.uniform(0.4, 0.7) if pencil else habit.uniform(0.3, 0.6)
    choices, empty, changed = {}, {}, {}
    for part, box in sheet.boxes.items():
        luck = rng.random()
        if not box.squares:
            empty[part] = luck < 0.05
            if luck > 0.06:
                sheet.answer(part)
            elif luck > 0.05:
                sheet.write(box.x + 5, box.y + box.height + 3.5, 15)
            continue
        meant, first = (chr(ord("A") + at) for at in rng.permutation(len(box.squares))[:2])
        choices[part] = "-" if luck < 0.02 else meant
        changed |= {part: "corrected" if luck > 0.99 else "amended"} if luck > 0.985 else {}
        if 0.985 < luck <= 0.99:
            how = rng.choice(AMENDMENTS)
            sheet.mark(part, first, style)
            sheet.amend(part, first if how in ("strike", "slash") else meant, how)
            continue
        if luck > 0.99 and pencil:
            sheet.mark(part, first, style, shade=rng.uniform(205, 240))  # rubbed out
        elif luck > 0.99:
            sheet.mark(part, first, style)
            sheet.mark(part, first, "strike")
        if luck > 0.99 and not pencil and rng.random() < 0.5:
            sheet.write(box.x + 41, box.y + 11, 3)  # the right letter, instead of a mark
        elif luck >= 0.02:
            sheet.mark(part, meant, style)
    _add_working(sheet)
    return choices, empty, changed


def _write_file(course: Path, path: Path, pages: list[tuple[str, str, int]], seed: int) -> list[Truth]:
    cv2.setNumThreads(1)
    truths, jpegs = [], []
    with Gradebook.open(Course(course)) as book:
        pdf = pdfium.PdfDocument(course / "out/exam/staff/papers.pdf")
        for student, code, page in pages:
            rng = np.random.default_rng([seed, page, *code.encode()])
            sheet = Sheet(pdf, scans.printed_paper(book, "exam", code), page, rng, rng.choice([150, 150, 150, 200]))
            filled = _filled(sheet, random.Random(f"{seed} {code}"))
            truths.append(Truth(student, code, page, *filled, sheet.has_ink_outside))
            phone = rng.random() < 0.25
            turns = rng.integers(4) if phone else 2 * rng.integers(2)
            jpegs.append(as_jpeg(spoiled(sheet.grey, rng, phone, rng.random() < 0.05, turns), rng.uniform(40, 85)))
    write_pdf(path, jpegs)
    return truths


def simulate(course: Path, exams: int, seed: int) -> dict[tuple[str, int], Truth]:
    """Writes the scans into `course`/scans, and gives the truth about each page of each file."""
    init_course(course, str(seed))
    (course / "roster.csv").write_text(made_up_roster(exams))
    pacgrade(course, "exam", "exam", "--roster", "roster.csv")
    with Gradebook.open(Course(course)) as book:
        holders, counts = issued_codes(book, "exam"), scans.page_counts(book, "exam")
    pages = [
        (holders[code], code, at + 1) for (code, _), count in counts.items() for at in range(count) if holders[code]
    ]
    random.Random(seed).shuffle(pages)
    (course / "scans").mkdir()
    # A fork would wait without end for the threads that OpenCV may have started here.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        files = {
            f"{at:05}.pdf": pool.submit(
                _write_file, course, course / f"scans/{at:05}.pdf", pages[at : at + PAGES_IN_A_FILE], seed
            )
            for at in range(0, len(pages), PAGES_IN_A_FILE)
        }
        return {(file, at): truth for file, made in files.items() for at, truth in enumerate(made.result(), 1)}


def tally(course: Path, truths: dict[tuple[str, int], Truth]) -> Counter[str]:
    counts: Counter[str] = Counter()
    with Gradebook.open(Course(course)) as book:
        stored = {(scan.file, scan.file_page): scan for scan in scans.all_scans(book, "exam")}
        papers = (paper for code in scans.scanned_codes(book, "exam") for paper in papers_with_code(book, "exam", code))
        answers = {cells.code: cells.cells for cells in (all_answers(book, paper) for paper in papers)}
    worked = {(truth.code, truth.page) for truth in truths.values() if truth.worked}
    for where, truth in truths.items():
        scan = stored.get(where)
        place = (scan.code, scan.page) if scan else ("", 0)
        read = {part: text for part, text in answers.get(truth.code, {}).items() if not text.startswith(UNREAD)}
        outcomes = {"": "pages matched" if place == (truth.code, truth.page) else "PAGES MISPLACED"}
        if not place[0]:
            outcomes[""] = "pages unread"
        elif not scan.straight:
            outcomes["straight"] = "pages matched but not straightened"
        for part, meant in truth.choices.items():
            waits = f"choices for a person ({truth.changed.get(part, 'clean')})"
            outcomes[part] = {meant: "choices read", None: waits}.get(read.get(part), "CHOICES MISREAD")
        for part, empty in truth.empty.items():
            if empty:
                # Each problem of this exam has one page.
                cause = "ink outside" if worked & {(truth.code, 1), (truth.code, truth.page)} else "clean"
                outcomes[part] = f"empty boxes {'read' if part in read else 'for a person'} ({cause})"
            else:
                outcomes[part] = "ANSWERS TAKEN FOR EMPTY" if part in read else "answers for a person"
        counts.update(outcomes.values())
        for part, outcome in outcomes.items():
            if outcome not in USUAL:
                print(*where, part, outcome, scan and scan.doubts.get(part, ""), file=sys.stderr)
    return counts


def peer_seconds(folder: Path, pages: int, seed: int) -> float:
    """Auto Multiple Choice's time to find and measure the boxes on its own sheets, scanned at 150 dpi on all cores.

    Its sheets are filled in by nobody and come as JPEG files, so it has no PDF to split and nothing to judge."""
    write_tree(folder, {"exam.tex": PEER_EXAM.replace("COPIES", str(pages))})
    for name in ("data", "cr/corrections/jpg", "cr/zooms", "scans"):
        (folder / name).mkdir(parents=True)
    outputs = ("--out-sujet", "sheets.pdf", "--out-corrige", "keys.pdf", "--out-calage", "places.xy")
    timed(
        [
            PEER,
            "prepare",
            "--mode",
            "s",
            "--with",
            "pdflatex",
            "--prefix",
            "./",
            *outputs,
            "--data",
            "data",
            "exam.tex",
        ],
        folder,
    )
    timed([PEER, "meptex", "--src", "places.xy", "--data", "data"], folder)
    rng = np.random.default_rng(seed)
    for at, page in enumerate(pdfium.PdfDocument(folder / "sheets.pdf")):
        grey = page.render(150 / 72, grayscale=True).to_numpy().squeeze()
        (folder / f"scans/{at}.jpg").write_bytes(as_jpeg(spoiled(grey, rng)))
    options = ("--projet", "./", "--data", "data", "--cr", "cr", "--n-procs", os.cpu_count(), "--tol-marque", 0.2)
    seconds = timed([PEER, "analyse", *options, *sorted((folder / "scans").iterdir())], folder).seconds
    with closing(sqlite3.connect(folder / "data/capture.sqlite")) as db:
        if (read := db.execute("SELECT count(*) FROM capture_page").fetchone()[0]) < 0.9 * pages:
            raise SystemExit(f"{PEER} read only {read} of its {pages} sheets.")
    return seconds


def rows(table: Table, course: Path, exams: int, seed: int, peer_pages: int = 96) -> Counter[str]:
    """Adds the time of the whole command to the table. The peer's is its rate on `peer_pages`, if it is installed."""
    truths = simulate(course, exams, seed)
    timing = pacgrade(course, "scan", "exam", "scans")
    label = f"`scan`, {len(truths):,} pages ({len(truths) / timing.seconds:.0f} a second, {timing.megabytes:.0f} MB)"
    table.add(label, timing.seconds, within=len(truths) / 20)
    if peer_pages and shutil.which(PEER):
        theirs = peer_seconds(course / "peer", peer_pages, seed) * len(truths) / peer_pages
        table.add("The same", timing.seconds, f"`{PEER} analyse`", theirs, times=2)
    counts = tally(course, truths)
    if any(outcome.isupper() for outcome in counts):
        raise SystemExit(f"Scans were misread: {dict(counts)}")
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--exams", type=int, default=400)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--keep", type=Path, help="A new folder in which to leave the course and its scans.")
    parser.add_argument("--peer-pages", type=int, default=96, help=f"For {PEER}; 0 leaves it out.")
    options, table = parser.parse_args(), Table()
    with tempfile.TemporaryDirectory() as scratch:
        course = (options.keep or Path(scratch, "course")).resolve()
        counts = rows(table, course, options.exams, options.seed, options.peer_pages)
    print(f"Seed {options.seed}\n\n{table.markdown()}\n")
    print(*(f"{count:6} {outcome}" for outcome, count in sorted(counts.items())), sep="\n")


if __name__ == "__main__":
    main()
