import re
from xml.etree import ElementTree

import pytest

from pacgrade.course.drawing import draw_question
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.loader import load_problem
from pacgrade.kit.handout import question_html
from pacgrade.render import markup


@pytest.mark.parametrize(
    ("tex", "typed"),
    [
        (r"2|\mathcal H|e^{-2M\epsilon^2} \le \delta", "2|H|e^(-2M epsilon^2) <= delta"),
        (r"\frac{1}{\epsilon}(a + b)", "(1/epsilon)(a + b)"),
        (r"\frac{a + b}{2n}", "(a + b)/(2n)"),
        (r"x / \frac{a}{b}", "x/(a/b)"),
        (r"\left(\frac{a}{b}\right)^d", "(a/b)^d"),
        (r"\frac{\frac{a}{b}}{c}", "(a/b)/c"),
        (r"2\frac{1}{3}", "2(1/3)"),
        (r"e^{x + 1} 2^{10}", "e^(x + 1) 2^10"),
        (r"\sqrt{\ln 2}", "sqrt(ln 2)"),
        (r"\lceil \log_2 n \rceil", "ceil(log_2 n)"),
        (r"\sum_{i=0}^d \binom{n}{i}", "sum_(i = 0)^d (n choose i)"),
        (r"\hat\theta \in \{-1, +1\}", "theta_hat in {-1, +1}"),
        (r"1{,}000 \times 10^{-3}", "1,000 x 10^(-3)"),
        (r"\begin{pmatrix} 1 & -2 \\ 3 & 4 \end{pmatrix}", "(1, -2; 3, 4)"),
        (r"\begin{cases} 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}", "{1 if x > 0; 0 otherwise}"),
        (r"\begin{cases} a & b \\ c & \end{cases}", "{a b; c}"),
        (r"\operatorname*{arg\,min}_x f \text{ if $x>0$ holds}", "arg min_x f if x > 0 holds"),
        (r"\argmax_\theta x \, \mathrm{d}x", "arg max_theta x d x"),
        (r"\arg\max_x \binom{n}{k}^2", "arg max_x(n choose k)^2"),
        (r"\begin{pmatrix} 1 & 2 \end{pmatrix}^T", "(1, 2)^T"),
        (r"\begin{aligned} a &= b \\ &= c \end{aligned}", "a = b; = c"),
        (r"\begin{eqnarray*} a & = & b \\ & = & c \label{eq:c} \end{eqnarray*}", "a = b; = c"),
        (r"\begin{gather} a \\ \ensuremath{b} \end{gather}", "a; b"),
        (r"\operatornamewithlimits{arg\, max}_x f", "arg max_x f"),
    ],
)
def test_formulas_read_as_they_would_be_typed(tex, typed):
    assert markup.plain(f"$${tex}$$").strip() == typed


def test_plain_text_keeps_lists_tables_and_code():
    text = "Some **bold**\ntext.\n\n3. one\n4. two\n\n| a | bb |\n|---|---|\n| 100 | 2 |\n\n```\nif x:\n    y\n```"
    lines = ["Some bold text.", "", "3. one", "4. two", "", "  a    bb", "  ---  --", "  100  2", ""]
    assert markup.plain(text).split("\n") == [*lines, "    if x:", "        y"]


def test_wrapping_loses_nothing():
    text = " ".join(f"word{number}" for number in range(200)) + " " + "x" * 150
    lines = markup.plain(text).split("\n")
    assert " ".join(lines) == text and max(map(len, lines[:-1])) <= markup.WIDTH


@pytest.mark.parametrize(
    "text", ["<script>x</script>", r"$\text{<script>x</script>}$", "[a](javascript:x)", r"$\href{javascript:x}{a}$"]
)
def test_text_stays_text(text):
    assert not re.search("<script|href=", markup.html(text))


def test_a_page_fetches_no_image():
    assert "<img" not in markup.html("![a](https://example.edu/a.png)")


def test_styled_letters_are_in_the_characters():
    assert re.sub("<.*?>|\n", "", markup.html(r"$\mathcal H \mathbb R \mathcal D$")) == "ℋℝ𝒟"


@pytest.mark.parametrize(
    "shape", [r"$\frac {}$ and $x^{}$", "{}. item", r"$a = {}$, `f({})`", r"$\frac{{{}}}{{7}}$", "&#{}; and 739150000"]
)
def test_sharing_a_rendering_between_students_changes_nothing(shape):
    for number in ("1", "12", "65", "0.25", "1200"):
        text = shape.format(number, number)
        assert markup.html(text) == markup._html(text)


@pytest.mark.parametrize("text", [r"$\fraq{1}{2}$", r"$\frac{1}{2$", r"$x^$", r"$\left( x$", r"so \epsilon$ is"])
def test_a_broken_formula_is_reported(text):
    assert markup.math_faults(text)
    assert markup.html(text)


def test_every_problem_in_the_bank_renders():
    bank = Course(BUNDLED)
    for name in bank.problems():
        question = draw_question(load_problem(bank, name), "q1", "seed").question
        asked = [text for t in question.tasks for text in (t.render(t.part.prompt), t.part.instructions(t))]
        for text in (question.statement, *asked, *(task.worked_solution for task in question.tasks)):
            assert not markup.math_faults(text), name
            assert markup.html(text) == markup._html(text), name
        assert all(markup.plain(text).isascii() for text in (question.statement, *asked)), name
        page = ElementTree.fromstring(question_html(question).replace("<wbr>", ""))
        assert "$" not in "".join(page.itertext()), name


@pytest.mark.parametrize(
    "cell, shown",
    [("$P(A|B)$", "$P(A|B)$"), (r"$P(A\|B)$", "$P(A|B)$"), ("$|S| + |T|$", "$|S| + |T|$"), ("`a|b`", "`a|b`")]
    + [(r"$\|w\|$", r"$\|w\|$"), (r"\(|x|\)", "$|x|$")],
)
def test_a_bar_in_a_formula_does_not_split_a_cell(cell, shown):
    text = f"| {cell} | b |\n|---|--:|\n| {cell} | 0.25 |"
    inside = markup.html(shown).strip().removeprefix("<p>").removesuffix("</p>")
    assert re.findall(r"<t[hd](?: [^>]*)?>(?:<span role.*?</span>)?(.*?)</t[hd]>", markup.html(text)) == [
        inside,
        "b",
        inside,
        "0.25",
    ]
    assert markup.math_faults(text) == []


def test_a_displayed_formula_in_a_cell_costs_plain_text_no_column():
    assert markup.plain("| a | b |\n|-|-|\n| $$P(A|B)$$ | 0.25 |").split("\n")[-1] == "  P(A|B)  0.25"


def test_prices_stay_in_their_cells_and_a_lost_cell_is_a_fault():
    assert markup.html("| a | b |\n|-|-|\n| $5 | $6 |").count("<td>$") == 2
    assert "more cells" in markup.math_faults("| a | b |\n|-|-|\n| 1 | 2 | 3 |")[0]


@pytest.mark.parametrize("name", ["equation", "align*", "eqnarray*", "gather", "multline"])
def test_a_display_environment_needs_no_dollars(name):
    formula = f"\\begin{{{name}}}\nx^2 = \\theta\n\\end{{{name}}}"
    text = f"So\n{formula}\nholds."
    assert markup.math_faults(text) == []
    assert markup.html(text) == markup.html(f"So\n$${formula}$$\nholds.")
    assert "<math" not in markup.html(f"```\n{formula}\n```")


def test_latexs_other_brackets_make_formulas():
    assert markup.html(r"Take \( x^2 \) and \[y = \frac12\]") == markup.html(r"Take $x^2$ and $$y = \frac12$$")
    assert markup.without_tags(r"\(x^2\)") == "$x^2$"
    for text in (r"See \[1\] and a_b \[2\]", r"`\(x\)`", r"$$a \\[2pt] b \\(c)$$"):
        assert markup.without_tags(text) == text


@pytest.mark.parametrize(
    ("inside", "stretches"), [("1 - x^2", False), (r"\frac a b", True), (r"\sum_i x_i", True), (r"\binom n k", True)]
)
def test_only_brackets_around_something_tall_stretch_and_none_is_parted_from_its_function(inside, stretches):
    drawn = markup.html(rf"$\ln\left({inside}\right)$")
    assert ('stretchy="true"' in drawn) == stretches
    assert "mspace" not in drawn


def test_a_blank_cell_is_no_header_and_every_header_has_a_scope():
    page = markup.html("| | a | b |  |\n|---|---|--:|:-:|\n| c | 1 | 2 | 3 |")
    head = ElementTree.fromstring(page).find("thead/tr")
    assert [(cell.tag, cell.get("scope")) for cell in head] == [
        ("td", None),
        ("th", "col"),
        ("th", "col"),
        ("td", None),
    ]


def test_a_header_that_is_only_a_formula_is_also_spelt_out():
    page = markup.html("| $\\phi < 12$ | **$x_1$** | of $n$ |\n|---|---|---|\n| 1 | 2 | 3 |")
    assert re.findall('aria-label="(.*?)"', page) == ["phi &lt; 12", "x_1"] and page.count("<math>") == 3
