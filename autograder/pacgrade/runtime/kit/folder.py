"""A kit on a student's disk."""

import json
import os
import zlib
from collections.abc import Sequence

from ..answers import Invalid
from ..checks import Check
from ..header import Header
from ..programs import without_kit

CHECKS = "tests/support/checks.json"
ISSUED = "tests/support/issued.json"  # fingerprints of the untouched script and notebook
RUNTIME = "tests/support/runtime.zip"


def fingerprint(cells: Sequence[str]) -> int:
    """Running and saving a notebook leaves this as it was."""
    return zlib.crc32("".join(without_kit(cell).strip() for cell in cells).encode("utf-8", "replace"))


def passed_text(check: Check) -> str:
    return check.get("passed", "It has the right form.")


def is_drawable(check: Check) -> bool:
    """Whether the answer is a certificate whose points lie on a line or in the plane."""
    specs = [call["form"]["hypotheses"] for call in check.get("calls", [check]) if "hypotheses" in call["form"]]
    if not specs:
        return False
    # By way of `plotting`, which a kit without certificates leaves out along with all that it imports.
    from ..plotting import from_spec

    return any(from_spec(spec).drawable for spec in specs)


class Kit:
    def __init__(self, folder: str) -> None:
        self.folder = os.path.abspath(folder)
        described = json.loads(self.read(CHECKS))
        self.header = Header(*described["header"])
        self.assignment, _, self.variant = self.header
        self.heading = f"{described['title']}: {described['student']}, variant {self.variant}"
        self.seconds: float = described["seconds"]
        self.memory_mb: int = described["memory_mb"]
        self.forbidden: list[str] = described["forbidden"]
        self.packages: list[str] = described["packages"]
        self.data: list[str] = described["data"]
        self.questions: dict[str, list[Check]] = described["questions"]
        self.checks = {check["name"]: check for checks in self.questions.values() for check in checks}

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def read(self, name: str) -> bytes:
        try:
            with open(self.path(name), "rb") as file:
                return file.read()
        except OSError as error:
            raise Invalid(f"Cannot read {name}: {error.strerror}.") from None

    def select(self, names: Sequence[str]) -> list[Check]:
        """The checks of these questions and answers; of all, if there are none."""
        for name in names:
            if name not in self.questions and name not in self.checks:
                raise Invalid(f"There is no question or answer {name}. The questions are {', '.join(self.questions)}.")
        return [
            check
            for key, checks in self.questions.items()
            for check in checks
            if not names or key in names or check["name"] in names
        ]

    def drawable(self, name: str) -> Check:
        """The check of an answer, or of a question's first, that can be plotted."""
        for check in self.select([name]):
            if is_drawable(check):
                return check
        others = ", ".join(other for other, check in self.checks.items() if is_drawable(check))
        raise Invalid(f"{name} has no points and witnesses to draw.{f' These have: {others}.' if others else ''}")
