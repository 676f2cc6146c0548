"""Figures, counterexamples and the student's plotting helper."""

import json
from xml.etree import ElementTree

import matplotlib
import pytest
import typst
from matplotlib.path import Path as Outline
from pydantic import ValidationError
from scipy.stats import beta

from pacgrade.course.figures import Figure
from pacgrade.course.picture import point_set, with_hypothesis
from pacgrade.errors import AuthorError
from pacgrade.render.pictures import svg
from pacgrade.runtime.answers import Invalid
from pacgrade.runtime.plotting import plot_answer
from pacgrade.theory.classes import hypothesis_class

matplotlib.use("agg")

DENSITY = {"variable": "t", "x": [0, 1], "curves": {"Prior": "t^(a - 1) * (1 - t)^(b - 1) / beta(a, b)"}}
FIGURES = [
    {"points": "[a, b, 1]"},
    {"points": "[[a, b], [a, b], [0, 1]]", "labels": "[1, 1, -1]", "names": "['p', 'q', 'r']"},
    {"points": "[[10^30, 10^30]]"},
    DENSITY,
    {"x": [0, "b"], "curves": {"Fit": "a * x"}, "points": "[[1, 2], [2, 40]]", "x_label": "x", "y_label": "y"},
    {"categories": "[0.2, 0.5]", "bars": {"Prior": "[0, 0]", "Posterior": "[a, -b]"}},
]


def picture_of(data, **params):
    return Figure.model_validate({"alt": "A figure for << a >>.", **data}).picture({"a": 2, "b": 5} | params)


@pytest.mark.parametrize("data", FIGURES)
def test_figures_are_json_and_render_in_typst(data, tmp_path):
    drawn = svg(json.loads(json.dumps(picture_of(data), allow_nan=False)))
    root = ElementTree.fromstring(drawn)
    assert (root.get("role"), root.get("aria-label")) == ("img", "A figure for 2.")
    (tmp_path / "figure.svg").write_text(drawn, encoding="utf-8")
    (tmp_path / "page.typ").write_text('#image("figure.svg")')
    assert typst.compile(tmp_path / "page.typ", ignore_system_fonts=True).startswith(b"%PDF")


def test_a_density_matches_scipy_and_has_gaps_at_its_poles():
    xs, heights = zip(*picture_of(DENSITY)["curves"][0]["values"])
    assert heights == pytest.approx(beta.pdf(xs, 2, 5))
    values = picture_of(DENSITY, a=0.5, b=0.5)["curves"][0]["values"]
    assert [index for index, pair in enumerate(values) if pair is None] == [0, len(values) - 1]


def test_a_figure_names_its_parameters():
    assert Figure.model_validate({"alt": "<< c >>", **DENSITY}).names() == {"a", "b", "c"}


def test_text_stays_text():
    hostile = '"><script>&'
    root = ElementTree.fromstring(svg(point_set([(0,)], [1], hostile, [hostile])))
    assert root.get("aria-label") == hostile
    assert hostile in [element.text for element in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    "data", [{"points": "[1]"}, {"alt": "x"}, {"alt": "x", "curves": {"f": "x"}}, {"alt": "x", "bars": {"f": "[1]"}}]
)
def test_an_incomplete_figure_is_refused(data):
    with pytest.raises(ValidationError):
        Figure.model_validate(data)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"points": "a"}, "must give a list"),
        ({"points": "[[1, 2, 3]]"}, "all numbers or all pairs"),
        ({"points": "[1, 2]", "labels": "[1]"}, "list of 2 items"),
        ({"x": [1, 0], "curves": {"f": "x"}}, "lower end"),
        ({"x": [0, 1], "curves": {"f": "ln(-1 - x)"}}, "cannot draw"),
    ],
)
def test_a_figure_that_cannot_be_drawn_is_the_authors_fault(data, words):
    with pytest.raises(AuthorError, match=words):
        picture_of(data)


@pytest.mark.parametrize(
    ("name", "params"),
    [(name, {}) for name in ("halfspaces", "homogeneous_halfspaces", "stumps", "polygons", "boxes", "squares", "discs")]
    + [("origin_discs", {"signed": True}), ("intervals", {}), ("halfspaces", {"d": 1}), ("stumps", {"d": 1})],
)
def test_the_shading_is_where_the_hypothesis_says_plus(name, params):
    hypotheses = hypothesis_class(name, **params)
    points = [point[: hypotheses.coordinates] for point in [(4, 5), (6, 3), (-2, -1)]]
    witness = hypotheses.realize(points, [1, 1, -1]).witness
    picture = with_hypothesis(point_set(points, None, "x"), hypotheses, witness, points)
    for probe in [(5, 4.01), (-2, -1.01 if hypotheses.coordinates == 2 else 0)]:
        at = probe if hypotheses.coordinates == 2 else (probe[0], 0)
        shaded = any(Outline([*polygon, polygon[0]]).contains_point(at) for polygon in picture["regions"])
        assert shaded == (probe[0] > 0)


def test_the_plotting_helper_shows_the_missing_labelling_first():
    form = {"hypotheses": {"name": "intervals", "params": {}}}
    answer = {"points": [0, 2], "witnesses": [None, (-1, 1), (-1, 3)]}
    for figure in (
        plot_answer({"name": "q", "form": form}, answer),
        plot_answer({"name": "q", "calls": [{"args": [1], "form": form}]}, lambda k: answer),
    ):
        assert [panel.get_title() for panel in figure.axes] == ["missing: (-1, +1)", "(-1, -1)", "(+1, -1)", "(+1, +1)"]
        assert [len(panel.patches) for panel in figure.axes] == [0, 0, 1, 1]
    with pytest.raises(Invalid, match="no points and witnesses"):
        plot_answer({"name": "q", "form": {"reader": "forms.number"}}, 3)
