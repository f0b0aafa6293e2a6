"""Wordings that nobody wrote: the written ones with typos, in capitals, or amid small talk."""

import re
from collections.abc import Callable, Iterator
from random import Random

from treeaccept.text import Doc, is_date
from treeaccept.text.json_values import labelled_values
from treeaccept.tree.scenario import Scenario
from treeaccept.tree.schema import PLACEHOLDER, PRONOUN, UI_SELECTED, Wording

_QUOTATION_OR_WORD = re.compile(r"""["“«][^"”»]*["”»]|(?<!\w)'[^']*'|\S+""")
_SHORTEST_WITH_A_TYPO = 4  # letters

Word = re.Match[str]


def varied_wordings(scenario: Scenario) -> Iterator[Wording]:
    """One in each family of `vary` for each typed wording that stands alone. Its text seeds it, so it never changes."""
    values = (value for _, value in labelled_values(list(scenario.tree.anchor_sets)) if isinstance(value, str))
    anchored = {word for value in values for word in Doc(value).words}
    for wording in scenario.wordings:
        if wording.family in (UI_SELECTED, PRONOUN) or wording.source == wording.node:
            continue
        words = _plain_words(wording.text, anchored)
        for family in dict.fromkeys(scenario.tree.vary):
            text = _VARIATIONS[family](wording.text, words, Random(f"{family} {wording.text}"))
            if text != wording.text:
                yield wording._replace(family=family, text=text)


def _plain_words(text: str, anchored: set[str]) -> list[Word]:
    """Those that can be no value: no placeholder, quotation, name, id, number, date or negation."""
    words = []
    for token in _QUOTATION_OR_WORD.finditer(text):
        word = re.compile(r"([^\W\d_]+)[.,;:!?]*").fullmatch(text, *token.span())
        if word and (word[1].islower() or (word.start() == 0 and word[1].istitle())):
            read = Doc(word[1], Doc(text).language)
            if not (read.flat in anchored or read.numerals or read.negations or read.periods or is_date(word[1])):
                words.append(word)
    return words


def _with_typo(text: str, words: list[Word], random: Random) -> str:
    long_enough = [word for word in words if len(word[1]) >= _SHORTEST_WITH_A_TYPO]
    if not long_enough:
        return text
    start, end = random.choice(long_enough).span(1)
    at = random.randrange(start + 1, end - 2)
    first, second = text[at], text[at + 1]
    slips = [first * 2 + second, second] + ([second + first] if first != second else [])
    return text[:at] + random.choice(slips) + text[at + 2 :]


def _in_capitals(text: str, words: list[Word], random: Random) -> str:
    for word in reversed(words):
        text = text[: word.start()] + word[0].upper() + text[word.end() :]
    return text


def _amid_chatter(text: str, words: list[Word], random: Random) -> str:
    """Unchanged in a language that has no pack."""
    lists = Doc(PLACEHOLDER.sub("", text)).language.lists("user")
    if "chatter_before" not in lists:
        return text
    before, after = (random.choice(lists.entries[name]) for name in ("chatter_before", "chatter_after"))
    return f"{before} {text}{'' if text[-1] in '.?!' else '.'} {after}"


_VARIATIONS: dict[str, Callable[[str, list[Word], Random], str]] = {
    "typos": _with_typo,
    "casing": _in_capitals,
    "chatter": _amid_chatter,
}
