"""Writes docs/format.md from the JSON Schema and docs/catalogue.md from the bank. A test keeps both current."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from pacgrade.authoring.json_schema import json_schema
from pacgrade.course.folder import BUNDLED, Course
from pacgrade.course.kind_registry import known_kinds, part_class
from pacgrade.course.loader import load_assignment, load_problem
from pacgrade.course.samplers import SAMPLERS

DOCS = Path(__file__).resolve().parent.parent / "docs"
GENERATED = "<!-- Made by `make docs`; edit the models or the bank, not this page. -->"
TOPICS = {
    "bounds": "Bounds",
    "estimation": "Estimation",
    "proofs": "Proofs in steps",
    "vc": "VC dimension",
    "code": "Programming tasks",
}

Schema = Mapping[str, Any]


def type_of(schema: Schema) -> str:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        anchor = {"sampler": "samplers", "part": "kinds"}.get(name, name.lower())
        return f"[{name.lower()}](#{anchor})"
    if "anyOf" in schema:
        return " or ".join(dict.fromkeys(type_of(option) for option in schema["anyOf"] if option.get("type") != "null"))
    if "enum" in schema or "const" in schema:
        return ", ".join(f"`{value}`" for value in schema.get("enum") or [schema["const"]])
    kind = schema.get("type", "any value")
    kind = kind[0] if isinstance(kind, list) else kind
    if kind == "array":
        inner = schema.get("items") or (schema.get("prefixItems") or [None])[0]
        return ("pair" if "prefixItems" in schema else "list") + (f" of {type_of(inner)}" if inner else "")
    if kind == "object":
        inner = schema.get("additionalProperties")
        return "mapping" + (f" to {type_of(inner)}" if isinstance(inner, dict) else "")
    return {"string": "text", "boolean": "true or false"}.get(kind, kind)


def default_of(name: str, model: Schema) -> str:
    if name in model.get("required", ()):
        return "required"
    default = model["properties"][name].get("default")
    return "" if default is None or default == "" or isinstance(default, list | dict) else f"`{default}`".lower()


def section(heading: str, model: Schema, skip: Mapping[str, Any] = {}) -> Iterator[str]:
    yield from (heading, "", model.get("description", ""), "")
    rows = [
        f"| `{name}` | {type_of(field)} | {default_of(name, model)} | {field.get('description', '')} |"
        for name, field in model["properties"].items()
        if name not in skip
    ]
    yield from ["| Key | Type | Default | Meaning |", "|---|---|---|---|", *rows, ""] if rows else []


def format_reference() -> Iterator[str]:
    problem, assignment = json_schema("problem"), json_schema("assignment")
    course = json_schema("course")
    every = problem["$defs"] | assignment["$defs"] | course["$defs"]
    definitions = {name: model for name, model in every.items() if "title" in model}
    yield from ("# File format", "", GENERATED, "")
    yield "Unknown and repeated keys are refused. The [authoring guide](authoring.md) shows these in use.\n"
    yield from section("## Problem files", problem)
    yield from section("## Assignment files", assignment)
    yield from section("## The course file", course)
    yield "## Samplers\n"
    yield "A sampler's settings may be numbers, other samplers, or [expressions](expressions.md) as text.\n"
    for key, sampler in SAMPLERS.items():
        yield from section(f"### `{key}`", definitions.pop(sampler.__name__))
    parts = {kind: definitions.pop(part_class(kind).__name__) for kind in known_kinds()}
    shared = {name: parts["written"]["properties"][name] for name in ("points", "prompt", "few_answers")}
    yield from section("## Kinds", {"description": "Every part has a `kind`, and these keys.", "properties": shared})
    for kind, model in parts.items():
        yield from section(f"### `{kind}`", model, shared | {"kind": None})
    yield "## Other mappings\n"
    for name, model in sorted(definitions.items()):
        yield from section(f"### {name}", model)


def catalogue() -> Iterator[str]:
    bank = Course(BUNDLED)
    problems = [load_problem(bank, name) for name in sorted(bank.problems())]
    yield from ("# Catalogue", "", GENERATED, "")
    yield f"The bank has {len(problems)} problems. `pacgrade preview ID` shows one; `pacgrade new` copies it.\n"
    yield from ("## Assignments", "", "| Name | Title | Problems | Points |", "|---|---|---|---|")
    for name in sorted(bank.assignments()):
        release = load_assignment(bank, name)
        yield f"| `{name}` | {release.settings.title} | {sum(s.pick for s in release.slots)} | {release.points:g} |"
    for topic, members in groupby(problems, key=lambda problem: problem.id.partition("/")[0]):
        yield from (
            "",
            f"## {TOPICS[topic]}",
            "",
            "| Id | Title | Parts | Points | Known mistakes |",
            "|---|---|---|---|---|",
        )
        for problem in members:
            parts = ", ".join(f"`{name}` {part.kind}" for name, part in problem.parts.items())
            title = problem.title.replace("|", r"\|")
            yield f"| `{problem.id}` | {title} | {parts} | {problem.points:g} | {len(problem.solution.all_mistakes)} |"


def pages() -> dict[Path, str]:
    made = {"format.md": format_reference(), "catalogue.md": catalogue()}
    return {DOCS / name: "\n".join(lines).replace("\n\n\n\n", "\n\n").strip() + "\n" for name, lines in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
