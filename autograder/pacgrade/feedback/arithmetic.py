"""A course grade's arithmetic in words, for the terminal and the review pages alike."""

from ..course.deadlines import late_words
from ..gradebook.course_grades import CourseGrade, Item, Subtotal, percent_text

_UNSCORED = {
    "excused": "Excused, so it does not count.",
    "open": "Not due yet, so it does not count yet.",
    "not released": "Not released or imported yet.",
}


def item_words(item: Item) -> str:
    words = [_UNSCORED.get(item.status, ""), item.note and f"{item.note[:1].upper() + item.note[1:]}."]
    if item.status == "missing":
        words.append("Nothing was handed in.")
    if item.days_late:
        words.append(f"{late_words(item.days_late, item.free_days)}.")
    if item.score is not None and item.penalty:
        words.append(f"It earned {item.score + item.penalty:g}, less a penalty of {item.penalty:g}.")
    if item.score is not None and item.can_hand_in:
        words.append("They can still hand in again.")
    return " ".join(filter(None, words))


def subtotal_words(subtotal: Subtotal) -> str:
    if subtotal.percent is None:
        return "Nothing counts here, so the other categories share its weight."
    return f"{subtotal.earned:g} ÷ {subtotal.possible:g} = {percent_text(subtotal.percent)}%"


def total_words(grade: CourseGrade) -> str:
    scored = [subtotal for subtotal in grade.categories.values() if subtotal.possible]
    if grade.so_far is None:
        return "Nothing counts yet."
    terms = " + ".join(f"{subtotal.weight:g} × {percent_text(subtotal.percent)}%" for subtotal in scored)
    return f"({terms}) ÷ {sum(subtotal.weight for subtotal in scored):g} = {percent_text(grade.so_far)}%"


def status_words(grade: CourseGrade) -> str:
    """Why it is not final, if it is not."""
    if grade.status == "final":
        return ""
    items = grade.assignments.items()
    if grade.status == "in progress":
        names = [name for name, item in items if item.can_hand_in or item.status in ("open", "not released")]
        return f"Not final. Still to come: {', '.join(names) or 'everything'}."
    names = [name for name, item in items if item.status in ("pending", "held")]
    return f"No course grade until staff settle {', '.join(names)}. The percent so far leaves that out."
