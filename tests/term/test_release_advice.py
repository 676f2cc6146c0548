"""What `release` says when it leaves students with marks that they cannot earn."""

from lms_helpers import JOSE, ZOE


def test_only_names_those_who_keep_their_kits(term):
    said = term.cli("release", "hw1", "--roster", term.write("some.csv", f"id\n{JOSE}\n"), "--only").stdout
    (line,) = (line for line in said.splitlines() if "still counts" in line)
    assert "(5)" in line and ZOE in line and JOSE not in line


def test_retiring_after_the_due_date_says_to_move_it(term):
    assert "its due date has passed, so move it" in term.cli("release", "hw1", "--reissue", "q1", "--retire").stdout
