"""The fewest paths from the root that take each edge often enough: a minimum flow with lower bounds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import networkx as nx

Pair = tuple[str, str]
Pool = tuple[str, tuple[str, ...]]  # a node, and the parents that may share some visits to it
_END = ("end",)


def least_flow(
    root: str, visits: int, edges: Mapping[Pair, int], pools: Mapping[Pool, int]
) -> tuple[int, Counter[Pair], dict[Pool, Counter[str]]]:
    """How many paths there are, how often they take each edge, and how each pool's visits fall to its parents."""
    graph: nx.DiGraph[Any] = nx.DiGraph()
    balance: Counter[Any] = Counter()

    def arc(source: Any, target: Any, at_least: int = 0, cost: int = 1) -> None:
        graph.add_edge(source, target, weight=cost)
        balance.update({source: at_least})
        balance.subtract({target: at_least})

    for (source, target), count in edges.items():
        arc(source, target, count)
    for pool, count in pools.items():
        arc(pool, pool[0], count, cost=0)
        for parent in pool[1]:
            arc(parent, pool)
    for node in dict.fromkeys((root, *(target for _, target in edges))):
        arc(node, _END, cost=0)
    arc(_END, root, visits, cost=10**9)  # one more conversation costs more than any number of turns
    nx.set_node_attributes(graph, dict(balance), "demand")
    _, flow = nx.network_simplex(graph)

    taken = Counter({edge: count + flow[edge[0]][edge[1]] for edge, count in edges.items()})
    shares = {pool: Counter({parent: flow[parent][pool] for parent in pool[1]}) for pool in pools}
    for (node, _), share in shares.items():
        taken.update({(parent, node): count for parent, count in share.items()})
    return visits + flow[_END][root], taken, shares


def paths_of(root: str, count: int, taken: Counter[Pair], order: Sequence[Pair]) -> list[list[str]]:
    """The flow as paths. Each follows the earliest edge in `order` that is still to be taken."""
    onward: dict[str, list[str]] = defaultdict(list)
    for source, target in reversed(order):
        onward[source] += [target] * taken[source, target]
    paths = [[root] for _ in range(count)]
    for path in paths:
        while onward[path[-1]]:
            path.append(onward[path[-1]].pop())
    return paths
