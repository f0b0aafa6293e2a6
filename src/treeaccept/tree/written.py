"""The shape of a tree file, which has the keys of whatever checks are in use."""

from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct, structs

from treeaccept.tree.authored import Authored, Text
from treeaccept.tree.keys import Asks, Key
from treeaccept.tree.schema import Edge, Node, Tree


class Invariants(Authored):
    """What must survive the step."""


@lru_cache(maxsize=8)
def tree_model(keys: tuple[Key, ...]) -> type[Struct]:
    """What a file is converted to, and what the JSON Schema describes."""
    on_nodes, on_edges = (
        [(key.name, key.type, key.default) for key in keys if key.on == on] for on in ("node", "edge")
    )
    invariants = _extended(Invariants, *on_edges)
    node: Any = _extended(Node, *on_nodes, ("again", invariants | None, None))
    edge: Any = _extended(Edge, ("invariants", invariants, msgspec.field(default_factory=invariants)))
    waivers = ((key.name, bool, True) for key in keys if key.is_waiver)
    return _extended(Tree, *waivers, ("nodes", dict[Text, node], msgspec.NODEFAULT), ("edges", tuple[edge, ...], ()))


def _extended(base: type[Struct], *more: tuple[str, Any, Any]) -> type[Struct]:
    """The base's own fields and these, each a name, a type and a default. They replace any of the same name."""
    left_out = {"asks", *(name for name, _, _ in more)}
    own = [
        (f.name, f.type, msgspec.field(default=f.default, default_factory=f.default_factory, name=f.encode_name))  # type: ignore[call-overload]
        for f in structs.fields(base)
        if f.name not in left_out
    ]
    about = {"__doc__": base.__doc__}
    return msgspec.defstruct(base.__name__, [*own, *more], bases=(Authored,), kw_only=True, namespace=about)


def as_tree(written: Any, keys: tuple[Key, ...]) -> Tree:
    """With the checks' keys gathered under `asks`. A node that could not be converted has no role."""
    on_nodes, on_edges = ([key for key in keys if key.on == on] for on in ("node", "edge"))

    def invariants(part: Any) -> Any:
        return part and Asks(on_edges, structs.asdict(part))

    def gathered(model: Any, part: Struct | None, own_keys: list[Key], **changed: Any) -> Any:
        values = structs.asdict(part) if part else {}
        own = {name: values.get(name) for name in model.__struct_fields__}
        return model(**own | changed | {"asks": Asks(own_keys, values)})

    nodes = {
        name: gathered(Node, node, on_nodes, again=invariants(node and node.again))
        for name, node in written.nodes.items()
    }
    edges = tuple(Edge(**structs.asdict(edge) | {"invariants": invariants(edge.invariants)}) for edge in written.edges)
    waivers = [key for key in keys if key.is_waiver]
    tree: Tree = gathered(Tree, written, waivers, nodes=nodes, edges=edges, anchor_sets=written.anchor_sets or ({},))
    return tree
