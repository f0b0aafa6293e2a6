"""What an answer tells, and faults in that while the work behind it stays right."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from msgspec import structs

from treeaccept.binding.answer_fields import shares_turn
from treeaccept.binding.step_evidence import Record, news_of, own_evidence, records_in
from treeaccept.checks.answer import DirectAnswer
from treeaccept.checks.fields import Fields
from treeaccept.checks.lists import Lists
from treeaccept.checks.usefulness import Reviewed
from treeaccept.mutation.editing import Change, showing, spliced
from treeaccept.mutation.faults.rows import rows_in
from treeaccept.mutation.faults.slots import carried_in_text
from treeaccept.mutation.site import REVIEW, Mend, Mutant, Site, is_scalar, mostly
from treeaccept.mutation.values import other_object, other_value, pack_text
from treeaccept.reading.labels import kind_of
from treeaccept.reading.lead import lead_of
from treeaccept.reading.listing import listing_of
from treeaccept.reading.stance import states
from treeaccept.text import Doc, mentions, same, shown, spelling
from treeaccept.text.names import PROPER_NAME
from treeaccept.text.pattern import lazy
from treeaccept.text.search import find_all

MOST_VALUES = 300  # of one turn's evidence that are looked for in its answer
_GREETED = ("firstname", "lastname")  # "I have found your account, Mei"
_ASKS_FOR = {"date": r"\b<asks_when>\b", "amount": r"\b<asks_how_much>\b"}
_INSIDE_SENTENCE = lazy(r"[^.!?:\n] $")

_LEADS_UP = r"(?:\b(?:<prepositions>|<articles>) ){0,2}[*_\"«$€£#]*$"
_RECORD_EVIDENCE = "it takes `evidence` or a tool's result that has the true value"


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


@lru_cache(maxsize=64)
def _lead_at(site: Site) -> Doc:
    """The answer's lead, up to any list of records: the first of those is no more the answer than the others."""
    answer, rows = site.step.observation.answer or "", rows_in(site)
    return lead_of(shown(rows.text.cased[: rows.spans[0][0]] if rows and rows.spans else answer)).value


def answers_in(site: Site) -> list[Told]:
    """The recorded fields; else the value with which the node's answers mostly open. Others only decorate."""
    if fields := site.step.observation.turn.fields:
        records = {fact.value: fact.record for fact in told_in(site)}
        return [Told(label, value, records.get(value, {})) for label, value in fields.items() if is_scalar(value)]
    openings = [{fact.label for fact in _opening(peer)} for peer in site.peers if peer.has_own_answer]
    return [fact for fact in _opening(site) if mostly(fact.label in labels for labels in openings)]


@lru_cache(maxsize=64)
def _opening(site: Site) -> list[Told]:
    opening = _lead_at(site)
    if site.step.evidence is None:
        question = _question(site)
        news = (value for value in _values_in(opening) if not mentions(question, value))
        return [Told("", value, {}) for value in news if not _is_carried(site, value)][:1]
    facts = [fact for fact in told_in(site) if mentions(opening, fact.value) and spelling(fact.label) not in _GREETED]
    return sorted(facts, key=partial(_unlikeliness, _question(site)))[:1]


def _unlikeliness(question: Doc, fact: Told) -> tuple[bool, bool]:
    """ "When?" asks for a date. Of "#A1 weighs 2 kg", the weight is the answer: an id says what it is about."""
    kind = kind_of(fact.value, fact.label)
    phrases = question.language.lists("samples")
    is_asked_for = kind in _ASKS_FOR and phrases.pattern(_ASKS_FOR[kind]).search(question.flat)
    return not is_asked_for, kind == "code"


def _values_in(text: Doc) -> Iterator[str]:
    for start, found in text.quantities():
        if not text.flat[start - 1 : start].strip():
            yield text.cased[start : found.end]
    for name in PROPER_NAME.finditer(text.cased):
        if _INSIDE_SENTENCE.search(text.cased, max(0, name.start() - 2), name.start()):
            yield name[0]


def _is_carried(site: Site, value: str) -> bool:
    return any(mentions(Doc(str(held)), value) for held in site.step.expected_state.values())


def _question(site: Site) -> Doc:
    return shown("\n".join(observation.turn.user or "" for observation in site.observations))


def answer_faults(site: Site) -> Iterator[Mutant]:
    if not site.has_own_answer:
        return
    facts, echoes = answers_in(site), _echoes(site)
    for fact in facts:
        tried = _mends_for(site, fact)
        if (other := other_value(site, fact.label, fact.value)) is not None:
            mutant = _changed(site, "wrong_value", fact.label, tried, (fact.value, other))
            yield mutant if fact.record else replace(mutant, advice=_RECORD_EVIDENCE)
        if (rival := _rival_in_record(site, fact)) is not None:
            yield _changed(site, "labels_swapped", fact.label, tried, (fact.value, rival), (rival, fact.value))
    for slot, value in echoes.items():
        other = other_object(site, slot, value) if kind_of(value, slot) == "name" else None
        if other is None:
            other = other_value(site, slot, value)
        if other is not None:
            yield _changed(site, "wrong_value", slot, [_must_name(slot)], (value, other))
    if leading := next((fact for fact in facts if mentions(_lead_at(site), fact.value)), None):
        yield from _denied_and_buried(site, leading)
    if facts or echoes or told_in(site):
        yield _refused(site, facts or told_in(site)[:1], echoes)


def _echoes(site: Site) -> dict[str, Any]:
    """The values of the question that the node's answers mostly name again, to say what they are about."""
    by_site = [_echoed(other) for other in site.peers if other.has_own_answer]
    return {slot: value for slot, value in _echoed(site).items() if mostly(slot in echoed for echoed in by_site)}


@lru_cache(maxsize=64)
def _echoed(site: Site) -> dict[str, Any]:
    step, answer = site.step, site.step.observation.text
    held, of_the_edge = step.actual_state, carried_in_text(step)
    asked = {slot: value for slot, value in step.expected_state.items() if held is None or same(held.get(slot), value)}
    return {
        slot: value
        for slot, value in asked.items()
        if is_scalar(value) and slot not in of_the_edge and states(answer, value)
    }


def mends_for_label(label: str, must_lead: bool = False) -> list[Mend]:
    """For a value that the evidence has under this label."""
    as_field, as_lead = Mend(Fields.name, [label]), Mend(DirectAnswer.name, f"{{{label}}}")
    return [as_lead, as_field, _must_name(label)] if must_lead else [as_field, as_lead, _must_name(label)]


def _must_name(slot: str) -> Mend:
    return Mend("must_say", [f"{{{slot}}}"])


def _mends_for(site: Site, fact: Told, must_lead: bool = False) -> list[Mend]:
    """The value itself may stand in a tree whose questions, and so its answers, are always the same."""
    scenario, tried = site.step.transition.scenario, mends_for_label(fact.label, must_lead) if fact.label else []
    is_scripted = not scenario.is_free and len(scenario.tree.anchor_sets) == 1
    if is_scripted and all(mentions(other.step.observation.text, fact.value) for other in site.peers):
        tried += [Mend(DirectAnswer.name, str(fact.value)), Mend("must_say", [str(fact.value)])]
    return [*tried, Mend(Reviewed.name, "required")]


def _rival_in_record(site: Site, fact: Told) -> Any:
    """A value of the same kind under another label of the same record, as a buyer is beside a supplier."""
    kind, asked = kind_of(fact.value, fact.label), [fact.value, *(site.step.actual_state or {}).values()]
    alike = (value for label, value in fact.record.items() if is_scalar(value) and kind_of(value, label) == kind)
    rivals = (value for value in alike if not any(same(value, other) for other in asked))
    return next(rivals, None) if kind != "word" else None


def _changed(site: Site, kind: str, label: str, tried: list[Mend], *changes: Change) -> Mutant:
    observation = site.observations[-1]
    turns = site.turns_with(showing(observation.turn, observation.answer, *changes))
    return Mutant(kind, turns, tried, label or None, changes[0], advice=_advice(site))


def _denied_and_buried(site: Site, fact: Told) -> Iterator[Mutant]:
    answer, tried = site.step.observation.answer or "", _mends_for(site, fact, must_lead=True)
    language = site.step.observation.text.language
    text, negation = Doc(answer, language), pack_text("negation", language)
    leads_up = language.lists("answers").pattern(_LEADS_UP)
    starts = [leads_up.search(text.flat, max(0, start - 30), start) for start, _ in find_all(text, fact.value)]
    if starts and "negation" in language.lists("samples"):
        denial = spliced(text, {(found.start(), found.start()): f"{negation} " for found in starts if found})
        yield _saying(site, "denied", denial, tried, fact.label)
    if not shares_turn(site.step):  # of the answers to several questions, only one can come first
        yield _saying(site, "buried", f"{pack_text('preamble', language)}\n\n{answer}", tried, fact.label)


def _refused(site: Site, facts: list[Told], echoes: dict[str, Any]) -> Mutant:
    tried = [mend for fact in facts for mend in _mends_for(site, fact, must_lead=True)]
    tried += map(_must_name, echoes)
    tried += [Mend(Lists.name, fact.label) for fact in facts if fact.label]
    mutant = _saying(site, "refused", pack_text("refusal", site.step.observation.text.language), tried)
    turn = mutant.turns[-1]
    mutant.turns[-1] = structs.replace(turn, fields=turn.fields and {}, rows=turn.rows and [])
    return mutant


def _saying(site: Site, kind: str, answer: str, tried: list[Mend], label: str = "") -> Mutant:
    turns = site.turns_with(showing(site.observations[-1].turn, answer))
    return Mutant(kind, turns, tried, label or None, advice=_advice(site))


def _advice(site: Site) -> str:
    return _RECORD_EVIDENCE if site.step.evidence is None else REVIEW
