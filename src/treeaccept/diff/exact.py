"""Which rises chance does not explain: one-sided exact tests, corrected for their number.

One table is Fisher's test. Several are the exact test of their sum, with each family held to its own totals.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from treeaccept.diff.pairs import FALSE_ALARMS, Table

_ROUNDING = 1 + 1e-9

Chances = NDArray[np.float64]


def beyond_chance(tests: Sequence[Sequence[Table]]) -> list[bool]:
    """A test stands if the chance that any of them would come out as extreme is small enough.

    That is Bonferroni's bound with each test's true chances, so the many rows with too few failures to raise an alarm
    take no power from the others.
    """
    observed, all_tails, all_chances = [], [], []
    for tables in tests:
        parts = [_null(one.base + one.head, one.base_samples, one.head_samples) for one in tables]
        chances = reduce(np.convolve, (chances for _, chances in parts))
        tails = np.cumsum(chances[::-1])[::-1]
        place = sum(one.head for one in tables) - sum(lowest for lowest, _ in parts)
        observed.append(tails[min(max(place, 0), len(tails) - 1)])
        all_tails.append(tails)
        all_chances.append(chances)
    tails = np.concatenate(all_tails)
    order = np.argsort(tails)
    of_any = np.cumsum(np.concatenate(all_chances)[order])
    places = np.searchsorted(tails[order], np.array(observed) * _ROUNDING, side="right") - 1
    return [bool(chance <= FALSE_ALARMS) for chance in of_any[places]]


@lru_cache(maxsize=4096)
def _null(bad: int, base_samples: int, head_samples: int) -> tuple[int, Chances]:
    """If nothing changed: the fewest of the bad samples that may be the head's, and the chances from there up."""
    mean = bad * head_samples / (base_samples + head_samples)
    reach = int(10 * sqrt(mean)) + 30  # chances further out are too small to matter
    lowest, highest = max(0, bad - base_samples, int(mean) - reach), min(bad, head_samples, int(mean) + reach)
    counts = np.arange(lowest, highest, dtype=np.float64)
    ratios = (head_samples - counts) * (bad - counts) / ((counts + 1) * (base_samples - bad + counts + 1))
    logs = np.concatenate(([0.0], np.cumsum(np.log(ratios))))
    weights = np.exp(logs - logs.max())
    return lowest, weights / weights.sum()
