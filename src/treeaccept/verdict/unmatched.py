"""The commonest texts that matched no wording, each with the nearest one."""

from collections import Counter
from collections.abc import Iterable
from heapq import nsmallest

from treeaccept.binding.wordings import phrase
from treeaccept.text.printable import clip
from treeaccept.tree.scenario import Scenario
from treeaccept.verdict.judgement import Unmatched
from treeaccept.verdict.masked import shown_text, spelled

SHOWN = 3


def unmatched(scenarios: Iterable[Scenario], texts: Counter[str]) -> list[Unmatched]:
    if not texts:
        return []
    from difflib import get_close_matches

    wordings = {phrase(wording.text): wording for scenario in scenarios for wording in scenario.wordings}
    found = []
    for text, turns in nsmallest(SHOWN, texts.items(), key=lambda item: (-item[1], item[0])):
        near = [wordings[key] for key in get_close_matches(phrase(text)[:120], wordings, n=1, cutoff=0.3)]
        nearest = (f'"{shown_text(one.text)}" ({spelled(one.target)}, {one.family})' for one in near)
        found.append(Unmatched(clip(shown_text(text), 80), turns, next(nearest, None)))
    return found
