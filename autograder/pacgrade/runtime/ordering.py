"""The reader for letters whose order matters."""

import re
from string import ascii_uppercase

from .answers import Invalid, Plain
from .forms import describe

_BETWEEN_LETTERS = r"""\bTHEN\b|[\s,;.()\[\]'"‘’“”>=→⇒–-]"""


def sequence(value: Plain, count: int) -> list[str]:
    """Capital letters in the order given, from a list or from text such as "C, A, F"."""
    items, allowed = value if isinstance(value, list) else [value], ascii_uppercase[:count]
    letters = list(re.sub(_BETWEEN_LETTERS, "", " ".join(map(str, items)).upper()))
    if not letters or not all(isinstance(item, str) for item in items) or not set(letters) <= set(allowed):
        raise Invalid(f"Expected a list of letters from A to {allowed[-1]}, each in quotes, but got {describe(value)}.")
    for place, letter in enumerate(letters):
        if letter in letters[:place]:
            raise Invalid(f"Step {letter} is there twice. Give each step once.")
    return letters
