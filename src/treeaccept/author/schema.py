"""JSON Schema for every file that users write and every JSON that we write, made from the models."""

from typing import Any

import msgspec

from treeaccept.model.config import Config
from treeaccept.model.diff import Diff
from treeaccept.model.journey import Journey, JourneyRun, Profile
from treeaccept.model.matrix import Matrix, Routing, Task
from treeaccept.model.pack import Binding, Export, Observation, Pack
from treeaccept.model.plan import Plan
from treeaccept.model.reviews import StoredReview
from treeaccept.model.tree import Tree, Wordings
from treeaccept.model.turn import KEYS, Turn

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
    "diff": Diff,
    "plan": Plan,
    "review": StoredReview,
    "binding": Binding,
    "export": Export,
}
_TYPED_AS_YAML = ("tree", "wordings", "config")
_SCALARS = ["string", "number", "boolean"]


def schema_of(kind: str) -> dict[str, Any]:
    schema = msgspec.json.schema(KINDS[kind])
    root = schema["$defs"].pop(schema.pop("$ref").rpartition("/")[2])
    root["properties"] = {key: value for key, value in root["properties"].items() if not key.startswith("$")}
    if root.get("additionalProperties") is False:
        root["properties"]["$schema"] = {"type": "string"}
    if kind == "config":
        root["properties"]["read"]["propertyNames"] = {"enum": [*KEYS, "messages"]}
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, **schema}
    if kind in _TYPED_AS_YAML:
        _accept_any_scalar(schema)
    if kind == "tree":
        root["properties"]["primary_path"]["type"] = "array"  # the one list of texts for which one alone won't do
    return schema


def _accept_any_scalar(schema: Any) -> None:
    """We keep `42` and `no` as typed, but an editor's YAML parser does not. One text may stand for a list of them."""
    if isinstance(schema, dict) and schema.get("type") == "string":
        schema["type"] = _SCALARS
    elif isinstance(schema, dict) and schema.get("items", {}).get("type") == "string":
        schema["type"] = ["array", *_SCALARS]
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        _accept_any_scalar(inner)
