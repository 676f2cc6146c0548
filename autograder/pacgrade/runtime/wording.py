"""Wording that many messages share."""


def counted(count: float, noun: str) -> str:
    """As in "1 day" and "2.5 bonus points"."""
    return f"{format(count, 'g') if isinstance(count, float) else count} {noun}{'s' * (count != 1)}"
