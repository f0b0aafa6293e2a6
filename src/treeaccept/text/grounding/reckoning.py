"""Whether a number can be worked out from the values at hand.

Given enough values, some sum of them equals any number. So ways of reckoning are tried from the likeliest on, and only
while they would seldom hit a wrong number by chance: an amount in cents may be reckoned from many values, and a round
one only from a few.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, combinations
from math import comb
from typing import NamedTuple

from .claims import FEW
from .sources import Sources
from .values import Values, latest

_CHANCE = 0.05  # how often all the ways together may hit by chance; half of that, if the answer names no result
_HANDFUL = 4  # of so few values, sums, differences and products always count
_SMALL_MULTIPLES = (2, 3, 4, 5)
_RECENT = 12
_CONVERSIONS = {
    "kg": (0.001, 0.45359), "g": (1000, 0.001, 28.3495), "mg": (1000,), "lb": (2.20462,), "tonne": (0.001,),
    "km": (0.001, 1.60934), "mile": (0.621371, 0.000621371), "m": (1000, 0.01, 0.3048), "ft": (3.28084,),
    "cm": (100, 0.1, 2.54), "l": (0.001,), "ml": (1000,), "mwh": (0.001,),
    "mb": (1000, 1024, 1e-3, 2**-10, 1e-6, 2**-20), "gb": (1e-3, 2**-10, 1e-9, 2**-30), "tb": (1e-3, 2**-10, 2**-40),
}  # fmt: skip
_MOST_SUMS = 20_000  # that one way may try


class Target(NamedTuple):
    """A stated number, which stands for any value from `low` to `high`."""

    value: float
    low: float
    high: float
    step: float  # how far it is to the next number that is as round
    is_called_a_result: bool  # "the total", "a difference of"

    def is_among(self, candidates: Iterable[float]) -> bool:
        low, high = self.low, self.high
        return any(low <= candidate <= high for candidate in candidates)


class AtHand(NamedTuple):
    """What the assistant has itself stated, as far as it has a source."""

    before: list[float]  # the answer's amounts before this one, the nearest first
    after: list[float]  # and after it
    counts: list[float]  # the numbers of things that it or the question names
    earlier: list[float]  # the amounts of earlier answers, the latest first
    is_money: bool  # the number that is sought has a currency


class _Way(NamedTuple):
    """So many values of a pool, each added or taken away, and then multiplied by one of the factors."""

    pool: Sequence[float]
    terms: int
    factors: Sequence[float] = (1,)
    less: float = 0  # the way gives how far one value is from this


def follows_from_answer(target: Target, hand: AtHand) -> bool:
    """Whether the figures beside it give it: as their total, their difference, or a price times a quantity."""
    return target.is_among(_from_neighbours(hand))


def _from_neighbours(hand: AtHand) -> Iterator[float]:
    for side in (hand.before, hand.after):
        yield from accumulate(side[:8])
        for columns in (1, 2, 3):  # of a table
            yield from (sum(side[first::columns]) for first in range(columns))
        yield from (abs(2 * side[last] - sum(side[: last + 1])) for last in range(1, min(len(side), 4)))
    near = hand.before[:2] + hand.after[:2]
    if hand.before and hand.after:
        yield from (hand.before[0] + hand.after[0], abs(hand.before[0] - hand.after[0]))
    yield from (value * count for value in near for count in hand.counts)


def follows_from_sources(target: Target, hand: AtHand, sources: Sources) -> bool:
    """Whether totals, sums, differences, multiples or percentages give it."""
    if (target.is_called_a_result or target.step > 2) and target.is_among(sources.totals().sums[-6:]):
        return True
    allowed = _CHANCE if target.is_called_a_result else _CHANCE / 2
    for way in _ways(hand, sources, target.is_called_a_result):
        size = len(set(way.pool))
        if size >= way.terms and way.factors and comb(size, way.terms) * 2**way.terms * len(way.factors) <= _MOST_SUMS:
            is_hit, chance = _try(target, way)
            if chance <= allowed:
                if is_hit:
                    return True
                allowed -= chance
    plainest = _plainest_ways(sources.values(), list(filter(None, hand.counts)), target.is_called_a_result)
    return any(_try(target, way)[0] for way in plainest)


def _plainest_ways(values: Values, counts: Sequence[float], is_a_result: bool) -> list[_Way]:
    """These count whatever their chance, where there is only a handful of figures or the answer names a result."""
    figures = [figure for figure in latest(values.figures, 50) if figure not in values.rates]
    if len(figures) <= _HANDFUL:
        products = [_Way(figures[at + 1 :], 1, [figure]) for at, figure in enumerate(figures)]
        multiples = _Way(figures, 1, _SMALL_MULTIPLES if is_a_result else counts)
        return [_Way(figures, 2), multiples, _Way(figures, 1, _parts(values)), *products]
    return [_Way(figures[:2], 2), _Way(figures[:3], 1, _parts(values))] if is_a_result else []


def _parts(values: Values) -> list[float]:
    """For each recent percentage: that part of a value, the value with it and without it, and the value before it."""
    shares = [percent / 100 for percent in latest(values.percents, 4)]
    return [part for share in shares for part in (share, 1 + share, abs(1 - share), 1 / (1 + share)) if part]


def _ways(hand: AtHand, sources: Sources, is_a_result: bool) -> Iterator[_Way]:
    values, totals = sources.values(), sources.totals()
    stated = hand.before[:20] + hand.after[:20]
    figures, sums, earlier = latest(values.figures, 5 * _RECENT), totals.sums[-200:], hand.earlier
    if hand.is_money:  # a count is not added to a price
        figures, sums, earlier = ([one for one in pool if one > FEW or one % 1] for pool in (figures, sums, earlier))
    few = stated + sums[-4:] + figures[: _RECENT // 2]
    recent = stated + earlier
    many = recent + sums[-_RECENT:] + figures
    counts = sorted({*hand.counts, *(count for count in totals.counts[-6:] if 1 < count <= FEW)})
    multiples = sorted({*counts, *_SMALL_MULTIPLES}) if is_a_result else counts
    parts = _parts(values)
    nearest = hand.before[:1] or hand.after[:1]

    yield _Way(stated, 2)
    if nearest:  # what is left of a balance or of an earlier total
        yield _Way(latest(values.funds, 8) if is_a_result else earlier[:3], 1, less=nearest[0])
        yield _Way(earlier[:6], 1, less=nearest[0])
    yield _Way(sums[-_RECENT:], 1)
    if is_a_result:  # of records that were fetched one by one
        funds = latest(values.funds, _RECENT)
        yield _Way([total for first in range(len(funds)) for total in accumulate(funds[first : first + 8])], 1)
    yield _Way(latest(values.rates, 6), 1, multiples)
    yield _Way(sums, 1)
    for pool in (stated, few):
        yield from (_Way(pool, 1, multiples), _Way(pool, 1, parts), _Way(pool, 1, [1 / count for count in counts]))
    if is_a_result:
        for pool in (stated, few, recent, many):
            yield from (_Way(pool, 2), _Way(pool, 1, multiples), _Way(pool, 1, parts), _Way(pool, 2, counts))
        yield from (_Way(stated, 3), _Way(stated, 4), _Way(few, 2, parts), _Way(few, 3))


def _try(target: Target, way: _Way) -> tuple[bool, float]:
    """Whether this way gives the target, and the share of the numbers around the target that it gives too."""
    values = sorted({abs(value - way.less) for value in way.pool})
    signed = [-value for value in reversed(values)] + values
    firsts, seconds, repeats = [0.0], values, 1  # each first is added to each second; a sum turns up `repeats` times
    if way.terms == 2:
        firsts, seconds, repeats = signed, signed, 2
    elif way.terms > 2:
        seconds = sorted(a + b for a, b in combinations(signed, 2) if a + b)
        firsts, repeats = (signed, 3) if way.terms == 3 else (seconds, 6)
    reach = max(target.value / 2, 20 * target.step)
    hits = around = 0
    for factor in way.factors:
        low, high = target.low / factor, target.high / factor
        far_low, far_high = (target.value - reach) / factor, (target.value + reach) / factor
        for first in firsts:
            if found := bisect_right(seconds, far_high - first) - bisect_left(seconds, far_low - first):
                around += found
                hits += bisect_right(seconds, high - first) - bisect_left(seconds, low - first)
    return hits > 0, (around - hits) / repeats * target.step / (2 * reach)


def is_converted(target: Target, measure: str, values: Values) -> bool:
    """Whether a recent figure gives it in this unit of measure, when taken to be in another."""
    figures = latest(values.figures, _RECENT)
    if measure == "°":
        signed = [sign * figure for figure in figures for sign in (1, -1)]
        return target.is_among(abs(degrees) for one in signed for degrees in (one * 1.8 + 32, (one - 32) / 1.8))
    return target.is_among(figure * factor for figure in figures for factor in _CONVERSIONS.get(measure, ()))


def is_a_ratio(target: Target, values: Values) -> bool:
    """Whether one recent figure is so many times another."""
    return target.is_among(large / small for small, large in combinations(sorted(latest(values.figures, _RECENT)), 2))


def is_a_share(target: Target, hand: AtHand, sources: Sources) -> bool:
    """Whether a percentage is one value's share of another, or the change between them."""
    totals, stated = sources.totals(), {*hand.before[:4], *hand.after[:4]}
    figures = latest(sources.values().figures, _RECENT)
    shares = [100 * part / whole for whole in totals.sums[-2:] for part in {*stated, *figures} if part < whole]
    shares += [100 * part / whole for part, whole in combinations(sorted(set(totals.counts[-4:])), 2)]
    for pool in (stated, {*stated, *figures[:4]}, {*stated, *figures, *totals.sums[-2:]}):
        if len(pool) <= _HANDFUL or len(pool) ** 2 * target.step / 100 <= 4 * _CHANCE:
            ratios = [100 * part / whole for part in pool for whole in pool if part != whole and whole]
            shares += ratios + [abs(ratio - 100) for ratio in ratios]
    return target.is_among(shares)
