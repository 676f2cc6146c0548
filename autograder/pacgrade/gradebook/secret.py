"""The course secret, from which every variant is drawn. The gradebook remembers which secret it belongs to."""

import hashlib
import hmac
import os
import secrets

from ..course.folder import Course
from ..errors import PacgradeError
from .store import Gradebook

FILE_NAME = "secret"


def _fingerprint(secret: bytes) -> str:
    return hashlib.sha256(b"fingerprint" + secret).hexdigest()[:16]


def create_secret(course: Course, book: Gradebook, seed: str = "") -> None:
    """A seed makes the secret repeatable, and so is only for a made-up class."""
    secret = (hashlib.sha256(seed.encode()).hexdigest() if seed else secrets.token_hex(32)).encode()
    with open(course.state / FILE_NAME, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
        file.write(secret + b"\n")
        file.flush()
        os.fsync(file.fileno())
    book.set_meta("secret", _fingerprint(secret))


def course_fingerprint(book: Gradebook) -> str:
    """Tells one course and term from another, and reveals nothing of the secret."""
    return book.meta("secret") or ""


def inputs_seed(book: Gradebook, assignment: str) -> str:
    """For a release's secret inputs. It leads back to nothing, so autograder.zip may hold it."""
    return hmac.digest(course_fingerprint(book).encode(), f"inputs of {assignment}".encode(), "sha256").hex()[:32]


def read_secret(course: Course, book: Gradebook) -> bytes:
    path = course.state / FILE_NAME
    advice = "Copy it back from a backup: a new secret would not continue this term. Grading works without it."
    if not path.is_file():
        if book.meta("packet"):
            raise PacgradeError("This is a TA's packet, which has no secret. Do this in the course's own folder.")
        raise PacgradeError(f"The course secret {path} is missing. {advice}")
    secret = path.read_bytes().strip()
    if _fingerprint(secret) != course_fingerprint(book):
        raise PacgradeError(f"{path} is not the secret that this gradebook was made with. {advice}")
    return secret
