"""Errors that the command line shows as a message, without a traceback."""

from collections.abc import Iterable


class PacgradeError(Exception):
    """Something staff can put right; the message names the cause."""


class AuthorError(PacgradeError):
    """A fault in a problem or its solution. Its text may quote a reference, so students never see it."""


def cause_of(error: BaseException) -> str:
    """Our own messages need no class name before them."""
    return str(error) if isinstance(error, PacgradeError) else f"{type(error).__name__}: {error}"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence, with a leading space, that offers the nearest known word or else lists them."""
    import difflib

    by_folded = {name.casefold(): name for name in known}
    nearest = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    if nearest:
        return f" Did you mean '{by_folded[nearest[0]]}'?"
    return f" Known: {', '.join(sorted(by_folded.values()))}." if 0 < len(by_folded) <= 25 else ""
