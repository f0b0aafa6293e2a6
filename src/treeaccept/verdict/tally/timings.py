"""The seconds and tokens of each node's turns. They differ from play to play, so the matrix never holds them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import accumulate
from typing import NamedTuple

from msgspec import field

from treeaccept.dialogue.observation import Observation
from treeaccept.verdict.tally.counts import Counts


class Usage(Counts):
    """How many turns had each value. Four digits of a value are kept, so that memory stays flat."""

    turns: int = 0
    seconds: Counter[float] = field(default_factory=Counter)
    tokens: Counter[float] = field(default_factory=Counter)


def count_usage(by_node: dict[str, Usage], node: str, observation: Observation) -> None:
    """Counts each turn that the user waited for, also where several are judged as one."""
    for part in observation.parts or (observation,):
        seconds, tokens = part.turn.seconds, part.turn.tokens
        if seconds is not None or tokens is not None:
            usage = by_node.get(node) or by_node.setdefault(node, Usage())
            usage.turns += 1
            for counts, value in ((usage.seconds, seconds), (usage.tokens, tokens)):
                if value is not None:
                    counts[float(f"{value:.4g}")] += 1


class Timing(NamedTuple):
    node: str
    turns: int
    median_seconds: float | None
    p95_seconds: float | None
    median_tokens: float | None
    p95_tokens: float | None


def timings_of(nodes: Iterable[str], by_node: Mapping[str, Usage]) -> list[Timing]:
    found = ((node, by_node[node]) for node in nodes if node in by_node)
    return [Timing(node, one.turns, *_median_and_p95(one.seconds), *_median_and_p95(one.tokens)) for node, one in found]


def _median_and_p95(counts: Counter[float]) -> tuple[float | None, float | None]:
    """The 95th percentile is the least value that 95% of the turns do not exceed."""
    if not counts:
        return None, None
    values, total = sorted(counts), counts.total()
    ranks = list(accumulate(counts[value] for value in values))

    def at(rank: int) -> float:
        return next(value for value, reached in zip(values, ranks, strict=True) if reached >= rank)

    return (at((total + 1) // 2) + at(total // 2 + 1)) / 2, at((95 * total + 99) // 100)
