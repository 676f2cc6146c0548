"""The state of an exam's scans, and putting a page right by hand."""

from flask import flash, redirect, request, url_for
from werkzeug import Response

from ...errors import PacgradeError
from ...feedback.scanned import scanned_page
from ...gradebook.live import LiveGrades
from ...gradebook.scans import holders_of, scan_by_digest, scans_of
from ...paper.scanned import claim_spare, move_scan, place_scan, survey
from ..site import field, page, refusable
from .boxes import BoxQueues
from .seen import check_seen


def scans(live: LiveGrades) -> Response:
    queues = BoxQueues(live)
    parts = {part: queue for part in live.release.part_points if (queue := queues.of(part)).students}
    return page("scans.html", live=live, survey=survey(live.book, live.release), parts=parts, prose=queues.prose)


def _whole_number(name: str) -> int:
    if not (field(name).isdecimal() and len(field(name)) < 5):
        raise PacgradeError("Give the number that is printed at the foot of the page.")
    return int(field(name))


def scanned(live: LiveGrades) -> Response:
    """One scan, or all those of the paper with a code, or of one of its pages."""
    book, release, code = live.book, live.release, request.args.get("code", "")
    if request.method == "POST":
        with refusable():
            with book.transaction():
                action, _, digest = field("form").partition(" ")
                if action == "spare":
                    claim_spare(book, release, code, field("student"))
                else:
                    scan = scan_by_digest(book, live.name, digest)
                    check_seen(str(scan.place), "this page")
                    if field("aside"):
                        move_scan(book, release, scan, scan.place._replace(set_aside=not scan.set_aside))
                    else:
                        place_scan(book, release, scan, field("paper"), _whole_number("page"), _whole_number("turns"))
            flash("Saved.")
            return redirect(url_for(".scans", name=live.name), 303)
    if code:
        found = [scan for scan in scans_of(book, live.name, code) if request.args.get("page", 0, int) in (0, scan.page)]
    else:
        found = [scan_by_digest(book, live.name, request.args.get("scan", ""))]
    pages = [scanned_page(book, live.name, scan) for scan in found]
    return page("scanned.html", live=live, pages=pages, code=code, holders=holders_of(book, live.name))
