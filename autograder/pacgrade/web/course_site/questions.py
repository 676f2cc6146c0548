"""A student's questions as the inside of a form."""

import time
from collections.abc import Mapping
from datetime import timedelta

from flask import Flask, render_template
from markupsafe import Markup

from ... import clock
from ...course.release import Release
from ...course.variant import Variant
from ...gradebook.grades import class_list
from ...gradebook.releases import released_names, variants_of
from ...gradebook.store import Gradebook
from ...render.question import question_view
from ...site.state import Site

AHEAD = timedelta(hours=2)


class Questions:
    """A whole class starts an exam at once, so its unanswered pages are made ahead."""

    def __init__(self, app: Flask, site: Site) -> None:
        self._app, self._site = app, site
        self._blank: dict[str, tuple[Release, dict[str, Markup]]] = {}  # by exam, then by variant

    def html(self, release: Release, variant: Variant, answers: Mapping[str, str], editable: bool = True) -> Markup:
        made_for, blank = self._blank.get(release.name, (None, {}))
        if made_for is release and editable and not answers and variant.code in blank:
            return blank[variant.code]
        with self._site.author_code:
            questions = [question_view(question) for question in variant.questions(release)]
            return Markup(
                render_template("site/questions.html", questions=questions, answers=answers, editable=editable)
            )

    def prepare(self, book: Gradebook) -> None:
        for name in released_names(book):
            release = self._site.release(book, name)
            opens, due = release.settings.opens_time, release.settings.due_time
            if not (release.settings.timed and opens and due and opens - AHEAD <= clock.now() < due):
                self._blank.pop(name, None)
            elif self._blank.get(name, (None,))[0] is not release:
                self._blank[name] = release, (blank := {})
                for variant in (own for who in class_list(book, name) for own in variants_of(book, name, who)[:1]):
                    with self._app.test_request_context(base_url=self._site.address):
                        blank[variant.code] = self.html(release, variant, {})
                    time.sleep(0.001)  # lets a request have the lock
