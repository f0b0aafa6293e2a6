"""The shape of a tree file, which has the keys of whatever checks are in use."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, structs

from treeaccept.tree.authored import Authored, Text
from treeaccept.tree.keys import Asks, Key
from treeaccept.tree.schema import Edge, Node, Tree

Field = tuple[str, Any, Any]  # a name, a type and a default
_ANCHORS = dict[Text, Any]
_GATHERED = ("asks", "anchor_sets")  # written under other names


class TreeFile:
    """`model` is what a file is converted to and what the JSON Schema describes."""

    def __init__(self, keys: Sequence[Key]) -> None:
        self.node_keys = [key for key in keys if key.on == "node"]
        self.edge_keys = [key for key in keys if key.on == "edge"]
        self.waivers = [key for key in keys if key.is_waiver]
        invariants = _struct("Invariants", "What must survive the step.", _fields_of_keys(self.edge_keys))
        node = _extended(Node, [*_fields_of_keys(self.node_keys), ("again", invariants | None, None)])
        edge = _extended(Edge, [("invariants", invariants, msgspec.field(default_factory=invariants))])
        parts = [("nodes", dict[Text, node], msgspec.NODEFAULT), ("edges", tuple[edge, ...], ())]  # type: ignore[valid-type]
        anchors: Field = ("anchors", _ANCHORS | tuple[_ANCHORS, ...], msgspec.field(default_factory=dict))
        self.model = _extended(Tree, [anchors] + [(key.name, bool, True) for key in self.waivers] + parts)

    def tree(self, written: Any) -> Tree:
        """With the checks' keys gathered under `asks`. A node that could not be converted stays `None`."""
        nodes = {name: node and self._node(node) for name, node in written.nodes.items()}
        edges = tuple(self._edge(structs.asdict(edge)) for edge in written.edges)
        tree: Tree = _gathered(Tree, written, self.waivers)
        anchor_sets = (written.anchors,) if isinstance(written.anchors, dict) else written.anchors or ({},)
        return structs.replace(tree, anchor_sets=anchor_sets, nodes=nodes, edges=edges)

    def _node(self, written: Any) -> Node:
        node: Node = _gathered(Node, written, self.node_keys)
        return structs.replace(node, again=written.again and Asks(self.edge_keys, structs.asdict(written.again)))

    def _edge(self, values: dict[str, Any]) -> Edge:
        values["invariants"] = Asks(self.edge_keys, structs.asdict(values["invariants"]))
        return Edge(**values)


@lru_cache(maxsize=8)
def tree_file(keys: tuple[Key, ...]) -> TreeFile:
    return TreeFile(keys)


def _fields_of_keys(keys: Sequence[Key]) -> list[Field]:
    return [(key.name, key.type, key.default) for key in keys]


def _extended(base: type[Struct], more: list[Field]) -> type[Struct]:
    """The base's own keys and these, which replace any of the same name."""
    left_out = {*_GATHERED, *(name for name, _, _ in more)}
    own = [
        (f.name, f.type, msgspec.field(default=f.default, default_factory=f.default_factory, name=f.encode_name))  # type: ignore[call-overload]
        for f in structs.fields(base)
        if f.name not in left_out
    ]
    return _struct(base.__name__, base.__doc__, own + more)


def _struct(name: str, description: str | None, fields: list[Field]) -> type[Struct]:
    return msgspec.defstruct(name, fields, bases=(Authored,), kw_only=True, namespace={"__doc__": description})


def _gathered(shape: type[Struct], written: Struct, keys: Sequence[Key]) -> Any:
    values = structs.asdict(written)
    own = {name: values[name] for name in shape.__struct_fields__ if name not in _GATHERED}
    return shape(**own, asks=Asks(keys, values))
