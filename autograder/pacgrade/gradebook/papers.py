"""What is stored about paper exams, besides their attempts and marks."""

from .store import Gradebook


def stored_layout(book: Gradebook, name: str) -> str | None:
    return book.value("SELECT value FROM meta WHERE key = ?", f"exam layout {name}")


def save_layout(book: Gradebook, name: str, layout: str) -> None:
    book.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", f"exam layout {name}", layout)
