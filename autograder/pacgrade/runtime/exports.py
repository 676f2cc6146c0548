"""Gives a notebook that was saved as a script its magics back. It compiles nothing, so the grader may use it too.

Colab, jupytext and VS Code turn magics into comments, and so do students who no longer want one to run.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

ALL_RAN = "\n# An export commented out the magics above."  # a script that ends with this has none in doubt
IN_DOUBT = "this notebook command is in a comment. If it should run, hand in the notebook itself; if not, delete it"

_MAY_BE_MAGIC = re.compile(r"""%(?<![\w)\]"']%)(?:%[a-zA-Z]|[a-z]{2})""")  # not n%k or "%d"
# The other patterns are left as text, since few scripts need them.
_COLAB = "# Commented out IPython magic to ensure Python compatibility."
_MARKER = r"[ \t]*# ?%%(?: |$)"
_NOT_CODE = r"#{79}|# (?:%%|\+).*(?:\[(?:markdown|md|raw)\]| (?:language|active)=)"
_COMMENTED = r"([ \t]*)#(?: |! (?=%)|!)([ \t]*(?:\w+ *= *)?(?:%%?|!)[a-zA-Z].*|(?<=!)[ \t]*%.*)"
_MATTERS = r"[ \t]|\w+ *= *%|%(?:time|prun|run|cd|env) +\S|%pylab|%%(?:timeit|writefile|file)\b"
_SETS = r"[ \t]*(?:%time +)?(\w[\w, ]*)=(?!=)"


class Export(NamedTuple):
    pieces: list[str]  # the script line for line, but cut around each cell that starts with a cell magic
    in_doubt: list[int]  # lines, counted from 0, that stay comments but may have run in a notebook


def read(script: str) -> Export:
    if not (_MAY_BE_MAGIC.search(script) or _COLAB in script or "#   jupytext:" in script):
        return Export([script], [])
    return _Reader(script).read()


class _Reader:
    def __init__(self, script: str) -> None:
        def has(line: str) -> bool:
            return re.search(f"(?m)^(?:{line})", script) is not None

        self.lines = script.split("\n")
        self.in_doubt: list[int] = []
        self.colab = _COLAB in self.lines
        jupytext = has("#   jupytext:") and not has("# +(?:format_name: hydrogen|comment_magics: false)")
        self.all_ran = jupytext or script.endswith(ALL_RAN)
        # An export that has another way to write magics has left the comments as they were.
        self.none_ran = has(r"# In\[|#! ?%|%%?[a-z]{3}|#   jupytext:")
        self.light = not (self.colab or has(_MARKER)) and (jupytext or has("# @title Set-up"))  # a format of jupytext
        self.sphinx = jupytext and has("# +format_name: sphinx")  # and another
        self.has_cells = self.light or self.colab or has(_MARKER)
        self.assigned = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^[^#\n=]*=(?! *\.\.\.)", script))))

    def read(self) -> Export:
        lines = self.lines
        starts, cuts = sorted({0, *self._starts(), len(lines)}), {0, len(lines)}
        for start, end in zip(starts, starts[1:]):
            if lines[start] == _COLAB:
                end = self._restore_colab(start, end)
            elif not (self.colab or re.match(_NOT_CODE, lines[start])):
                self._restore(start, end)
            first = next((at for at in range(start, end) if lines[at].strip()[:1] not in "#"), start)
            if self.has_cells and re.match("%%[a-zA-Z]", lines[first]):
                cuts |= {first, end}
        edges = sorted(cuts)
        return Export(["\n".join(lines[start:end]) for start, end in zip(edges, edges[1:])], self.in_doubt)

    def _starts(self) -> Iterator[int]:
        """The lines at which a cell surely starts."""
        quoted = fenced = False
        for at, line in enumerate(self.lines):
            if quoted:
                pass
            elif re.match(_MARKER, line) or (self.colab and line.startswith((_COLAB, '"""'))):
                yield at
            elif self.sphinx and line in ('""', "#" * 79):
                fenced = line == '""'
                yield from (at, at + fenced)
            elif self.light and re.match(r"# (?:\+ |[-+]$)", line):
                fenced = "+" in line
                yield at
            elif self.light and not fenced and line[:1].strip() and not self.lines[at - 1].strip():
                fenced = self.sphinx
                yield at
            if quoted or not line.lstrip().startswith("#"):
                quoted ^= line.count('"""') % 2 == 1

    def _restore(self, start: int, end: int) -> None:
        lines = self.lines
        for at, magic in self._commented(start, end):
            if self.all_ran or lines[at].lstrip().startswith("#!") or (not self.none_ran and self._supplies(magic)):
                lines[at] = magic
                while lines[at].endswith("\\") and (at := at + 1) < end:
                    lines[at] = lines[at].removeprefix("# ")
            elif self.has_cells and not self.none_ran and re.match(_MATTERS, magic):
                self.in_doubt.append(at)

    def _restore_colab(self, start: int, end: int) -> int:
        """The notice heads a cell, and nothing marks that cell's end. This gives the end, as far as it is known."""
        lines = self.lines
        comments = next((at for at in range(start, end) if not lines[at].startswith("#")), end)
        if first := next((at for at in range(start, comments) if re.match("# %%[a-zA-Z]", lines[at])), 0):
            lines[first:comments] = [re.sub("^# ?(?!@)", "", line) for line in lines[first:comments]]
            return comments
        magics = [(at, magic) for at, magic in self._commented(start, end) if lines[at].startswith("#")]
        for at, magic in magics:
            if not magic.lstrip().startswith("%"):
                continue  # Colab leaves these alone
            if self.all_ran or len(magics) == 1 or not re.match(_SETS, magic) or self._supplies(magic):
                lines[at] = magic
            else:
                self.in_doubt.append(at)
        depth = 0
        for at in range(start, end):  # it also takes a line that starts with the operator % for a magic
            if depth > 0 and re.match(r"# +%", lines[at]):
                lines[at] = lines[at][2:]
            code = lines[at].partition("#")[0]
            depth += code.count("(") - code.count(")")
        return end

    def _commented(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        for at in range(start, end):
            if found := re.match(_COMMENTED, self.lines[at]):
                yield at, found[1] + found[2]

    def _supplies(self, magic: str) -> bool:
        """Whether it sets names that nothing else does. Then it can run, whoever commented it out."""
        found = re.match(_SETS, magic)
        names = set(re.findall(r"\w+", found[1])) if found else set()
        is_new = bool(names) and self.assigned.isdisjoint(names)
        self.assigned |= names
        return is_new
