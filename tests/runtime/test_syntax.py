import pytest

from pacgrade.runtime.syntax import compiled

NAMES = {"d": {"k": 1.5, "}": "é"}, "xs": ["a", "b"], "w": 6}
# Each value is Python 3.13's.
F_STRINGS = {
    'f"{d["k"]}"': "1.5",
    'f"{d["k"]:>{w}.{len("ab")}f}|{{x}}"': "  1.50|{x}",
    'f"{d["}"]!a} {d["k"] != 2}"': "'\\xe9' True",
    'f"{"\\n".join(xs)}\\t"': "a\nb\t",
    'f"{d["}"] = } {d["k"]=:.2f}"': 'd["}"] = \'é\' d["k"]=1.50',
    'f"{f"{f"{w}"}"}"': "6",
    '("{a}"  # one\n f"{d["k"]}" \'z\').upper()': "{A}1.5Z",
    'rf"\\d{xs[0] + "c"}\\{w}"': "\\dac\\6",
    'f"\\N{BULLET}{d["k"], w}"': "•(1.5, 6)",
    'f"{w +  # more\n len("a")}"': "7",
    'f"{[x for x in "ab"][1:]}{(lambda: "c")()}"': "['b']c",
    '0 if"" else f"{d["k"]}"': "1.5",
}


@pytest.mark.parametrize("text", F_STRINGS)
def test_the_f_strings_of_python_3_12_work_on_every_python(text):
    code, rewritten = compiled(f"got = {text}", "a.py")
    exec(code, names := dict(NAMES))
    assert names["got"] == F_STRINGS[text] and rewritten.count("\n") == text.count("\n")


@pytest.mark.parametrize("text", ['f"{"', 'f"{}"', 'f"{w"', 'f"{w w}"', 'f"a', 'f"{w}}"', 'f"{w!x}"', 'f"{w!}"'])
def test_a_broken_f_string_stays_a_syntax_error(text):
    with pytest.raises(SyntaxError):
        compiled(text, "a.py")


@pytest.mark.parametrize("text", ["type X = int", "class A[T]: pass", "try: pass\nexcept* OSError: pass"])
def test_other_later_syntax_is_refused_on_every_python(text):
    with pytest.raises(SyntaxError, match="later Python than 3.10"):
        compiled(text, "a.py")


@pytest.mark.parametrize(
    "text", ["type = 1", "x[(*a, 1)]", "f(a, *b)", "try: pass\nexcept (A, B): pass", "'type X = 1'"]
)
def test_what_only_looks_like_it_is_not(text):
    assert compiled(text, "a.py")[1] == text
