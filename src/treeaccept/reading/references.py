"""Which objects a free text speaks of: by id, by name, or by what only their own records say."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Any

from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.slot_aliases import Labels
from treeaccept.evidence.index import Evidence, When, key_of
from treeaccept.reading.replies import has, lists_of
from treeaccept.text import Doc, fold, mentions
from treeaccept.text.doc import once_per_doc
from treeaccept.text.ids import id_form, id_key, is_id
from treeaccept.text.json_values import labelled_values
from treeaccept.text.pattern import lazy
from treeaccept.text.search import names_of

_TELLS_WHAT_IT_IS = lazy(r"(?i)name|title|what|product|item|subject|label")
_WORD = lazy(r"[^\W\d_]{3,}")
MOST_WORDS = 200  # of an object's description


class References:
    """For the objects of one slot, as far as they are known at one moment of a conversation."""

    def __init__(self, dialogue: Dialogue, slot: str, labels: Labels, now: When) -> None:
        self.dialogue, self.slot, self.labels, self.now = dialogue, slot, labels, now

    @property
    def records(self) -> Evidence:
        return self.dialogue.once(Evidence)

    def is_known(self, value: Any) -> bool:
        return any(True for _ in self._records_of(value))

    def was_opened(self, value: Any) -> bool:
        return key_of(value) in map(key_of, self.records.asked_for(self.slot, self.labels, self.now))

    def rivals_of(self, value: Any) -> list[Any]:
        """The other objects that were opened lately."""
        opened = {key_of(other): other for other in self.records.asked_for(self.slot, self.labels, self.now)}
        return [other for key, other in opened.items() if key != key_of(value)]

    def names(self, text: Doc, value: Any) -> bool:
        """By its id, or by the name that its record gives."""
        if has_value(text, value):
            return is_name(value) or self.is_known(value)
        names = (record.get("name") for record in self._records_of(value) if isinstance(record, dict))
        return any(isinstance(name, str) and mentions(text, name) for name in names)

    def describes(self, text: Doc, value: Any, rivals: Iterable[Any]) -> bool:
        """ "The lamp one" describes the order whose record says lamp, unless a rival's says so too."""
        own = self._words_of(value).difference(*map(self._words_of, rivals))
        return any(mentions(text, word) for word in sorted(own)[:MOST_WORDS])

    def calls_only_a_rival(self, text: Doc, value: Any) -> bool:
        """ "The kettle" is in the record of another object that was opened, and nothing of this one's is said."""
        own = self._words_of(value, names_only=True)
        others = set().union(*(self._words_of(rival, names_only=True) for rival in self.rivals_of(value)))
        calls_it, calls_another = (
            any(mentions(text, word) for word in sorted(words)[:MOST_WORDS]) for words in (own, others - own)
        )
        return calls_another and not calls_it

    def ids_in(self, text: Doc, like: Any) -> list[str]:
        """The ids of this slot's kind in the text: those that records give it, and unknown ones of the same form."""
        found = []
        fellows = self.records.listed_with(like)
        for token in possible_ids(text):
            known_as = self.records.labels_of(token)
            is_of_slot = key_of(token) in fellows or any(self.labels.alike(label, self.slot) for label in known_as)
            if is_of_slot or (known_as <= {"id"} and _form(token) is not None and _form(token) == _form(str(like))):
                found.append(token)
        return found

    def _records_of(self, value: Any) -> Iterable[Any]:
        return islice(self.records.about(value, self.slot, self.labels, self.now), 4)

    def _words_of(self, value: Any, names_only: bool = False) -> set[str]:
        records = {id(record): record for record in self._records_of(value)}  # one may hold the id under two labels
        labelled = {pair for pair in labelled_values(list(records.values())) if isinstance(pair[1], str)}
        texts = (text for label, text in labelled if not names_only or _TELLS_WHAT_IT_IS.search(label))
        return {word.lower() for text in texts if not is_coded(text) for word in _WORD.findall(text[:300])}


def has_value(text: Doc, value: Any) -> bool:
    """Whether the text mentions the value. Ids are indexed, since one offer may list thousands."""
    return (isinstance(value, str) and id_key(value) in _id_keys(text)) or mentions(text, value)


@once_per_doc
def _id_keys(text: Doc) -> frozenset[str]:
    return frozenset(map(id_key, text.ids))


@once_per_doc
def possible_ids(text: Doc) -> list[str]:
    """Its ids, and the other words that only a record could show to be one: `vpn-drops`, `C/27/4`, `7`."""
    words = (word.strip(".,;:!?()[]*\"'«»“”") for word in text.cased.split())
    return list(dict.fromkeys([*(word for word in words if word and not word.isalpha()), *text.ids]))


def is_name(value: Any) -> bool:
    """Not just any word of the question, which an assistant that has lost track may well take for the value."""
    text = next(iter(names_of(value)), str(value))
    return not (text.islower() and text.isalpha()) and not _is_listed(fold(text).partition(" ")[0], "pointers")


def is_coded(value: Any) -> bool:
    """Whether it is one word with a digit in it. A text that names another such value shows that for certain."""
    return type(value) in (str, int) and (str(value).isdigit() or (is_id(value) and not str(value).isalpha()))


def names_nothing(phrase: str) -> bool:
    """Whether the phrase only points at something: "it", "that desk", "the same shelf", "the first one"."""
    words = phrase.split()
    return _is_listed(words[0], "pointers") or _is_listed(words[-1], "by_place") or has(Doc(phrase), "same")


def without_article(phrase: str) -> str:
    """The phrase without its article: "desk", of "the desk"."""
    first, _, rest = phrase.partition(" ")
    return rest if rest and _is_listed(first, "articles") else phrase


def has_pointer(text: Doc) -> bool:
    """Whether it has a pronoun or the like, which needs an earlier turn."""
    return has(text, "pointers")


def points_back(user: Doc) -> bool:
    """Whether it turns to an object that was opened earlier: "the other one", "both", "back to the first"."""
    return has(user, "points_back")


@lru_cache(maxsize=1024)
def _is_listed(word: str, entry: str) -> bool:
    return lists_of(Doc(word)).has(entry, word)


@lru_cache(maxsize=1024)
def _form(text: str) -> str | None:
    """`#A100` and `B200` are both `a999`. A short plain number could be anything, and has no form."""
    if not is_coded(text) or (text.isdigit() and len(text) < 6):
        return None
    if len(text) == 36 and text.count("-") == 4:
        return "uuid"
    prefix, _, rest = key_of(text).rpartition("_")
    if prefix and not rest.isdigit():
        return f"{prefix}_{len(rest)}"  # sub_1Nx8Ka: letters and digits fall at random
    return id_form(text)
