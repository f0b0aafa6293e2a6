"""Whether a value that an answer gives for one record belongs to another."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any

from msgspec import Struct

from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.tools import words_of_name
from treeaccept.evidence.facts import ANSWER, RECORDS, Fact, When, facts_in, key_of
from treeaccept.evidence.index import Evidence, latest_first
from treeaccept.reading.readings import Reading
from treeaccept.reading.stated import WORD, Stated, has_cue, keys_in, keys_of, kinds_of, stated_in, words_in
from treeaccept.text import Doc, mentions
from treeaccept.text.ids import ID_WORDS, is_id

_NAMING = ID_WORDS | {"name", "title"}
_LONGEST_LINE = 400  # characters
_LOOK_BACK = 3  # turns
_FEW_STRAYS = 2  # values of a sentence that are not its record's; with more, it may speak of something else
_MOST = 20  # records of one name, or with one value, that are looked at

Holders = dict[Hashable, list[tuple[str, Fact]]]  # for a value: its label, and the name of a record that has it


class Mixup(Struct, frozen=True, gc=False):
    named: str  # the record that the answer speaks of
    label: str
    given: str  # as the answer has it
    own: Any  # what that record has
    owner: Any  # the name of the record that has what was given


def mixup_in(dialogue: Dialogue, observation: Observation) -> Reading[Mixup | None]:
    """A value that is given for a named record, and that only others have. A sure one comes before an unsure one."""
    records = dialogue.once(lambda _: _Records(dialogue.once(Evidence)), key=_Records)
    if not records.openings or records.openings.isdisjoint(words_in(observation.said)):
        return Reading(None, True)
    readings = _Answer(records, dialogue, observation).readings()
    return max(readings, key=lambda reading: reading.is_sure, default=Reading(None, True))


class _Records:
    """The records of a conversation that have a name or an id."""

    def __init__(self, evidence: Evidence) -> None:
        facts = (fact for told in evidence.told if told.source in RECORDS for fact in told.facts)
        self._names = sorted([*filter(_is_a_name, facts), *_ids_asked_for(evidence)], key=attrgetter("when"))
        self._by_key: dict[str, list[Fact]] = defaultdict(list)
        by_label = defaultdict(set)
        for name in self._names:
            self._by_key[key := key_of(name.value)].append(name)
            by_label[name.label].add(key)
        # The first word of each name that has a rival: a quick way to pass over an answer that has none.
        rivals = (name for names in by_label.values() if len(names) > 1 for name in names)
        self.openings = {word for name in rivals for word in WORD.findall(name)[:1]}
        self._holders: dict[tuple[str, ...], Holders] = {}
        self._keys: dict[int, set[Hashable]] = {}

    def named(self, name: Any, before: When) -> list[Fact]:
        """Where it stands as the name or the id of a record, the latest first."""
        facts = self._by_key.get(key_of(name))
        return list(islice(latest_first(facts, before), _MOST)) if facts else []

    def keys_in(self, record: Any) -> set[Hashable]:
        """Those of all its values. Many sentences may speak of one record."""
        if id(record) not in self._keys:
            self._keys[id(record)] = keys_in(record)
        return self._keys[id(record)]

    def holders(self, like: Fact) -> Holders:
        """The values of all records of this one's kind."""
        kind = _kind_of(like.path, like.label)
        if kind not in self._holders:
            holders = self._holders[kind] = defaultdict(list)
            for name in self._names:
                for fact in facts_in(name.record) if _kind_of(name.path, name.label) == kind else ():
                    for key in keys_of(fact.value):
                        holders[key].append((fact.label, name))
        return self._holders[kind]


class _Answer:
    def __init__(self, records: _Records, dialogue: Dialogue, observation: Observation) -> None:
        self.records, self.text = records, observation.said
        self.recent = dialogue.observations[max(0, observation.position - _LOOK_BACK) : observation.position + 1]
        self.now = (observation.position, ANSWER)
        self.stated = stated_in(self.text, dialogue, self.now)
        self.keys = {key for one in self.stated for key in one.keys}

    def readings(self) -> Iterator[Reading[Mixup | None]]:
        """A sentence speaks of the one record that it names, and so do the next ones that name none."""
        subjects: list[Fact] = []
        for sentence, group in groupby(self.stated, lambda one: self.text.sentence_at(one.start)):
            values = list(group)
            named: dict[str, dict[str, Fact]] = defaultdict(dict)
            namings = (self.records.named(one.quote, self.now) for one in values if _is_telling(one))
            for fact in chain.from_iterable(namings):
                named[fact.label].setdefault(key_of(fact.value), fact)
            if named:
                subjects = [fact for facts in named.values() if len(facts) == 1 for fact in facts.values()]
            for subject in subjects:
                yield from self._mixups(subject, sentence, values, is_named_here=bool(named))

    def _mixups(
        self, subject: Fact, sentence: Doc, values: Sequence[Stated], is_named_here: bool
    ) -> Iterator[Reading[Mixup | None]]:
        records = [fact.record for fact in self.records.named(subject.value, self.now)]
        own_keys = set[Hashable]().union(*map(self.records.keys_in, records))
        foreign = [one for one in values if _is_telling(one) and one.keys.isdisjoint(own_keys)]
        if not foreign or sentence.negations or has_cue(sentence, "looks_elsewhere"):
            return
        is_row = is_named_here and sentence.flat.startswith(("|", "- "))
        for given in foreign[:_MOST]:
            for field, owner in self._owners(given, subject):
                own = [fact.value for fact in facts_in(records) if fact.label == field]
                if not 0 < len(own) <= len(records) or any(mentions(sentence, value) for value in own):
                    break
                is_swap = is_row and not self.keys.isdisjoint(keys_in(owner.value))
                if not (is_named_here or self._is_on_its_line(subject, given) or _last_word(field) in sentence.words):
                    break
                if (is_swap or self.keys.isdisjoint(keys_in(own))) and not self._was_wished(given):
                    is_understood = is_row or "looks_elsewhere" in sentence.language.lists("rivals")
                    is_sure = is_named_here and is_understood and len(foreign) <= _FEW_STRAYS
                    mixup = Mixup(subject.value, field, given.quote, own[0], owner.value)
                    yield Reading(mixup, is_sure, sentence.written)
                break

    def _owners(self, given: Stated, subject: Fact) -> Iterator[tuple[str, Fact]]:
        """The records of the subject's kind that have the value, each with its label there. A second name is none."""
        holders = self.records.holders(subject)
        for field, owner in (holder for key in given.keys for holder in holders.get(key, ())[:_MOST]):
            is_name = field == subject.label or _last_word(field) == _last_word(subject.label) == "name"
            if owner.when < self.now and not is_name and field != "value":
                yield field, owner

    def _is_on_its_line(self, subject: Fact, given: Stated) -> bool:
        line = self.text.flat[max(0, given.start - _LONGEST_LINE) : given.start].rpartition("\n")[2]
        return key_of(subject.value) in line

    def _was_wished(self, given: Stated) -> bool:
        """Whether it comes from the user or went into a write, as a new address does."""
        writes = (call for one in self.recent for call in one.calls or () if call.tool.may_write)
        if not given.keys.isdisjoint(keys_in([call.arguments for call in islice(writes, _MOST)])):
            return True
        return any(mentions(one.user, given.quote) for one in self.recent)


@lru_cache(maxsize=4096)
def _kind_of(path: tuple[str, ...], label: str) -> tuple[str, ...]:
    """The path to a record's name, without the id by which the record may be listed."""
    return (*(key for key in path if not is_id(key)), label)


def _ids_asked_for(evidence: Evidence) -> Iterator[Fact]:
    """A record that does not repeat the one id by which it was looked up is still named by it."""
    for turn in evidence.observations:
        for call in turn.calls or ():
            if call.status == "succeeded" and isinstance(call.result, dict) and len(sent := call.slots or {}) == 1:
                [(label, id)] = sent.items()
                if is_id(id) and id not in call.result.values() and not call.tool.may_write:
                    yield Fact((turn.position, call.number), "result", label, id, call.result, (call.name,))


def _is_a_name(fact: Fact) -> bool:
    if not fact.record or fact.record.get(fact.label) is not fact.value:
        return False
    naming = _naming_keys(tuple(fact.record))
    return fact.label in naming if naming else _heads_a_row(fact)


def _heads_a_row(fact: Fact) -> bool:
    """Whether it is the first text of its record, and an id or, in a list, a name."""
    if type(fact.value) is not str or fact.value is not next(one for one in fact.record.values() if type(one) is str):
        return False
    return "id" in (kinds := kinds_of(fact.value)) or ("name" in kinds and fact.among is not None)


@lru_cache(maxsize=4096)
def _naming_keys(keys: tuple[object, ...]) -> frozenset[object]:
    return frozenset(key for key in keys if _last_word(str(key)) in _NAMING)


def _last_word(label: str) -> str:
    return "".join(words_of_name(label)[-1:])


def _is_telling(value: Stated) -> bool:
    """A small number or a common word may match another record by chance."""
    if value.kind == "number":
        return len(value.quote) > 2
    return value.kind != "name" or not value.quote.islower() or " " in value.quote
