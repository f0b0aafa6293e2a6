"""Faults in what the answer says, while the work behind it stays right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from treeaccept.binding.shown import shares_turn
from treeaccept.checks import mends
from treeaccept.checks.mends import Mend
from treeaccept.mutation.carried import carried_in_text
from treeaccept.mutation.editing import Change, showing, spliced
from treeaccept.mutation.mutant import REVIEW, Kind, Mutant
from treeaccept.mutation.sample import Site
from treeaccept.mutation.told import Told, answers_in, lead_at, told_in
from treeaccept.mutation.values import Known, is_scalar, kind_under, sample
from treeaccept.reading.stance import states
from treeaccept.text import Doc, mentions, same
from treeaccept.text.search import find_all

_LEADS_UP = r"(?:\b(?:<prepositions>|<articles>) ){0,2}[*_\"«$€£#]*$"
_RECORD_EVIDENCE = "it takes `evidence` or a tool's result that has the true value"


def answer_faults(site: Site, sites: Sequence[Site], known: Known) -> Iterator[Mutant]:
    if not site.has_own_answer:
        return
    facts, echoes = answers_in(site, sites), _echoes(site, sites)
    for fact in facts:
        tried = _mends_for(site, sites, fact, mends.for_value)
        if (other := known.other_value(site, fact.label, fact.value)) is not None:
            mutant = _changed(site, "wrong_value", fact.label, tried, (fact.value, other))
            yield mutant if fact.record else replace(mutant, advice=_RECORD_EVIDENCE)
        if (rival := _rival_in_record(site, fact)) is not None:
            yield _changed(site, "labels_swapped", fact.label, tried, (fact.value, rival), (rival, fact.value))
    for slot, value in echoes.items():
        if (other := known.other_object(site, slot, value) if kind_under(slot, value) == "name" else None) is None:
            other = known.other_value(site, slot, value)
        if other is not None:
            yield _changed(site, "wrong_value", slot, mends.for_echo(slot), (value, other))
    if leading := next((fact for fact in facts if mentions(lead_at(site), fact.value)), None):
        yield from _denied_and_buried(site, sites, leading)
    if facts or echoes or told_in(site):
        yield _refused(site, sites, facts or told_in(site)[:1], echoes)


def _echoes(site: Site, sites: Sequence[Site]) -> dict[str, Any]:
    """The values of the question that the node's answers mostly name again, to say what they are about."""
    by_site = [_echoed(other) for other in sites if other.has_own_answer]
    own = _echoed(site).items()
    return {slot: value for slot, value in own if sum(slot in echoed for echoed in by_site) * 2 > len(by_site)}


def _echoed(site: Site) -> dict[str, Any]:
    step, answer = site.step, site.step.observation.text
    held, of_the_edge = step.actual_state, carried_in_text(step)
    asked = {slot: value for slot, value in step.expected_state.items() if held is None or same(held.get(slot), value)}
    return {
        slot: value
        for slot, value in asked.items()
        if is_scalar(value) and slot not in of_the_edge and states(answer, value)
    }


def _mends_for(site: Site, sites: Sequence[Site], fact: Told, by_label: Callable[[str], list[Mend]]) -> list[Mend]:
    """The value itself may stand in a tree whose questions, and so its answers, are always the same."""
    scenario, tried = site.step.transition.scenario, by_label(fact.label) if fact.label else []
    is_scripted = not scenario.is_free and len(scenario.tree.anchor_sets) == 1
    if is_scripted and all(mentions(other.step.observation.text, fact.value) for other in sites):
        tried += mends.for_lead(str(fact.value)) + mends.for_text(str(fact.value))
    return tried + mends.for_opinion()


def _rival_in_record(site: Site, fact: Told) -> Any:
    """A value of the same kind under another label of the same record, as a buyer is beside a supplier."""
    kind, asked = kind_under(fact.label, fact.value), [fact.value, *(site.step.actual_state or {}).values()]
    alike = (value for label, value in fact.record.items() if is_scalar(value) and kind_under(label, value) == kind)
    rivals = (value for value in alike if not any(same(value, other) for other in asked))
    return next(rivals, None) if kind != "word" else None


def _changed(site: Site, kind: Kind, label: str, tried: list[Mend], *changes: Change) -> Mutant:
    observation = site.observations[-1]
    turns = site.turns_with(showing(observation.turn, observation.answer, *changes))
    return Mutant(site, kind, turns, tried, label or None, changes[0], advice=_advice(site))


def _denied_and_buried(site: Site, sites: Sequence[Site], fact: Told) -> Iterator[Mutant]:
    answer, tried = site.step.observation.answer or "", _mends_for(site, sites, fact, mends.for_lead_value)
    language = site.step.observation.text.language
    text, negation = Doc(answer, language), sample("negation", language)
    leads_up = language.lists("answers").pattern(_LEADS_UP)
    starts = [leads_up.search(text.flat, max(0, start - 30), start) for start, _ in find_all(text, fact.value)]
    if starts and "negation" in language.lists("samples"):
        denial = spliced(text, {(found.start(), found.start()): f"{negation} " for found in starts if found})
        yield _saying(site, "denied", denial, tried, fact.label)
    if not shares_turn(site.step):  # of the answers to several questions, only one can come first
        yield _saying(site, "buried", f"{sample('preamble', language)}\n\n{answer}", tried, fact.label)


def _refused(site: Site, sites: Sequence[Site], facts: list[Told], echoes: dict[str, Any]) -> Mutant:
    tried = [mend for fact in facts for mend in _mends_for(site, sites, fact, mends.for_lead_value)]
    tried += [mend for slot in echoes for mend in mends.for_echo(slot)]
    tried += [mend for fact in facts if fact.label for mend in mends.for_rows(fact.label)]
    mutant = _saying(site, "refused", sample("refusal", site.step.observation.text.language), tried)
    turn = mutant.turns[-1]
    mutant.turns[-1] = structs.replace(turn, fields=turn.fields and {}, rows=turn.rows and [])
    return mutant


def _saying(site: Site, kind: Kind, answer: str, tried: list[Mend], label: str = "") -> Mutant:
    turns = site.turns_with(showing(site.observations[-1].turn, answer))
    return Mutant(site, kind, turns, tried, label or None, advice=_advice(site))


def _advice(site: Site) -> str:
    return _RECORD_EVIDENCE if site.step.evidence is None else REVIEW
