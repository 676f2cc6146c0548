"""Students' names as people type them: in any case, with or without accents, and with any apostrophe."""

import re
import unicodedata
from functools import cache

from ..gradebook.students import Student

# A shorter id or name could be a piece of the mathematics.
MIN_HIDDEN_LENGTH = 4


@cache
def _plain_character(character: str) -> str:
    if character.isascii():
        return character.lower()
    from anyascii import anyascii

    # Each ideograph is a word, since no spaces part a name from the text around it.
    gap = " " * (unicodedata.east_asian_width(character) == "W")
    return f"{gap}{anyascii(character).lower()}{gap}"


def plain(text: str) -> str:
    """For searching and sorting."""
    return re.sub("['`]", "", "".join(map(_plain_character, text)))


def without_name(text: str, person: Student) -> str:
    """Blanks the student's id, email and full name, whichever of their names comes first."""
    names = person.name.split()
    orders = [names, names[-1:] + names[:-1], names[1:] + names[:1], *([names[:1] + names[-1:]] * (len(names) > 2))]
    signs = [
        r"\W{0,3}".join(words)
        for sign in (person.email, *map(" ".join, orders), person.id)
        if len("".join(words := re.findall(r"\w+", "".join(map(_plain_character, sign))))) >= MIN_HIDDEN_LENGTH
        # An id such as 1234 must not blank the numbers in "12 + 34".
        and not sign.isdigit()
    ] + [person.id] * (person.id.isdigit() and len(person.id) >= MIN_HIDDEN_LENGTH)
    pieces, shown = list(map(_plain_character, text)), list(text)
    origins = [index for index, piece in enumerate(pieces) for _ in piece]
    for found in re.finditer(rf"(?<!\w)(?!(?<=\d\.)\d)({'|'.join(signs)})(?!\w)", "".join(pieces)) if signs else ():
        first, last = origins[found.start()], origins[found.end() - 1]
        shown[first : last + 1] = ["[hidden]", *[""] * (last - first)]
    return "".join(shown)
