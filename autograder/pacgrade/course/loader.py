"""Reads a course's problem and assignment files into sources that can be frozen."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from ..errors import AuthorError, PacgradeError, did_you_mean
from ..theory.parameters import to_stored
from .assignment import AssignmentFile, Use, fixed_times
from .course_file import read_course_file
from .document import Document, Location
from .folder import Course, read_data, read_text, solution_path
from .images import MAX_TOTAL_BYTES, named_in, read_images
from .problem import Problem, Source
from .release import Edition, Release, Slot

ALONE = str(Edition("q1", 1, 0))  # the one edition of `release_of`
_KIT_NAMES = {"check.py", "handout.html", "handout.pdf", "tests"}


def load_problem(course: Course, problem_id: str) -> Problem:
    """A problem as its files stand now, checked."""
    known = course.problems()
    if problem_id not in known:
        raise PacgradeError(f"There is no problem '{problem_id}'.{did_you_mean(problem_id, known)}")
    problem = Problem(_read_source(course, problem_id, known[problem_id]))
    problem.check()
    return problem


def _read_source(course: Course, problem_id: str, path: Path, params: Mapping[str, object] = {}) -> Source:
    """`params` are an assignment's, which may name pictures."""
    solution = solution_path(problem_id, path)
    source = Source(problem_id, read_text(path), "")
    draft = Problem(source)
    if not solution.is_file():
        raise AuthorError(f"problems/{problem_id}.yaml has no solution file; write solutions/{problem_id}.py.")
    source = replace(source, solution=read_text(solution))
    files: dict[str, dict[str, str | bytes]] = {"files": {}, "hidden_files": {}}
    for key, found in files.items():
        for index, name in enumerate(getattr(draft.file, key)):
            if Path(name).name != name or name in _KIT_NAMES or not (path.parent / name).is_file():
                raise draft.document.fault(
                    (key, index), f"'{name}' must be a file beside this one, and not a kit's own."
                )
            if key == "hidden_files" and name in files["files"]:
                raise draft.document.fault((key, index), f"'{name}' is in `files` too, so every student would get it.")
            found[name] = read_data(path.parent / name)
    classes = {
        file.stem: read_text(file)
        for file in sorted((course.root / "classes").glob("*.py"))
        if re.search(rf"\b{re.escape(file.stem)}\b", source.yaml + source.solution)
    }
    source = replace(source, files=files["files"], hidden_files=files["hidden_files"], classes=classes)
    return replace(source, images=_read_images(course, path.parent, draft.document, source, params))


def _texts(data: object, at: Location = ()) -> Iterator[tuple[Location, str]]:
    if isinstance(data, str):
        yield at, data
    elif isinstance(data, dict | list):
        for key, item in data.items() if isinstance(data, dict) else enumerate(data):
            yield from _texts(item, (*at, key))


def _read_images(
    course: Course, folder: Path, document: Document, source: Source, params: Mapping[str, object]
) -> dict[str, str | bytes]:
    texts = [*_texts(document.data), *_texts(params, ("params",)), ((), source.solution)]
    images: dict[str, str | bytes] = {}
    for at, name in ((at, name) for at, text in texts for name in named_in(text)):
        try:
            images |= read_images(folder, name, re.findall(r"[^\W\d_]+", f"{source.yaml} {source.solution} {params}"))
        except AuthorError as error:
            # A file that every kit holds is linked to instead, and a parameter may be a web address.
            in_kit = name in source.files or (course.root / "student_template" / "extra" / name).is_file()
            if not in_kit and not (name == "*" and re.search("https?://|data:image/", source.yaml + source.solution)):
                fault = document.fault(at, str(error)) if at else AuthorError(f"solutions/{source.id}.py: {error}")
                raise fault from None
    if sum(map(len, images.values())) > MAX_TOTAL_BYTES:
        raise AuthorError(f"{document.path}: its pictures have over {MAX_TOTAL_BYTES:,} bytes in all. Scale them down.")
    return images


def load_assignment(course: Course, name: str) -> Release:
    """An assignment as its files stand now, checked, in the form that `release` freezes."""
    text = read_text(course.assignment_path(name))
    document = Document(f"problems/assignments/{name}.yaml", text)
    known = course.problems()
    timezone = document.data.get("timezone") or read_course_file(course.root).timezone
    zone = {"timezone": timezone} if timezone else {}
    settings = document.validate(lambda data: AssignmentFile.model_validate(data | zone))
    slots, problems = [], dict[str, Problem]()

    def use_problem(use: Use, at: Location, data: object, bonus: bool) -> Problem:
        if use.use not in known:
            raise document.fault(at, f"there is no problem '{use.use}'.{did_you_mean(use.use, known)}")
        params = data.get("params", {}) if isinstance(data, dict) else {}
        source = _read_source(course, use.use, known[use.use], params)
        original = Problem(source).file
        for key, names, allowed in (
            ("params", use.params, original.params),
            ("parts", use.parts or (), original.parts),
            ("points", use.points, original.parts),
        ):
            for unknown in sorted(set(names) - set(allowed)):
                message = f"{use.use} has no '{unknown}' among its {key.replace('points', 'parts')}."
                raise document.fault((*at, key, unknown), message + did_you_mean(unknown, allowed))
        stored = {param: to_stored(sampler) for param, sampler in params.items()}
        chosen = replace(source, params=stored, parts=use.parts, points=use.points, close_credit=settings.close_credit)
        problem = Problem(replace(chosen, bonus=bonus or use.bonus))
        problem.check()
        return problem

    for key, entry in settings.problems.items():
        at, data = ("problems", key), document.data["problems"][key]
        pool = [use_problem(use, (*at, "pool", i), data["pool"][i], entry.bonus) for i, use in enumerate(entry.pool)]
        pool = pool or [use_problem(entry, at, data, entry.bonus)]
        if len({(problem.points, problem.bonus_points) for problem in pool}) > 1:
            worth = ", ".join(
                f"{each.id} has {each.points:g}" + f" and a bonus of {each.bonus_points:g}" * bool(each.bonus_points)
                for each in pool
            )
            raise document.fault(at, f"a pool's problems need equal points, but {worth}. Set `points` on them.")
        editions = {str(Edition(key, 1, index)): problem for index, problem in enumerate(pool)}
        problems |= editions
        slots.append(Slot(key, entry.pick, list(editions), 1))
    keys = [key for slot in slots for key in slot.question_keys]
    for repeated in sorted({key for key in keys if keys.count(key) > 1}):
        raise document.fault(("problems", repeated), f"a pool's picks are also called '{repeated}'. Rename one.")
    sources = {edition: problem.source for edition, problem in problems.items()}
    release = Release(name, text, slots, sources, zone | fixed_times(document.data | zone))
    release.remember(problems)
    release.data_files()
    release.bonus_parts  # noqa: B018 - working them out is the check
    return release


def release_of(problem: Problem, whole: Release | None = None) -> Release:
    """An assignment of this one problem, as q1, for trying it out, with the settings of any given assignment."""
    alone = json.dumps({"title": problem.title, "problems": {"q1": problem.id}}, ensure_ascii=False)
    text, times = (whole.yaml, whole.times) if whole else (alone, None)
    release = Release("sample", text, [Slot("q1", 1, [ALONE], 1)], {ALONE: problem.source}, times)
    release.remember({ALONE: problem})
    return release
