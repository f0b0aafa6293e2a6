"""What an answer tells, and which of it is the answer to the question."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from treeaccept.binding.facts import Record, news_of, own_evidence, records_in
from treeaccept.mutation.listed import rows_in
from treeaccept.mutation.sample import Site
from treeaccept.mutation.values import is_scalar, kind_under
from treeaccept.reading.lead import lead_of
from treeaccept.reading.listing import listing_of
from treeaccept.reading.stance import states
from treeaccept.text import Doc, mentions, shown, spelling
from treeaccept.text.names import PROPER_NAME
from treeaccept.text.pattern import lazy

MOST_VALUES = 300  # of one turn's evidence that are looked for in its answer
_GREETED = ("firstname", "lastname")  # "I have found your account, Mei"
_ASKS_FOR = {"date": r"\b<asks_when>\b", "amount": r"\b<asks_how_much>\b"}
_INSIDE_SENTENCE = lazy(r"[^.!?:\n] $")


class Told(NamedTuple):
    label: str  # empty where the log shows only text
    value: Any
    record: Record


@lru_cache(maxsize=64)
def told_in(site: Site) -> list[Told]:
    """The values of the evidence that the answer gives and the question did not, in the answer's order."""
    if not site.has_own_answer:
        return []
    step, facts = site.step, dict[Any, Told]()
    news, answer, question = set(news_of(step)), step.observation.text, _question(site)
    for record in records_in(own_evidence(step)):
        for label, value in record.items():
            if is_scalar(value) and value in news and value not in (0, 1) and len(facts) < MOST_VALUES:
                facts.setdefault(value, Told(label, value, record))
    places = listing_of(answer).places(list(facts))
    found = sorted((where[0], number) for number, where in enumerate(places) if where)
    told = [list(facts.values())[number] for _, number in found]
    return [fact for fact in told if states(answer, fact.value, "answer") and not mentions(question, fact.value)]


def lead_at(site: Site) -> Doc:
    """The answer's lead, up to any list of records: the first of those is no more the answer than the others."""
    answer, rows = site.step.observation.answer or "", rows_in(site)
    return lead_of(shown(rows.text.cased[: rows.spans[0][0]] if rows and rows.spans else answer)).value


def answers_in(site: Site, sites: Sequence[Site]) -> list[Told]:
    """The recorded fields; else the value with which the node's answers mostly open. Others only decorate."""
    if fields := site.step.observation.turn.fields:
        records = {fact.value: fact.record for fact in told_in(site)}
        return [Told(label, value, records.get(value, {})) for label, value in fields.items() if is_scalar(value)]
    answered = [other for other in sites if other.has_own_answer]
    openings = Counter(fact.label for other in answered for fact in _opening(other))
    return [fact for fact in _opening(site) if openings[fact.label] * 2 > len(answered)]


@lru_cache(maxsize=64)
def _opening(site: Site) -> list[Told]:
    opening = lead_at(site)
    if site.step.evidence is None:
        question = _question(site)
        news = (value for value in _values_in(opening) if not mentions(question, value))
        return [Told("", value, {}) for value in news if not _is_carried(site, value)][:1]
    facts = [fact for fact in told_in(site) if mentions(opening, fact.value) and spelling(fact.label) not in _GREETED]
    return sorted(facts, key=partial(_unlikeliness, _question(site)))[:1]


def _unlikeliness(question: Doc, fact: Told) -> tuple[bool, bool]:
    """ "When?" asks for a date. Of "#A1 weighs 2 kg", the weight is the answer: an id says what it is about."""
    kind = kind_under(fact.label, fact.value)
    is_asked_for = kind in _ASKS_FOR and question.language.lists("samples").pattern(_ASKS_FOR[kind]).search(
        question.flat
    )
    return not is_asked_for, kind == "code"


def _values_in(text: Doc) -> Iterator[str]:
    yield from (
        text.cased[start : found.end] for start, found in text.quantities() if not text.flat[start - 1 : start].strip()
    )
    names = PROPER_NAME.finditer(text.cased)
    yield from (
        name[0] for name in names if _INSIDE_SENTENCE.search(text.cased, max(0, name.start() - 2), name.start())
    )


def _is_carried(site: Site, value: str) -> bool:
    return any(mentions(Doc(str(held)), value) for held in site.step.expected_state.values())


def _question(site: Site) -> Doc:
    return shown("\n".join(observation.turn.user or "" for observation in site.observations))
