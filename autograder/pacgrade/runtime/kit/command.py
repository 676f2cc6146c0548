"""`python check.py`."""

import argparse
import io
import os
import re
import sys
from collections.abc import Mapping, Sequence

from ..answers import Failure, Invalid
from ..checks import Outcome
from ..supervisor import WorkerFault
from .folder import Kit
from .work import AnswerFile, check_work, documents_of, find_work, header_fault, run, written_parts

HIDDEN = (
    "These checks cover the form of each answer, the stated examples and your own witnesses.\n"
    "Whether a value is right, and what your functions do on other inputs, stays hidden until grading."
)
WIDTH = 100
_GREEN, _YELLOW, _RED = 32, 33, 31


def main(folder: str) -> int:
    """The exit status: 0 if every check passes, 1 if one does not, 2 if they could not be run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = _parser().parse_intermixed_args()
    files = [name for name in options.names if "." in name]
    try:
        if len(files) > 1:
            raise Invalid("Name one file at a time.")
        kit = Kit(folder)
        work = find_work(kit, *files)
        if options.plot:
            return _plot(kit, work, options.plot, options.at)
        documents = documents_of(kit, work, kit.select([]))
        passed = _check(kit, work, [name for name in options.names if name not in files], list(documents))
        if options.pack:
            _pack(kit, work, passed, documents)
        elif documents:
            print(f"To include {', '.join(documents)}, hand in the zip from: python check.py --pack")
        elif own := [name for name in work.program.helpers if name not in kit.data]:
            print(f"{work.program.name} uses {', '.join(own)}, so hand in the zip from: python check.py --pack")
        elif passed:
            print(f"Hand in {work.program.name}, or pack it with its helper files: python check.py --pack")
    except (Invalid, WorkerFault, OSError) as problem:
        print(problem, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0 if passed else 1


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python check.py", description="Runs the public checks.", epilog=HIDDEN)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a question (q1), an answer (q1_lower) or your file")
    parser.add_argument("--pack", action="store_true", help="also write the one zip file to hand in")
    parser.add_argument("--plot", metavar="ANSWER", help="draw an answer's points and witnesses")
    parser.add_argument("--at", type=int, metavar="N", help="with --plot, the argument to call your function with")
    return parser


def _coloured(text: str, colour: int) -> str:
    understood = os.name != "nt" or "WT_SESSION" in os.environ
    return (
        f"\x1b[{colour}m{text}\x1b[0m" if sys.stdout.isatty() and understood and "NO_COLOR" not in os.environ else text
    )


def _line(outcome: Outcome, width: int) -> str:
    blank = outcome.verdict == "unanswered"
    mark, colour = ("ok", _GREEN) if outcome.passed else ("to do", _YELLOW) if blank else ("FAIL", _RED)
    message = outcome.message.removeprefix(f"{outcome.name} is not answered yet.").strip()
    # An indented line is the student's own code, which stays whole.
    lines = re.findall(rf"(?m)^ .*|\S.{{0,{max(WIDTH - width - 12, 40)}}}(?= |$)|\S+", message)
    message = ("\n" + " " * (width + 11)).join(lines)
    return f"  {_coloured(mark.ljust(5), colour)}  {outcome.name.ljust(width)}  {message}".rstrip()


def _check(kit: Kit, work: AnswerFile, names: Sequence[str], documents: Sequence[str]) -> bool:
    checks = kit.select(names)
    print(f"{kit.heading}\nChecking {work.program.name}", flush=True)
    if work.rivals:
        print(f"It was saved last, but there are answers in {', '.join(work.rivals)} too. Hand in only one file.")
    outcomes, notes = check_work(kit, work, checks)
    attached, words = written_parts(checks) if documents else (), f"A person will look at {', '.join(documents)}."
    outcomes = [
        Outcome(o.name, "passed", words) if o.name in attached and o.verdict == "unanswered" else o for o in outcomes
    ]
    width = max(len(outcome.name) for outcome in outcomes)
    print("", *(_line(outcome, width) for outcome in outcomes), "", sep="\n")
    if notes:
        print("These statements were skipped, as they will be in grading:")
        print(*("  " + note.replace("\n", "\n  ") for note in notes), "", sep="\n")
    if fault := header_fault(kit, work.program):
        print(_coloured(fault, _RED), end="\n\n")
    passed = sum(outcome.passed for outcome in outcomes)
    print(f"{passed} of {len(outcomes)} public checks pass.\n{HIDDEN}")
    return passed == len(outcomes) and not fault


def _pack(kit: Kit, work: AnswerFile, passed: bool, documents: Mapping[str, str]) -> None:
    import zipfile

    program = work.program
    if work.rivals:
        raise Invalid(f'Nothing was packed. Say which file to hand in: python check.py --pack "{program.name}"')
    own = {name: data for name, data in program.helpers.items() if name not in kit.data}
    own |= {name: kit.read(path) for name, path in documents.items()}
    name = f"{kit.assignment}-submission.zip"
    with zipfile.ZipFile(kit.path(name), "w", zipfile.ZIP_DEFLATED) as archive:
        for member, data in ({program.name: kit.read(work.path)} | own).items():
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    print(f"\nHand in {name}. It holds {', '.join([program.name, *own])}. Pack again after any change.")
    if not passed:
        print("Not every check passes. Each answer is graded by itself, so the others still earn their marks.")


def _plot(kit: Kit, work: AnswerFile, name: str, argument: int | None) -> int:
    check = kit.drawable(name)
    from ..plotting import plot_answer

    answer = run(kit, work.program, [check]).answers[check["name"]]

    def result(given: int) -> object:
        value = answer[[call["args"][0] for call in check["calls"]].index(given)]
        if isinstance(value, Failure):
            raise Invalid(value.message)
        return value

    if isinstance(answer, Failure):
        raise Invalid(answer.message)
    try:
        figure = plot_answer(check, result if "calls" in check else answer, argument)
    except ModuleNotFoundError:
        raise Invalid("Plotting needs matplotlib: python -m pip install matplotlib") from None
    figure.savefig(kit.path(f"{check['name']}.png"), dpi=120)
    print(f"Drew {check['name']} from {work.program.name} in {check['name']}.png")
    return 0
