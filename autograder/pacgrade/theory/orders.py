"""How far a list of steps is from a proof, where a proof says which steps each step needs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from graphlib import TopologicalSorter
from itertools import permutations
from typing import NamedTuple

from .stream import Stream

# The most that a blind guess may earn on average.
GUESSING_CREDIT = 0.05
_GUESSES = 60
_SHUFFLES = 120  # every order of five steps


class StepProof(NamedTuple):
    order: tuple[str, ...]  # one that is valid
    after: tuple[frozenset[str], ...]  # for each of those steps, all that it rests on, directly or not

    @classmethod
    def of(cls, needs: Mapping[str, Iterable[str]]) -> "StepProof":
        """Raises graphlib.CycleError."""
        after: dict[str, frozenset[str]] = {}
        for step in TopologicalSorter(needs).static_order():
            direct = frozenset(needs.get(step, ()))
            after[step] = direct.union(*(after[need] for need in direct))
        return cls(tuple(after), tuple(after.values()))

    def followed(self, steps: Sequence[str]) -> int:
        """How many steps, from the first, each follow from those before."""
        after = dict(zip(self.order, self.after))
        broken = (at for at, step in enumerate(steps) if step not in after or not after[step].issubset(steps[:at]))
        return next(broken, len(steps))

    def is_given_by(self, steps: Sequence[str]) -> bool:
        return self.followed(steps) == len(steps) == len(self.order)

    def is_one_swap_from(self, steps: Sequence[str]) -> bool:
        """Whether they are a valid order but for two neighbours."""
        at = self.followed(steps)
        return at + 1 < len(steps) and self.is_given_by([*steps[:at], steps[at + 1], steps[at], *steps[at + 2 :]])

    def distance(self, steps: Sequence[str]) -> int:
        """The fewest steps to delete and insert to reach a valid order.

        The steps that can stay are those of which no two are the wrong way round. "Is listed before, yet rests on" is a
        partial order, so by Dilworth's theorem one step must go for each edge of a largest matching in it."""
        after = dict(zip(self.order, self.after))
        used = [step for step in steps if step in after]
        too_late = {step: [need for need in used[at:] if need in after[step]] for at, step in enumerate(used)}
        matched: dict[str, str] = {}

        def augment(step: str, tried: set[str]) -> bool:
            for need in too_late[step]:
                if need not in tried:
                    tried.add(need)
                    if need not in matched or augment(matched[need], tried):
                        matched[need] = step
                        return True
            return False

        staying = len(used) - sum(augment(step, set()) for step in used)
        return len(steps) + len(self.order) - 2 * staying


def distance(proofs: Sequence[StepProof], steps: Sequence[str]) -> int:
    return min(proof.distance(steps) for proof in proofs)


@cache
def worthless_distance(proofs: tuple[StepProof, ...], offered: tuple[str, ...]) -> int:
    """The distance at which credit reaches zero: a proof's length, or less if guessing would pay at that."""
    stream, size = Stream("guesses"), min(len(proof.order) for proof in proofs)
    guesses = [stream.shuffled(offered) for _ in range(_GUESSES)]
    lengths = {1, (size + 1) // 2, size, len(offered)}
    by_length = [[distance(proofs, guess[:length]) for guess in guesses] for length in lengths]

    def pays(limit: int) -> bool:
        return any(
            sum(1 - d / limit for d in found if 0 < d < limit) > GUESSING_CREDIT * _GUESSES for found in by_length
        )

    return next((limit for limit in range(size, 2, -1) if not pays(limit)), 2)


@cache
def swap_credit(proof: StepProof) -> float:
    """For two neighbours the wrong way round, in a proof so short that a distance of 2 is worthless.

    Few lists at that distance are such swaps, so they alone are paid, and at most as at a limit of 3."""
    size, stream = len(proof.order), Stream("swaps")
    if size == 2:
        return 0  # it is backwards
    shuffles = permutations(proof.order) if size <= 5 else (stream.shuffled(proof.order) for _ in range(_SHUFFLES))
    swaps = list(map(proof.is_one_swap_from, shuffles))
    return min(1 / 3, GUESSING_CREDIT * len(swaps) / max(1, sum(swaps)))
