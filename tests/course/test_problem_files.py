from collections import Counter
from fractions import Fraction
from statistics import fmean, pvariance

import pytest

from helpers import SUMS_SOLUTION, SUMS_YAML
from pacgrade.course.dates import parse_time, zone_named
from pacgrade.course.document import Document
from pacgrade.course.drawing import draw_question
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.course.problem import Problem, Source
from pacgrade.errors import AuthorError, PacgradeError


def drawn(params, seed="1", prompt="x", solution=""):
    yaml = f"title: T\nparams: {params}\nprompt: {prompt}\nparts: {{n: {{kind: integer}}}}"
    return draw_question(Problem(Source("t", yaml, f"def n(): return 1\n{solution}")), "q1", seed).question


def test_values_are_read_as_the_author_meant():
    data = Document("t", "v: [1e-3, 1/3, 0.1, no, 010, 0.10, '7', true, 1:30]").data["v"]
    assert data == [Fraction(1, 1000), Fraction(1, 3), Fraction(1, 10), "no", 10, Fraction(1, 10), "7", True, "1:30"]
    assert [str(value) for value in data[:3] + data[5:6]] == ["1e-3", "1/3", "0.1", "0.10"]
    assert Document("t", "v: 1 / 20").data["v"] == Fraction(1, 20)


def test_prompts_print_exact_numbers_and_compare_decimals_exactly():
    prompt = "'<< d >> << c >> << t >> << 2 * t >> <% if d == 0.05 and d >= 0.05 %>equal<% endif %>'"
    assert drawn("{d: 0.05, c: {expr: 1 - d}, t: 1/3}", prompt=prompt).statement == "0.05 0.95 1/3 2/3 equal"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("title:", "titel:", 2, "Did you mean 'title'"),
        ("a: {integer:", "a: {integr:", 4, "Did you mean 'integer'"),
        ("  b: {", "  a: {", 5, "'a' is repeated from line 4"),
        ("<< b >>", "<< bb >>", 6, "Did you mean 'b'"),
        ("<< b >>", "<< b | sigg >>", 6, "sigg"),
        ("b: {integer: [1000, 9999]}", "b: '3'", 5, "'3' would be text"),
        ("b: {integer: [1000, 9999]}", "b: 0,05", 5, "'0,05' would be text"),
        ("title: Sums", "title:\xa0Sums", 3, "Line 2 has a no-break space"),
        ("<< b >>", "{{ b }}", 6, "Write << b >>"),
        ("kind: number", "kind: numbr", 9, "Did you mean 'number'"),
        ("points: 3", "point: 3", 12, "Did you mean 'points'"),
        ("points: 3", "points: -3", 12, "greater than or equal to 0"),
        ("points: 3", "returns: numbr", 12, "Did you mean 'number'"),
        ("b: {integer: [1000, 9999]}", "b: {expr: aa + 1}", 5, "Did you mean 'a'"),
        ("b: {integer: [1000, 9999]}", "b: {expr: b + 1}", 5, "depends on itself"),
        ("b: {integer: [1000, 9999]}", "b: {data: normal, size: 3, mean: 0}", 5, "takes mean and sd"),
        ("      x: {", "      a: {", 10, "has the name of a parameter"),
        ("  share:", "  shares:", 9, "no function 'shares'. Did you mean 'share'"),
        ("title: Sums", "title: Sums: more", 2, "not valid YAML"),
        ("title: Sums", "title: Sums\nformat: 2", 3, "expected 1"),
    ],
)
def test_a_mistake_gets_file_line_and_suggestion(room, old, new, line, words):
    room.problem("sums", SUMS_YAML.replace(old, new), SUMS_SOLUTION)
    with pytest.raises(AuthorError) as refusal:
        load_problem(room.course, "sums")
    assert str(refusal.value).startswith(f"problems/sums.yaml:{line}: ")
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("def share(a, total)", "def share(a, totl)", "Did you mean 'total'"),
        ("def difference", "def share", "'share' is repeated from line 9"),
        ("credit=0.25", "credit=1.5", "credit must be"),
        ("return a / total", "return a /", "SyntaxError"),
    ],
)
def test_a_mistake_in_a_solution_gets_its_line(room, old, new, words):
    room.problem("sums", SUMS_YAML, SUMS_SOLUTION.replace(old, new))
    with pytest.raises(AuthorError, match=rf"solutions/sums.py:\d+: .*{words}"):
        load_problem(room.course, "sums")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("problems: {q_1: sums}", "no _"),
        ("problems: {q1: sumz}", "Did you mean 'sums'"),
        ("problems: {q1: {use: sums, params: {aa: 1}}}", "Did you mean 'a'"),
        ("problems: {q1: {pool: [sums, {use: sums, points: {total: 9}}]}}", "equal points"),
        ("problems: {q1: sums}\ndue: 2027-02-05 23:59", "no time zone"),
        ("problems: {q1: sums}\ntimezone: America/New_Yrok", "Did you mean 'America/New_York'"),
        ("problems: {q1: sums}\nlate: {percent_per_day: 10}", "needs `due`"),
    ],
)
def test_a_mistake_in_an_assignment_is_named(room, body, words):
    room.sums().write("problems/assignments/hw.yaml", f"title: T\n{body}")
    with pytest.raises(PacgradeError, match=rf"hw.yaml:[23]: .*{words}"):
        load_assignment(room.course, "hw")


@pytest.mark.parametrize(
    "text", ["2027-02-05 23:59", "2027-02-05", "5 Feb 2027 11:59 pm", "February 5, 2027", "2027-02-06T04:59Z"]
)
def test_date_spellings_agree(text):
    assert parse_time(text, zone_named("America/New_York")).timestamp() == 1801889940


@pytest.mark.parametrize("text", ["05/02/2027", "Feb 5", "2027-02-05 23:59 XYZ", "2027-02-05 23:59 UTC+3", "soon"])
def test_unclear_dates_are_refused(text):
    with pytest.raises(ValueError, match="2027-02-05 23:59"):
        parse_time(text, zone_named("UTC"))


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [1, 1, 1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)),
        "a: &a [*a]",
        "a: " + "[" * 60 + "]" * 60,
        "a: " + "x" * 2_000_000,
    ],
    ids=["aliases", "cycle", "nesting", "size"],
)
def test_yaml_past_a_limit_is_refused(text):
    with pytest.raises(AuthorError, match="limit"):
        Document("t", text)


def test_samplers_cover_their_ranges_and_nothing_else():
    params = "{i: {integer: [2, 8], step: 3}, d: {decimal: [0.1, 0.3], step: 0.1}, j: {integer: [i, i + 1]}}"
    draws = [drawn(params, str(seed)).params for seed in range(80)]
    assert {draw["i"] for draw in draws} == {2, 5, 8}
    assert {str(draw["d"]) for draw in draws} == {"0.1", "0.2", "0.3"}
    assert {draw["j"] - draw["i"] for draw in draws} == {0, 1}


def test_lists_and_tables():
    params = drawn(
        "{l: {list: {integer: [1, 4]}, length: 4, distinct: true, sorted: true}, s: {shuffle: l}, "
        "t: {table: {choice: [0, 1]}, rows: 4, columns: 2, distinct: true}, c: {computed: doubled}}",
        solution="def doubled(l): return [x / 2 for x in l]",
    ).params
    assert params["l"] == sorted(params["s"]) == [1, 2, 3, 4]
    assert sorted(params["t"]) == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert params["c"] == [Fraction(1, 2), 1, Fraction(3, 2), 2]


@pytest.mark.parametrize(
    ("settings", "mean", "variance"),
    [
        ("bernoulli, p: 0.3", 0.3, 0.21),
        ("categorical, weights: [1, 0, 3]", 1.5, 0.75),
        ("exponential, rate: 0.5", 2, 4),
        ("laplace, mean: 1, scale: 2", 1, 8),
        ("normal, mean: -3, sd: 2", -3, 4),
        ("poisson, rate: 4", 4, 4),
        ("uniform, low: 1, high: 7", 4, 3),
    ],
)
def test_data_has_its_distributions_moments(settings, mean, variance):
    data = [float(x) for x in drawn(f"{{x: {{data: {settings}, size: 10000}}}}").params["x"]]
    assert fmean(data) == pytest.approx(mean, abs=4 * (variance / len(data)) ** 0.5)
    assert pvariance(data) == pytest.approx(variance, rel=0.1)


def test_a_draw_does_not_depend_on_order_or_on_other_parameters():
    first = drawn("{a: {integer: [1, 1000000]}, b: {integer: [1, 1000000]}}").params
    second = drawn("{c: {integer: [1, 9]}, b: {integer: [1, 1000000]}, a: {integer: [1, 1000000]}}").params
    assert (first["a"], first["b"]) == (second["a"], second["b"])
    assert first["a"] != first["b"]


def test_an_impossible_rule_is_named(room):
    room.problem("sums", SUMS_YAML + "require: [a > b, a > 10000]", SUMS_SOLUTION)
    with pytest.raises(AuthorError, match="the rule 'a > 10000' failed"):
        draw_question(load_problem(room.course, "sums"), "q1", "1")


def test_a_draw_on_which_a_mistake_passes_is_drawn_again(room):
    room.problem("sums", SUMS_YAML.replace("b: {integer: [1000, 9999]}", "b: {choice: [0, 0, 0, 5]}"), SUMS_SOLUTION)
    problem = load_problem(room.course, "sums")
    assert Counter(draw_question(problem, "q1", str(seed)).question.params["b"] for seed in range(30)) == {5: 30}
