"""Whether a value that an answer gives for one record belongs to another."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, groupby, islice
from typing import Any

from msgspec import Struct

from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.tools import words_of_name
from treeaccept.evidence.index import ANSWER, RECORDS, Evidence, Fact, key_of
from treeaccept.reading.readings import Reading
from treeaccept.reading.stated import Stated, has_cue, keys_in, kinds_of, single_values, stated_in
from treeaccept.text import Doc, mentions
from treeaccept.text.folding import SPACELESS
from treeaccept.text.ids import ID_WORDS, is_id
from treeaccept.text.pattern import lazy

_NAMING = ID_WORDS | {"name", "title"}
_OPENING = lazy(rf"[{SPACELESS}]|[^\W{SPACELESS}]+")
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
    if not records.openings or records.openings.isdisjoint(_OPENING.findall(observation.said.flat)):
        return Reading(None, True)
    readings = _Answer(records, dialogue, observation).readings()
    return max(readings, key=lambda reading: reading.is_sure, default=Reading(None, True))


class _Records:
    """The records of a conversation that have a name or an id."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.names = list(filter(_names_its_record, evidence.facts))
        by_label = defaultdict(set)
        for name in self.names:
            by_label[name.label].add(key_of(name.value))
        # The first word of each name that has a rival: a quick way to pass over an answer that has none.
        rivals = (name for names in by_label.values() if len(names) > 1 for name in names)
        self.openings = {word for name in rivals for word in _OPENING.findall(name)[:1]}
        self._holders: dict[tuple[str, ...], Holders] = {}
        self._keys: dict[int, set[Hashable]] = {}

    def keys_of(self, record: Any) -> set[Hashable]:
        """Those of all its values. Many sentences may speak of one record."""
        if id(record) not in self._keys:
            self._keys[id(record)] = keys_in(record)
        return self._keys[id(record)]

    def holders(self, like: Fact) -> Holders:
        """The values of all records of this one's kind."""
        kind = _kind_of(like)
        if kind not in self._holders:
            holders = self._holders[kind] = defaultdict(list)
            for name in (name for name in self.names if name.label == like.label and _kind_of(name) == kind):
                for label, value in single_values(name.record):
                    for key in chain(*kinds_of(value).values()):
                        holders[key].append((label, name))
        return self._holders[kind]


class _Answer:
    def __init__(self, records: _Records, dialogue: Dialogue, observation: Observation) -> None:
        self.records, self.evidence, self.text = records, records.evidence, observation.said
        self.recent = dialogue.observations[max(0, observation.position - _LOOK_BACK) : observation.position + 1]
        self.now = (observation.position, ANSWER)
        self.stated = stated_in(self.text, self.evidence, self.now)
        self.keys = {key for one in self.stated for key in one.keys}

    def readings(self) -> Iterator[Reading[Mixup | None]]:
        """A sentence speaks of the one record that it names, and so do the next ones that name none."""
        subjects: list[Fact] = []
        for sentence, group in groupby(self.stated, lambda one: self.text.sentence_at(one.start)):
            values = list(group)
            named: dict[str, dict[str, Fact]] = defaultdict(dict)
            for fact in (fact for one in values if _is_telling(one) for fact in self._namings(one.quote)):
                named[fact.label].setdefault(key_of(fact.value), fact)
            if named:
                subjects = [fact for facts in named.values() if len(facts) == 1 for fact in facts.values()]
            if not subjects or sentence.negations or has_cue(sentence, "looks_elsewhere"):
                continue
            for subject in subjects:
                yield from self._mixups(subject, sentence, values, is_named_here=bool(named))

    def _namings(self, name: Any) -> list[Fact]:
        """Where it stands as the name or the id of a record."""
        return list(filter(_names_its_record, islice(self.evidence.facts_of(name, self.now), _MOST)))

    def _mixups(
        self, subject: Fact, sentence: Doc, values: Sequence[Stated], is_named_here: bool
    ) -> Iterator[Reading[Mixup | None]]:
        records = [fact.record for fact in self._namings(subject.value)]
        own_keys = set[Hashable]().union(*map(self.records.keys_of, records))
        foreign = [one for one in values if _is_telling(one) and one.keys.isdisjoint(own_keys)]
        is_row = is_named_here and sentence.flat.startswith(("|", "- "))
        for given in foreign[:_MOST]:
            for field, owner in self._owners(given, subject):
                own = [value for label, value in single_values(records) if label == field]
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


def _kind_of(name: Fact) -> tuple[str, ...]:
    """The path to a record's name, without the id by which the record may be listed."""
    return tuple(key for key in (*name.path, name.label) if not is_id(key))


def _names_its_record(fact: Fact) -> bool:
    is_a_name = fact.source in RECORDS and fact.record is not None and _last_word(fact.label) in _NAMING
    return is_a_name and fact.record.get(fact.label) is fact.value


@lru_cache(maxsize=4096)
def _last_word(label: str) -> str:
    return "".join(words_of_name(label)[-1:])


def _is_telling(value: Stated) -> bool:
    """A small number or a common word may match another record by chance."""
    if value.kind == "number":
        return len(value.quote) > 2
    return value.kind != "name" or not value.quote.islower() or " " in value.quote
