"""Comparing a JSON value with one that names only the keys that matter. Lists may be in any order."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from treeaccept.text.values import keeps


class Difference(NamedTuple):
    key: str  # the nearest one above the values
    wanted: Any
    actual: Any


def fits(wanted: Any, actual: Any) -> bool:
    if isinstance(wanted, dict):
        return isinstance(actual, dict) and all(fits(value, actual.get(key)) for key, value in wanted.items())
    if isinstance(wanted, list):
        return isinstance(actual, list) and len(wanted) == len(actual) and not left_over(wanted, actual, fits)[0]
    return wanted is actual or (not isinstance(actual, dict | list) and keeps(wanted, actual))


def left_over(
    wanted: Sequence[Any], actual: Sequence[Any], match: Callable[[Any, Any], bool]
) -> tuple[list[Any], list[Any]]:
    """The items of each side that have no partner when as many as possible are paired."""
    if len(wanted) == len(actual) and all(map(match, wanted, actual)):
        return [], []
    if not actual or not wanted or len(wanted) == len(actual) == 1:
        return list(wanted), list(actual)
    import networkx as nx

    graph: nx.Graph[int] = nx.Graph()
    graph.add_nodes_from(range(len(wanted)))
    others = list(enumerate(actual, len(wanted)))
    graph.add_edges_from((a, b) for a, one in enumerate(wanted) for b, other in others if match(one, other))
    paired = nx.bipartite.hopcroft_karp_matching(graph, range(len(wanted)))
    return [one for a, one in enumerate(wanted) if a not in paired], [one for b, one in others if b not in paired]


def differences(wanted: Any, actual: Any, key: str = "") -> Iterator[Difference]:
    """Each as deep down as it can be told."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        for name, value in wanted.items():
            yield from differences(value, actual.get(name), name)
    elif isinstance(wanted, list) and isinstance(actual, list):
        missing, extra = left_over(wanted, actual, fits)
        if len(missing) == len(extra) == 1:
            yield from differences(missing[0], extra[0], key)
        elif missing and extra:
            yield Difference(key, missing, extra)
        elif missing or extra:
            yield Difference(key, wanted, actual)
    elif not fits(wanted, actual):
        yield Difference(key, wanted, actual)
