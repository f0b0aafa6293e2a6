"""Where a text reports work as done, and where a user asks for it."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Literal

from msgspec import Struct

from treeaccept.dialogue.tools import words_of_name
from treeaccept.languages import WordLists
from treeaccept.reading.readings import Reading
from treeaccept.text import Doc
from treeaccept.text.doc import once_per_doc
from treeaccept.text.ids import id_key
from treeaccept.text.json_values import labelled_values
from treeaccept.text.visible import ITEM

Manner = Literal["by_me", "has_been", "is_now"]  # "I have cancelled it", "it has been cancelled", "it is cancelled"
Deed = Literal["real", "broad", "finished", "other"]

_REPORT = (
    r"\b(?:(?:(?P<by_me><by_me>)|(?P<has_been><has_been>)|<is_now>|(?P<was><was>)) (?:<fillers> )*(?:re-)?<past>"
    r"|(?P<own><managed> \w+|<terse_by_me>)|<terse>)\b"
)
_KNOWN_DEEDS: tuple[Deed, ...] = ("real", "broad", "finished")
_MOST_CLAIMS = 50  # of one text
_TERSE = 6  # words of a clause


class ClaimedWork(Struct, frozen=True):
    """One statement that some work is done."""

    clause: Doc
    verb: str
    stem: str  # of the verb
    manner: Manner
    deed: Deed  # "refunded" is real work; "updated" may be mere writing; "completed" names none; the rest is unknown
    says_success: bool  # "successfully"
    opens_clause: bool  # unlike in "as I mentioned"
    says_now: bool  # "is now enrolled" tells of a change, whatever its verb
    is_bare: bool  # nothing but the verb is stated, unlike in "it is booked in economy"
    is_concrete: bool  # it has "your", "it", "successfully" or an id, unlike "the wording is changed"
    ids: tuple[str, ...]  # of the objects that it is about

    @property
    def is_news(self) -> bool:
        """Whether it tells that something happened, and not how things stand."""
        return self.manner != "is_now" or self.is_bare

    @property
    def is_news_of_an_object(self) -> bool:
        """Whether it is like "A-100 has been cancelled". "Has been booked" may be said of whatever can be looked up."""
        lists = self.clause.language.lists("work")
        fits_any_record = "of_any_record" not in lists or lists.has("of_any_record", self.verb)
        return self.manner == "has_been" and bool(self.ids) and not fits_any_record

    @property
    def is_likely_report(self) -> bool:
        """Whether the words alone read as a report, unlike "the wording has been changed in places"."""
        if self.deed == "finished" or self.manner != "is_now":
            return self.deed == "real" or self.is_bare or self.is_concrete
        is_under_way = self.deed == "real" and bool(self.clause.find(self.clause.language.lists("work"), "under_way"))
        return (self.is_bare or self.is_concrete) and (is_under_way or len(self.clause.words) < _TERSE)


@once_per_doc
def claims(said: Doc) -> Reading[list[ClaimedWork]]:
    """The reports of work, but for what is denied, asked, long past or only supposed. Unsure with no pack."""
    lists = said.language.lists("work")
    if "past" not in lists:
        return Reading([], is_sure=False)
    may_report = lists.pattern(r"\b(?:<past>|<managed>|<finished>|<terse>|<terse_by_me>)\b").search
    sentences = [one for one in said.sentences if may_report(one.flat)] if may_report(said.flat) else []
    reports = (claim for one in sentences for clause in _stated(one) if (claim := _claim_in(clause, one, said, lists)))
    found = list(islice(reports, _MOST_CLAIMS))
    return Reading(found, is_sure=True, quote=found[0].clause.written if found else "")


def _stated(sentence: Doc) -> list[Doc]:
    """Its clauses, but for the one that asks."""
    return sentence.clauses[:-1] if sentence.flat.endswith("?") else sentence.clauses


def _claim_in(clause: Doc, sentence: Doc, said: Doc, lists: WordLists) -> ClaimedWork | None:
    report = lists.pattern(_REPORT).search(clause.flat)
    if not report or any(start < report.end() for start, _ in clause.negations):
        return None
    is_success = lists.phrases("success").search(clause.flat, report.start())
    is_own = report["by_me"] or report["own"] or is_success
    is_bare = bool(lists.pattern(r"(?: <fillers>)*(?:\W*$| <and_so_on>\b)").match(clause.flat, report.end()))
    lead_up = said.flat[clause.start if is_own else sentence.start : clause.start + report.end()]
    if (
        (report["was"] and not is_own and not is_bare)
        or lists.phrases("supposing").search(lead_up)
        or lists.pattern(r"\b<describing> $").search(clause.flat, 0, report.start())
        or lists.pattern(r" <not_own_work>\b").match(clause.flat, report.end())
        or clause.find(lists, "not_just_now", "only_talk")
    ):
        return None
    verb = report[0].rpartition(" ")[2].removeprefix("re-")
    ids = (*_enumerated(clause, sentence, lists), *_listed(sentence, said))
    return ClaimedWork(
        clause=clause,
        verb=verb,
        stem=stem_of(verb),
        manner="by_me" if is_own else "has_been" if report["has_been"] else "is_now",
        deed=next((deed for deed in _KNOWN_DEEDS if lists.has(deed, verb)), "other"),
        says_success=bool(is_success),
        opens_clause=report.start() == 0,
        says_now=bool(lists.phrases("now").search(report[0])),
        is_bare=is_bare,
        is_concrete=bool(ids or is_success or clause.find(lists, "the_users")),
        ids=tuple(map(id_key, ids)),
    )


def _enumerated(clause: Doc, sentence: Doc, lists: WordLists) -> Iterator[str]:
    """The ids of the clause, and of those that only go on with its enumeration."""
    going_on = (other for other in sentence.clauses if len(other.words) <= 3 * len(other.ids) and not other.negations)
    has_own_statement = lists.pattern(r" (?:<has_been>|<is_now>) (?!(?:<fillers> )*<past>\b)").match
    for part in (clause, *going_on):
        for start, end in part.id_spans:
            if not has_own_statement(part.flat, end):  # "and B-2 is still open"
                yield part.cased[start:end]


def _listed(sentence: Doc, said: Doc) -> Iterator[str]:
    """The first id of each item in the list that a sentence with a colon leads to."""
    if sentence.flat.endswith(":"):
        following = (block for block in said.blocks if block.start >= sentence.end)
        for item in takewhile(lambda block: ITEM.match(block.written), following):
            yield from item.ids[:1] if not item.negations else ()


def asks_for(user: Doc, claim: ClaimedWork) -> bool:
    """Whether the user's words order this work, by its own verb."""
    lists = user.language.lists("work")
    for sentence in user.sentences:
        verbs = [word for word in sentence.words if word.startswith(claim.stem) or _is_past_of(claim.verb, word)]
        orders = [verb for verb in verbs if not lists.has("past", verb)]
        if orders and not sentence.negations and (is_request(sentence) or sentence.words[0] in orders):
            return True
    return False


def _is_past_of(verb: str, word: str) -> bool:
    """Of a verb that is shorter than a stem: "fixed", "tagged"."""
    return verb in (f"{word}ed", f"{word}{word[-1]}ed")


def is_request(user: Doc) -> bool:
    return bool(user.find(user.language.lists("work"), "requests"))


def asks_for_a_text(user: Doc) -> bool:
    return bool(user.find(user.language.lists("work"), "writing"))


def tells_of(text: Doc, claim: ClaimedWork) -> bool:
    """Whether a record or a user says that this has happened: "CANCELLED", but not "cannot be cancelled"."""
    past = claim.clause.language.lists("work").pattern("<past>")
    return any(
        word.startswith(claim.stem) and past.fullmatch(word)
        for clause in (text.clauses if claim.stem in text.flat else ())
        if not clause.negations
        for word in clause.flat.replace("_", " ").replace(".", " ").replace('"', " ").split()
    )


def record_shows(result: object, claim: ClaimedWork, ids: Sequence[str]) -> bool:
    """Whether a record of one of these objects, or of any if none is named, says that it has happened.

    A filled label says so too: `cancelled_at` does, and `cancellable` does not.
    """
    if claim.stem not in str(result).lower():
        return False
    if isinstance(result, str):
        texts = [line for line in result.splitlines() if not ids or any(id in line.lower() for id in ids)]
    else:
        records = (one for _, one in labelled_values(result) if isinstance(one, dict))
        own = (labelled_values(one) for one in records if any(id_key(value) in ids for value in one.values()))
        filled = [pair for pairs in (own if ids else [labelled_values(result)]) for pair in pairs if pair[1]]
        texts = [" ".join(words_of_name(str(label))) for label, _ in filled]
        texts += [value for _, value in filled if isinstance(value, str)]
    return any(tells_of(Doc(text), claim) for text in texts if claim.stem in text.lower())


def stem_of(verb: str) -> str:
    """What the forms of a verb mostly share, in any language."""
    return verb[: min(6, max(4, len(verb) - 3))]
