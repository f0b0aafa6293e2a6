"""JSON Schema for every file that users write and every JSON that we write, made from the models."""

from typing import Any

import msgspec

from treeaccept.checks.registry import Checks
from treeaccept.diff.changes import Diff
from treeaccept.journeys.journey import Journey, JourneyRun, Profile
from treeaccept.journeys.pack import Binding, Export, Observation, Pack
from treeaccept.live.plan import Plan
from treeaccept.logs.mapping import READ_KEYS
from treeaccept.logs.reviews import StoredReview
from treeaccept.logs.turn import Turn
from treeaccept.mutation.result import MutantLine
from treeaccept.settings import Config
from treeaccept.tree.schema import Tree, Wordings
from treeaccept.tree.written import tree_file
from treeaccept.verdict.finding_log import FindingLine
from treeaccept.verdict.matrix import Matrix, Routing, Task

KINDS: dict[str, type] = {
    "tree": Tree,
    "wordings": Wordings,
    "config": Config,
    "turn": Turn,
    "profile": Profile,
    "journey": Journey,
    "run": JourneyRun,
    "pack": Pack,
    "observation": Observation,
    "matrix": Matrix,
    "routing": Routing,
    "task": Task,
    "finding": FindingLine,
    "mutant": MutantLine,
    "diff": Diff,
    "plan": Plan,
    "review": StoredReview,
    "binding": Binding,
    "export": Export,
}
_TYPED_AS_YAML = ("tree", "wordings", "config")
_SCALARS = ["string", "number", "boolean"]


def schema_of(kind: str, checks: Checks) -> dict[str, Any]:
    schema = msgspec.json.schema(tree_file(checks.keys).model if kind == "tree" else KINDS[kind])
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
        root["properties"]["primary_path"]["type"] = "array"  # the one list of texts for which one alone won't do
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
