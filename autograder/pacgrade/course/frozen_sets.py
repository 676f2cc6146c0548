"""The point sets on which a release tries its upper bounds."""

from collections.abc import Mapping
from typing import NamedTuple


class FrozenSets(NamedTuple):
    """By class and its parameters, packed as kinds/decks.py does it."""

    dealt: Mapping[str, str] = {}
    added: Mapping[str, str] = {}  # by staff, because they refuted an answer
