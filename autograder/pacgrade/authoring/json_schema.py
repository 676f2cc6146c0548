"""JSON Schemas for problem, assignment and course files, made from the models, for editors to complete and check."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..course.assignment import AssignmentFile
from ..course.course_file import CourseFile
from ..course.kind_registry import known_kinds, part_class
from ..course.problem import PART_SCHEMA, ProblemFile
from ..course.samplers import SAMPLER_SCHEMA, SAMPLERS

FILES: dict[str, type[BaseModel]] = {"problem": ProblemFile, "assignment": AssignmentFile, "course": CourseFile}


def _reference(name: str) -> dict[str, str]:
    return {"$ref": f"#/$defs/{name}"}


def _as_yaml_reads(schema: object) -> Any:
    """Links the placeholders, and allows the short forms that the loader expands."""
    if isinstance(schema, list):
        return [_as_yaml_reads(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {key: _as_yaml_reads(value) for key, value in schema.items()}
    for placeholder in (SAMPLER_SCHEMA, PART_SCHEMA):
        if schema.get("$comment") == placeholder["$comment"]:
            return _reference(schema.pop("$comment")) | schema
    if schema in (_reference("Use"), _reference("Entry")):
        return {"anyOf": [{"type": "string"}, schema]}
    if schema.get("type") in ("string", "number") and "enum" not in schema and "const" not in schema:
        # Other YAML readers take 2024 for a number, and 1/3 or 1e-3 for text.
        return schema | {"type": list(dict.fromkeys([schema["type"], "string", "number"]))}
    return schema


def json_schema(file: str) -> dict[str, Any]:
    """`file` is one of FILES."""
    parts = {kind: part_class(kind) for kind in known_kinds()} if file == "problem" else {}
    models: Sequence[type[BaseModel]] = [FILES[file], *SAMPLERS.values(), *parts.values()]
    definitions = _as_yaml_reads(models_json_schema([(model, "validation") for model in models])[1]["$defs"])
    for base in ("Part", "Sampler"):
        definitions.pop(base, None)
    constant = {"type": ["number", "string", "boolean", "array"]}
    definitions["sampler"] = {"anyOf": [constant, *(_reference(model.__name__) for model in SAMPLERS.values())]}
    for kind, model in parts.items():
        definitions[model.__name__]["properties"]["kind"] = {"const": kind}
    if parts:
        definitions["part"] = {
            "type": "object",
            "required": ["kind"],
            "properties": {"kind": {"enum": list(parts)}},
            "allOf": [
                {
                    "if": {"required": ["kind"], "properties": {"kind": {"const": kind}}},
                    "then": _reference(model.__name__),
                }
                for kind, model in parts.items()
            ],
        }
    top = definitions.pop(FILES[file].__name__)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **top, "$defs": definitions}
