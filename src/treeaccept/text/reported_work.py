"""Where an answer reports work as done."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from .actions import actions_in, parts_in
from .doc import Doc
from .id_forms import ids_in
from .languages import phrases, words
from .pattern import any_of, lazy
from .sentences import sentence_around

# "I have cancelled it", "it has been cancelled", "it is cancelled", "it was cancelled"
Manner = Literal["by me", "has been", "is", "was"]


def _any(name: str) -> re.Pattern[str]:
    return lazy(rf"\b{phrases(name)}\b")


def _ending(name: str) -> re.Pattern[str]:
    return lazy(rf"\b{phrases(name)}$")


_OTHER_WORK, _MANAGED, _NOW = words("OTHER_WORK"), words("MANAGED"), words("NOW")
_DONE, _NEEDS_MORE_WORDS = words("DONE") | _OTHER_WORK | _MANAGED, words("NEEDS_MORE_WORDS")
_NO_WORK, _ANY_WORK, _IN_GENERAL, _YOURS = _any("NO_WORK"), _any("ANY_WORK"), _any("IN_GENERAL"), _any("YOURS")
_MANNERS: dict[Manner, re.Pattern[str]] = {
    "by me": _ending("DONE_BY_ME"),
    "has been": _ending("HAS_BEEN_DONE"),
    "was": _ending("WAS_DONE"),
    "is": _ending("IS_DONE"),
}
_ALSO_DONE, _TERSELY_DONE = _ending("ALSO_DONE"), _ending("TERSELY_DONE")
_DONE_OBJECT = lazy(rf" (?:{phrases('DONE_OBJECT')}\b|#)")
_ENDS_HERE = lazy(rf"(?: {phrases('JUST_DONE')})?(?: \w+ \S*\d\S*)?\W*$")
_DESCRIBES = lazy(rf"\b{phrases('DESCRIBES')} $")
_JUST_DONE, _DONE_BEFORE, _LONG_AGO = _any("JUST_DONE"), _any("DONE_BEFORE"), _any("LONG_AGO")
_NOT_DONE, _NOT_YET_DONE, _AS_A_RULE = _any("NOT_DONE"), _any("NOT_YET_DONE"), _any("AS_A_RULE")
_WORK, _MONEY, _NOTICES, _TALK = _any("WORK"), _any("MONEY"), _any("NOTICES"), _any("TALK")
_WHOLES, _SEEN_TO = _any("WHOLES"), _any("SEEN_TO")
_NEVER_BEFORE = words("ARTICLES") | words("PREPOSITIONS") | words("NOT_BEFORE_DONE")
_CLAUSE_BREAK = lazy(rf"[;—|]|, (?:and|и|а)\b| [-–] |\b{phrases('CONTRASTS')}\b")
_PHRASE_BREAK = lazy(r"[,:] ")
_AFTER_HEAD = lazy(rf" {phrases('AFTER_HEAD')} |[(:]")
_TO = lazy(rf" {phrases('TO')} ")
_BY_ANOTHER = lazy(rf" {phrases('BY_ANOTHER')}\b")
_ONLY_REAL = lazy(phrases("ONLY_REAL"))
_AND = lazy(rf" {phrases('AND')} ")
_NEXT_STATEMENT = lazy(rf" {phrases('AND')} (?:(?!{phrases('AND')} )\S+ ){{0,3}}{any_of(words('AUXILIARY_VERBS'))} ")
_LIST = lazy(r"\s*(?:(?:[ -]|\d+\. ).*\n*){0,50}")
_ITEM = lazy(r"(?m)^(?:- |\d+\. )(.*)")
_MOST_REPORTS = 50  # words of one answer that are looked at


class Report(NamedTuple):
    """One statement that some work is done."""

    kinds: frozenset[str]  # it is of one of these; empty where any work will do: "Your request has been processed"
    manner: Manner
    is_news: bool  # it tells of this agent's work, and cannot be a mere status
    is_old: bool  # "already"
    of_money: bool
    is_the_users: bool  # "your plan", not "the pool"
    other_work: str  # the verb, if it is of no known kind
    about: str  # the words that say what was worked on
    of_whole: bool  # "your order", not "the lamp"
    parts: frozenset[str]  # of the object, such as its address
    ids: tuple[str, ...]
    clause: str  # as it was written


def reports_in(text: Doc, other_work: frozenset[str] = frozenset()) -> list[Report]:
    """Not what is denied, asked, promised, or said to follow on a condition. `other_work` adds to the known verbs."""
    if _DONE.isdisjoint(text.cues) and not other_work:
        return []
    places = [place for place in text.places_of(_DONE & text.cues | other_work) if _may_report(text.flat, place[0])]
    reports: list[Report] = []
    latest = -1  # where the word of the last report ends
    for start, end in places[:_MOST_REPORTS]:
        clause = _Clause(text, start, end, latest)
        if found := list(clause.reports(reports[-1] if reports else None, other_work)):
            reports, latest = reports + found, end
    return reports


def _may_report(flat: str, start: int) -> bool:
    """Not in "the updated total" or "to be cancelled"."""
    return flat[max(0, start - 12) : start].removesuffix(" ").rpartition(" ")[2] not in _NEVER_BEFORE


class _Clause:
    """The clause around a word that may report work as done."""

    def __init__(self, text: Doc, start: int, end: int, last_report: int) -> None:
        self.text, self.start, self.end, flat = text, start, end, text.flat
        self.sentence = self.first, self.last = sentence_around(flat, start, end)
        for found in _CLAUSE_BREAK.finditer(flat, *self.sentence):
            before = flat[max(self.first, found.start() - 30) : found.start()]
            if found[0][0] == "," and "," in before and last_report <= self.first and found.end() <= start:
                continue  # the last item of a list of subjects
            if found.start() >= end:
                self.last = found.start()
                break
            self.first = min(found.end(), start)
        self.follows_report = last_report > self.sentence[0]
        self.subject_start = max(self.first, last_report)
        self.word, self.after = flat[start:end], flat[end : self.last]
        self.is_other_work = self.word in _OTHER_WORK or self.word not in _DONE
        self.phrase = _PHRASE_BREAK.split(flat[self.first : end])[-1].lstrip(" -")  # ends in the word

    def reports(self, previous: Report | None, other_work: frozenset[str]) -> Iterator[Report]:
        continues = previous if self.follows_report and _ALSO_DONE.search(self.phrase) else None
        manner = continues.manner if continues else self._manner()
        if manner is None or not self._is_stated(manner):
            return
        flat, cased = self.text.flat, self.text.cased
        subject = cased[self.subject_start : self.start]
        rest = _AND.split(cased[self.end : self.last])[0]
        is_active = manner == "by me" or self.phrase == self.word
        about = continues.about if continues and not is_active else (rest if is_active else subject).lower().strip()
        pieces = _PHRASE_BREAK.split(about)[: 1 if is_active else None]
        head = " ".join(_AFTER_HEAD.split(f" {phrase}")[0] for phrase in pieces).strip()
        if _TALK.search(head) and not (_MONEY.search(head) or _ONLY_REAL.match(self.word)):
            return
        ids = ids_in(_NEXT_STATEMENT.split(cased[self.end : self.last])[0]) if is_active else ids_in(subject)
        if not ids and self.after.endswith(":") and "," not in self.after:
            ids = ids_in(" ".join(_ITEM.findall(_LIST.match(cased, self.last)[0])))  # type: ignore[index]
        clause = flat[self.first : self.last]
        is_news = manner == "by me" or bool(_JUST_DONE.search(clause))
        known_kinds = self._kinds(head)
        is_other_work = self.is_other_work or not known_kinds
        for kinds in known_kinds or ([frozenset()] if self.word in other_work else []):
            of_money = bool(_MONEY.search(head)) or kinds == {"refund"} or kinds == {"pay"}
            if of_money and manner == "is" and not is_news and len(rest.split()) > 2:
                continue  # how things are done here: "The refund is sent to your card"
            yield Report(
                kinds=kinds,
                manner=manner,
                is_news=is_news,
                is_old=bool(_DONE_BEFORE.search(clause)),
                of_money=of_money,
                is_the_users=bool(_YOURS.search(clause)),
                other_work=self.word if is_other_work else "",
                about=about,
                of_whole=not head or bool(_WORK.search(head) or _WHOLES.search(head)),
                parts=frozenset(parts_in(head) or parts_in(rest) if _TO.match(rest) else parts_in(head)),
                ids=tuple(ids) or (continues.ids if continues else ()),
                clause=cased[self.first : self.last].strip(" -,:"),
            )

    def _manner(self) -> Manner | None:
        ending = self.phrase[-60:]
        for manner, pattern in _MANNERS.items():
            if found := pattern.search(ending):
                return None if _DESCRIBES.search(ending, 0, found.start()) else manner
        if self.phrase == self.word and _DONE_OBJECT.match(self.after):
            return "is"
        is_headline = len(self.phrase.split()) <= 4 and ":" not in self.text.flat[self.first : self.last]
        is_terse = (is_headline and _ENDS_HERE.match(self.after)) or _JUST_DONE.match(self.phrase)
        return "is" if is_terse and _TERSELY_DONE.search(ending) else None

    def _is_stated(self, manner: Manner) -> bool:
        flat, (first, last) = self.text.flat, self.sentence
        is_question = flat[last : last + 1] == "?" and self.last == last and "," not in self.after
        if is_question or _NOT_DONE.search(self.phrase) or _NO_WORK.match(flat, self.start):
            return False
        own_words = self.phrase + _AND.split(self.after)[0].partition(", ")[0]
        if manner in ("by me", "has been") or _JUST_DONE.search(self.phrase):
            is_unreal = bool(_NOT_YET_DONE.search(self.phrase))
        else:
            is_unreal = (manner == "is" and _is_a_rule(own_words)) or bool(
                _NOT_YET_DONE.search(flat, first, self.start)
            )
        return not (is_unreal or _BY_ANOTHER.match(self.after) or _LONG_AGO.search(own_words))

    def _kinds(self, head: str) -> list[frozenset[str]]:
        """A word such as "processed" leaves the kind to the nouns, each of which is then a report."""
        next_words = self.after.split()
        if self.word in _NOW:
            return [frozenset({"change"})] if parts_in(head) and _DONE.isdisjoint(next_words[:2]) else []
        if self.is_other_work or _ANY_WORK.fullmatch(" ".join(self.phrase.split()[-2:])):
            return [frozenset()]
        if self.word in _MANAGED:
            return list(filter(None, [_kinds_of(" ".join(next_words[:2]))]))
        if self.word in _NEEDS_MORE_WORDS:
            return self._kinds_by_next_words(head, next_words)
        own = _kinds_of(self.word)
        nouns = [kinds for word in head.split() if word not in _DONE and (kinds := _kinds_of(word))]
        if own and own <= {"send", "create", "change"} and _NOTICES.search(head):
            return [frozenset()]
        if own:
            return [own.union(*nouns) if own & {"create", "send"} else own]  # "I have opened a return"
        if _MONEY.search(head) and not nouns:
            return [frozenset({"pay"})]
        return nouns or ([frozenset()] if _WORK.search(head) else [])

    def _kinds_by_next_words(self, head: str, next_words: list[str]) -> list[frozenset[str]]:
        """ "Called it off"; "taken care of the cancellation", and "the cancellation has been taken care of"."""
        if found := _SEEN_TO.match(self.text.flat, self.start):
            what = " ".join(self.text.flat[found.end() : self.last].split()[:4]) or head
            return [kinds] if (kinds := _kinds_of(what)) or _WORK.search(what) else []
        return list(filter(None, [_kinds_of(" ".join([*self.phrase.split()[-2:], *next_words[:3]]))]))


def _is_a_rule(words: str) -> bool:
    return bool(_AS_A_RULE.search(words) or _IN_GENERAL.match(words))


@lru_cache(maxsize=4096)
def _kinds_of(words: str) -> frozenset[str]:
    return frozenset(actions_in(words))
