"""Small pieces of English that many messages share."""


def plural(count: float, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: float, noun: str) -> str:
    """As in "1 day" and "2.5 bonus points"."""
    return f"{count if isinstance(count, int) else format(count, 'g')} {plural(count, noun)}"
