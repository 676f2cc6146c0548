"""What a student's function returns: readers for it, and the comparison that the judge and the kit's checks share."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from . import forms
from .answers import Invalid, Plain
from .precision import Precision


class Comparison(NamedTuple):
    """How one result is compared with its key. In JSON it is a list."""

    precision: Precision
    unordered: bool = False  # the outermost list may come in any order
    mixed: bool = False  # it may hold dicts, and two whole numbers must be equal

    def accepts(self, given: Any, key: Any) -> bool:
        if not (self.unordered and isinstance(key, list) and isinstance(given, list)):
            return self._in_order(given, key)
        if len(given) != len(key):
            return False
        try:
            given, key = sorted(given), sorted(key)
        except TypeError:
            given, key = sorted(given, key=repr), sorted(key, key=repr)
        return self._paired(given, key)

    def _in_order(self, given: Any, key: Any) -> bool:
        if not self.mixed:
            return self.precision.accepts(given, key)
        if isinstance(key, dict):
            same_names = isinstance(given, dict) and given.keys() == key.keys()
            return same_names and all(self._in_order(given[name], key[name]) for name in key)
        if isinstance(key, list):
            return isinstance(given, list) and len(given) == len(key) and all(map(self._in_order, given, key))
        return given == key if type(given) is type(key) is int else self.precision.accepts(given, key)

    def _paired(self, given: list[Any], key: list[Any]) -> bool:
        """Whether each entry can have a partner of its own. Sorting finds most, but near-ties may sort either way."""
        partner = {index: index for index, pair in enumerate(zip(given, key)) if self._in_order(*pair)}

        def place(entry: int, tried: set[int]) -> bool:
            for index in sorted(range(len(key)), key=partner.__contains__):
                if index not in tried and self._in_order(given[entry], key[index]):
                    tried.add(index)
                    if index not in partner or (len(tried) < 200 and place(partner[index], tried)):
                        partner[index] = entry
                        return True
            return False

        return all(place(entry, set()) for entry in [index for index in range(len(key)) if index not in partner])


def from_json(listed: Sequence[Sequence[Any]]) -> list[Comparison]:
    return [Comparison(Precision(*precision), *options) for precision, *options in listed]


def first_wrong(given: Any, key: Any, comparisons: Sequence[Comparison]) -> int | None:
    """Which result differs from its key, if any. With more than one comparison, both are lists of results."""
    if len(comparisons) == 1:
        return None if comparisons[0].accepts(given, key) else 0
    return next((index for index, each in enumerate(comparisons) if not each.accepts(given[index], key[index])), None)


def anything(value: Plain) -> Plain:
    """Any plain value without NaN, which would slip through a checker's comparisons."""
    if value != value:
        raise Invalid("The result holds nan, which is not a number.")
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            anything(item)
    return value


def several(value: Plain, each: Sequence[tuple[str, Mapping[str, Any]]]) -> list[Any]:
    """Results with a name and a form each, from a tuple in that order or a dict with those names."""
    names = [name for name, _ in each]
    if isinstance(value, dict) and set(value) == set(names):
        value = [value[name] for name in names]
    if not isinstance(value, list) or len(value) != len(each):
        raise Invalid(f"Expected the {len(each)} results ({', '.join(names)}), but got {forms.describe(value)}.")
    results = []
    for (name, form), result in zip(each, value):
        try:
            results.append(forms.read(form, result))
        except Invalid as problem:
            raise Invalid(f"The result {name} has the wrong form. {problem}") from None
    return results
