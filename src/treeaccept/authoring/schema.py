"""JSON Schema for every file that users write and every JSON that we write, made from the models."""

from pkgutil import resolve_name
from typing import Any

import msgspec

from treeaccept.checks.registry import Checks
from treeaccept.logs.mapping import READ_KEYS
from treeaccept.tree.written import tree_model

# Each model is imported only when its schema is asked for.
KINDS = {
    "tree": "tree.schema:Tree",
    "wordings": "tree.schema:Wordings",
    "cases": "tree.cases:CaseFile",
    "config": "settings:Config",
    "turn": "logs.turn:Turn",
    "profile": "journeys.journey:Profile",
    "journey": "journeys.journey:Journey",
    "run": "journeys.journey:JourneyRun",
    "pack": "journeys.pack:Pack",
    "observation": "journeys.pack:Observation",
    "matrix": "verdict.matrix:Matrix",
    "routing": "verdict.matrix:Routing",
    "task": "verdict.matrix:Task",
    "finding": "verdict.finding_log:FindingLine",
    "mutant": "mutation.result:MutantLine",
    "diff": "diff.changes:Diff",
    "plan": "live.plan:Plan",
    "review": "logs.opinions:StoredReview",
    "binding": "journeys.pack:Binding",
    "export": "journeys.pack:Export",
}
_TYPED_AS_YAML = ("tree", "wordings", "cases", "config")
_SCALARS = ["string", "number", "boolean"]


def schema_of(kind: str, checks: Checks) -> dict[str, Any]:
    model = tree_model(checks.keys) if kind == "tree" else resolve_name(f"treeaccept.{KINDS[kind]}")
    schema = msgspec.json.schema(model)
    root = schema["$defs"].pop(schema.pop("$ref").rpartition("/")[2])
    root["properties"] = {key: value for key, value in root["properties"].items() if not key.startswith("$")}
    if root.get("additionalProperties") is False:
        root["properties"]["$schema"] = {"type": "string"}
    if kind == "config":
        root["properties"]["read"]["propertyNames"] = {"enum": list(READ_KEYS)}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, **schema}
    if kind in _TYPED_AS_YAML:
        _accept_any_scalar(schema)
    if kind == "tree":
        root["properties"]["primary_path"]["type"] = "array"  # a path of one node would say nothing
        root["properties"]["anchors"]["type"] = ["object", "array"]
    return schema


def _accept_any_scalar(schema: Any) -> None:
    """We keep `42` and `no` as typed, but an editor's YAML parser does not. One text may stand for a list of them."""
    if isinstance(schema, list):
        for inner in schema:
            _accept_any_scalar(inner)
    elif isinstance(schema, dict):
        if schema.get("type") == "string":
            schema["type"] = _SCALARS
        elif schema.get("items", {}).get("type") == "string":
            schema["type"] = ["array", *_SCALARS]
        _accept_any_scalar(list(schema.values()))
