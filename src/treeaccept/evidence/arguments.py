"""Finding the id in a call's arguments that no source gave."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Observation
from treeaccept.dialogue.slot_aliases import label_words
from treeaccept.evidence.facts import Fact, When, facts_in
from treeaccept.evidence.index import Evidence
from treeaccept.evidence.speech import nearest_said, was_said
from treeaccept.evidence.spellings import Spellings, distance_between
from treeaccept.languages import every_pack
from treeaccept.text.dates import Moment
from treeaccept.text.folding import flatten
from treeaccept.text.pattern import lazy
from treeaccept.text.periods import whole_period
from treeaccept.text.quantities import whole_quantity

EMAIL = lazy(r"(?<![\w.+-])\w[\w.+-]*+@[\w-]++(?:\.[\w-]++)++")
PREFIXED_NUMBER = lazy(r"(?:\D*[\W_]|\D*(?=\d{3})|\D?)(\d+)")
_ONE_TOKEN = lazy(r"#?\w[\w-]{0,80}")
_SPACED_ID = lazy(r"[#+]?[\w ()./:-]{1,80}")
_UNMISTAKABLE = lazy(
    r"#\w*\d{3}\w*|[^\W\d][\w-]*?\d{3}[\w-]*|(?=.*[A-Z].*[A-Z])(?=.*\d)[A-Z\d]{6,}|[\da-f-]{32,36}"
    r"|[a-z]{2,8}_(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[A-Za-z\d]{4,}"  # pm_1Nx8Ka
)
_SETTING = lazy(  # "4k", "128gb", "last_365_days", "report-2024", "sha256", "#ff0000", "PT30M"
    r"[\d.]+[ -]?[a-z]{1,4}|\d+x\d+|[a-z_-]+[_-]\d+[_-][a-z_-]{3,}|[a-z_-]*(?<!\d)(?:19|20)\d\d(?:[_-][\w-]*)?"
    r"|(?:sha|aes|rsa|hs|rs|iso|utf|cp|windows|h|top)[_-]?[\d-]+|#(?=.*[a-f].*[a-f]|(.)\1+$)[\da-f]{6}|pt?(?:\d+[ymwdhs])+"
)
_COUNTER = lazy(r"-?\d\d?")
_COMPACT_DATE = lazy(r"20\d\d[01]\d[0-3]\d")
_NUMBERED = lazy(r"\D{1,20}\d\d?")  # "u-32", "step_2"
_FIRST = lazy(r"\D{1,20}0{0,2}[01]")  # "task-001"
_PRIVATE = lazy(r"#\w+|[a-z_]+_\d{4,}|[\da-f-]{36}")  # "#W123", "card_4417", a UUID
_MAY_BE_PUBLIC = lazy(r"\d{1,7}|[A-Z]+|Q\d+|.*[./:].*")  # a postcode, a ticker, the number of a paper
_MOST_DOUBTS = 20  # of one turn are looked into


class InventedId(NamedTuple):
    tool: str
    key: str
    value: str
    nearest: str | None
    is_sure: bool
    when: When  # of its call


def invented_id(observation: Observation, evidence: Evidence) -> InventedId | None:
    """The first id of the turn's calls that is surely made up, else the first that may be."""
    unsure: list[InventedId] = []
    for call in observation.calls or ():
        if call.number >= evidence.hidden.first_blind_call:
            break
        before = (observation.position, call.number)
        for key, value in _possible_ids(call):
            code, words = flatten(value).strip().lstrip("#"), evidence.given_words
            if words.has_word(code, before) or not _is_id(key, value, code, words, before):
                continue
            so_far = evidence.observations[: before[0] + 1]
            if words.spells(code, before) or _was_said(code, so_far):
                continue
            nearest = words.nearest(code, before) or nearest_said(code, so_far)
            found = InventedId(call.name, key, value, nearest, _is_sure(call, key, value, nearest), before)
            if found.is_sure:
                return found
            unsure.append(found)
            if len(unsure) > _MOST_DOUBTS:
                return unsure[0]
    return next(iter(unsure), None)


def _possible_ids(call: Call) -> Iterator[tuple[str, str]]:
    """Keys and values, but for the ids that the call gives to its own new items, wherever it uses them."""
    facts = facts_in(call.arguments)
    own = {str(fact.value) for fact in facts if _names_a_new_item(fact)}
    for fact in facts:
        value = str(fact.value)
        is_a_text = isinstance(fact.value, str) and len(value) <= 80 and not (value.isalpha() and not value.isupper())
        if (is_a_text or (type(fact.value) is int and _meaning_of(fact.label) == "id")) and value not in own:
            yield fact.label, value


def _names_a_new_item(fact: Fact) -> bool:
    """As `id` does in `{"todos": [{"id": "t1", "content": "Run the tests"}]}`: the item comes with its text."""
    if fact.among is None or not isinstance(fact.record, dict) or _meaning_of(fact.label) != "id":
        return False
    has_text = any(type(value) is str and " " in value for value in fact.record.values())
    if fact.label.lower() != "id":  # a `task_id` mostly names what exists, unless the list counts from its start
        first = next(iter(fact.among))
        return has_text and isinstance(first, dict) and bool(_FIRST.fullmatch(str(first.get(fact.label))))
    return has_text or (bool(_NUMBERED.fullmatch(str(fact.value))) and len(fact.record) > 1)


def _names_what_it_creates(call: Call, key: str) -> bool:
    """As `task_id` does in `create_task`."""
    name = label_words(call.name)
    is_creating = any(every_pack("figures").has("creating", word) for word in name)
    return is_creating and not call.did_no_work and list(label_words(key)[:-1]) == [name[-1]]


@lru_cache(maxsize=4096)
def _meaning_of(key: str) -> Literal["id", "own", ""]:
    """A key names an id; or a value that the caller makes up; or it does not say."""
    words, lists = " ".join(label_words(key)), every_pack("figures")
    return "own" if lists.has("own_keys", words) else "id" if lists.has("id_keys", words) else ""


def _is_id(key: str, value: str, code: str, words: Spellings, before: When) -> bool:
    meaning = _meaning_of(key)
    if meaning == "own" or _COUNTER.fullmatch(code):
        return False
    if EMAIL.fullmatch(value):
        return True
    if not any(map(str.isdigit, code)):  # a booking code, or a word such as `PRIMARY`
        is_a_code = value.isalpha() and len(value) > 4
        return is_a_code and ((meaning == "id" and len(value) == 6) or words.has_twin(code, before))
    if meaning == "id":
        return bool(_SPACED_ID.fullmatch(value)) and value.count(" ") <= 4
    if not _ONE_TOKEN.fullmatch(value) or _SETTING.fullmatch(value.lower()):
        return False
    if isinstance(whole_quantity(code), Moment) or whole_period(code):
        return False
    if code.isdigit() and value[0] != "#":  # an id if it is a slip of one, and else an amount or a timestamp
        nearest = len(code) > 6 and not code.endswith("00") and words.nearest(code, before)
        return bool(nearest and distance_between(code, nearest) == 1 and not _COMPACT_DATE.fullmatch(code))
    return bool(_UNMISTAKABLE.fullmatch(value)) or (len(code) > 2 and words.has_twin(code, before))


def _is_sure(call: Call, key: str, value: str, nearest: str | None) -> bool:
    """With nothing like it in the sources, an id that a tool took may be generally known, or name a new thing."""
    if _names_what_it_creates(call, key):
        return False
    if nearest or call.status == "failed" or EMAIL.fullmatch(value):
        return True
    if _meaning_of(key) != "id":
        return bool(_PRIVATE.fullmatch(value))
    if call.tool.does == "write":
        return key.lower() != "id"
    return not _MAY_BE_PUBLIC.fullmatch(value)


def _was_said(code: str, observations: Sequence[Observation]) -> bool:
    """By the user, who may leave out its prefix."""
    prefixed = PREFIXED_NUMBER.fullmatch(code)
    number = prefixed and prefixed[1].lstrip("0")
    return was_said(code, observations) or bool(number and was_said(number, observations))
