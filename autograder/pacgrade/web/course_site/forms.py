"""Each student's questions, ready for the page."""

import time
from datetime import timedelta

from flask import Flask, get_template_attribute
from markupsafe import Markup

from ... import clock
from ...course.release import Release
from ...course.variant import Variant
from ...gradebook.grades import class_list
from ...gradebook.releases import released_names, variants_of
from ...gradebook.store import Gradebook
from ...kit.answers import Texts
from ...site.state import Site
from ..answering import question_form

AHEAD = timedelta(hours=2)


class Forms:
    """A whole class starts an exam at once, so its unanswered forms are made ahead."""

    def __init__(self, app: Flask, site: Site) -> None:
        self._app, self._site = app, site
        self._ready: dict[str, tuple[Release, dict[str, Markup]]] = {}  # by exam, then by variant

    def html(self, release: Release, variant: Variant, texts: Texts, locked: bool = False) -> Markup:
        made_for, ready = self._ready.get(release.name, (None, {}))
        if made_for is release and variant.code in ready and not (texts or locked):
            return ready[variant.code]
        with self._site.questions(release, variant) as questions:
            forms = list(map(question_form, questions))
        with self._app.app_context():
            question = get_template_attribute("answering.html", "question")
            return Markup("".join(question(form, texts, locked) for form in forms))

    def prepare(self, book: Gradebook) -> None:
        for name in released_names(book):
            release = self._site.release(book, name)
            opens, due = release.settings.opens_time, release.settings.due_time
            if not (release.settings.timed and opens and due and opens - AHEAD <= clock.now() < due):
                self._ready.pop(name, None)
            elif self._ready.get(name, (None,))[0] is not release:
                ready: dict[str, Markup] = {}
                self._ready[name] = release, ready
                for variant in (own for who in class_list(book, name) for own in variants_of(book, name, who)[:1]):
                    ready[variant.code] = self.html(release, variant, {})
                    time.sleep(0.001)  # lets a request have its turn
