import re
import shlex
import subprocess

from helpers import ROOT, Classroom, pacgrade

PAGE = (ROOT / "docs" / "first-homework.md").read_text(encoding="utf-8")


def test_the_tutorial_does_what_it_says(tmp_path):
    room, output, checked = Classroom(tmp_path / "my-course"), "", 0
    blocks = list(re.finditer(r"^```(\w+)\n(.*?)^```", PAGE, re.M | re.S))
    assert blocks[0][2] == "pacgrade init my-course\ncd my-course\n"  # done above, with a fixed secret
    for block in blocks[1:]:
        language, text = block.groups()
        if language == "text":
            assert set(text.splitlines()) <= set(output.splitlines())
            checked += 1
        elif language != "sh":
            room.write(re.findall(r"Save this as\s+`(.*?)`", PAGE[: block.start()])[-1], text)
        for line in text.splitlines() if language == "sh" else ():
            if line.startswith("pacgrade "):
                output = pacgrade(*shlex.split(line)[1:], cwd=room.root).stdout
            else:
                subprocess.run(line, shell=True, cwd=room.root, check=True)
    assert checked == 2
    assert "s2,Made-up Student 2,s2@example.edu,,graded,2," in (room.root / "grades.csv").read_text(encoding="utf-8")
