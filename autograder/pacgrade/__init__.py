"""Personal, exactly graded homework and exams on learning theory, MLE and MAP."""

from .mistakes import mistake

__version__ = "0.2.0"
__all__ = ["mistake"]
