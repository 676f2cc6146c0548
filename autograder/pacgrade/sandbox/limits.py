"""What a submission may use."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import PacgradeError


class SandboxError(PacgradeError):
    """The sandbox is missing or failed. It is never a verdict on the student."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 3.0  # of CPU, for each part and each top-level statement
    memory_mb: int = 512  # beyond what Python and the libraries take
    packages: Sequence[str] = ()  # importable, besides the standard library and the scientific packages
    forbidden: Sequence[str] = ()  # packages or modules, such as scipy.stats
    later_syntax: bool = False  # than that of the oldest Python that grades
