"""Whether the assistant put a call to the user. An offer is known by the values that it shares with the call."""

import re
from functools import lru_cache
from itertools import islice
from typing import Any

from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.tools import words_of_name
from treeaccept.languages import language
from treeaccept.reading.readings import Reading
from treeaccept.reading.references import has_value
from treeaccept.reading.replies import asks_leave, asks_openly, closed_questions, has, lists_of, without_harmless
from treeaccept.text.doc import Doc, once_per_doc
from treeaccept.text.json_values import labelled_values

MOST_VALUES = 40  # of one call
_DEED = r"\b<offers> (?:<padding> )*+(?!<go_ahead>|<weak_yes>)(\w+)"
_FLAGS = ("", "true", "false", "none", "null", "yes", "no")  # any text may hold them by chance


def is_offer(said: Doc, call: Call) -> Reading[bool]:
    """Whether the text says what the call would do, so that a yes to it is a yes to the call."""
    if not said.words:
        return Reading(False, True)
    if "asks_leave" not in lists_of(said):
        return Reading(True, False, said.written)
    shared, asking = shared_values(said, call), closed_questions(said)
    names_it = len(shared) > 1 or names_work(said, call)
    leave = asks_leave(said)
    quote = leave.quote or said.written
    if not asking:
        is_recap = len(shared) > 1 and 2 * len(shared) >= len(values_of(call)) and "?" not in said.flat
        return Reading(names_it or (bool(shared) and has(said, "asks_for_more")), is_recap or not names_it, quote)
    if not any(_may_be_about(question, call, len(shared)) for question in asking):
        return Reading(bool(shared) or names_it, not (shared or names_it), quote)
    if names_it:
        return Reading(True, True, quote)
    # "Your phone is 555-0100. Please confirm" is about the phone, where "Shall I proceed?" is about some work.
    has_other_values = not shared and bool(said.ids or "@" in said.flat)
    plain_forms = ("go_ahead", "offers") if has_other_values else ("asks_leave", "offers")
    return Reading(True, any(has(question, *plain_forms) for question in asking), quote)


def _may_be_about(question: Doc, call: Call, shared: int) -> bool:
    """Whether it can be about the call, as "Do you want a receipt?" and "Shall I check on it?" cannot."""
    if _offers_its_work(question, call):
        return True
    if _only_looks(question) or (deed_in(question) and shared < 2):
        return False
    asks_of_it = has(question, "asks_leave", "offers", "asks_if_right")
    return asks_of_it or names_work(question, call) or bool(shared_values(question, call))


def _offers_its_work(question: Doc, call: Call) -> bool:
    deed = deed_in(question)
    return bool(deed) and (work_of(call) in question.words or _is_word_for(deed, call))


def names_other_tool(text: Doc, tool: str, call: Call) -> bool:
    """Whether the text has the verb of another tool; if that means the same as the call's, one of its nouns too."""
    verb, *nouns = words_of_name(tool) or ("",)
    if not verb or not has_word(text, verb) or _is_word_for(verb, call):
        return False
    is_synonym = all(language("en").lists("tools").has("alters", one) for one in (verb, work_of(call)))
    return not is_synonym or any(has_word(text, noun) for noun in nouns if noun not in words_of_name(call.name))


def _is_word_for(verb: str, call: Call) -> bool:
    """Whether the tool's name, the opening of its description or a status that it returned has this verb."""
    described = Doc((call.tool.schema and call.tool.schema.description) or "").sentences[:1]
    returned = (value for _, value in islice(labelled_values(call.result), MOST_VALUES) if isinstance(value, str))
    statuses = Doc(" ".join(filter(str.isalpha, returned)))
    return verb in words_of_name(call.name) or any(has_word(text, verb) for text in (*described, statuses))


def _only_looks(question: Doc) -> bool:
    if "offers" in lists_of(question):
        return has(Doc(deed_in(question), question.language), "looks")
    return has(question, "looks")


@once_per_doc
def deed_in(question: Doc) -> str:
    """The verb of "Shall I send it?". Nothing for "Shall I?" and "Shall I go ahead?", which mean what was just said."""
    found = lists_of(question).pattern(_DEED).search(question.flat)
    return found[1] if found else ""


def asks_for_detail(said: Doc) -> bool:
    """Whether the text asks only open questions, which no yes could answer."""
    return not closed_questions(said) and any(map(asks_openly, said.sentences))


def asks_which_to_do(said: Doc, call: Call) -> bool:
    """Whether a choice is all that it waits for: "Which would you like to book?", "Which shall I proceed with?"."""
    asking = (one for one in said.sentences if has(one, "which") and not has(one, "looks"))
    return any(has(one, "go_ahead") or names_work(one, call) for one in asking)


def option_named(choice: Doc, said: Doc) -> Doc:
    """What the text lists under the label that the choice has, such as "option 2", up to the next such label."""
    label = re.search(r"\b([^\W\d]{4,}) (\d)\b", choice.flat)
    listed = label and re.search(rf"(?is)\b{label[0]}\b(.*?)(?:\b{label[1]} \d\b|$)", said.written)
    return Doc(listed[1] if listed else "", said.language)


def asks_for_other_work(said: Doc, call: Call) -> bool:
    """Whether each of its questions names a verb that is not the tool's. It may yet mean the same."""
    asking = closed_questions(said)
    return bool(asking) and all(deed_in(question) and not _offers_its_work(question, call) for question in asking)


@once_per_doc
def is_two_sided(said: Doc) -> bool:
    """Whether a bare yes or no could mean either: "Cancel it, or keep it?", "Don't you want it?"."""
    questions = [without_harmless(question) for question in closed_questions(said) if "?" in question.flat]
    return any(
        has(question, "alternative", "holds_back") or Doc(" ".join(question.words[:3]), said.language).negations
        for question in questions
    )


def values_of(call: Call) -> list[Any]:
    """The different values of its arguments that a text could state."""
    values = (value for _, value in labelled_values(call.arguments) if type(value) in (str, int, float))
    return list(dict.fromkeys(islice((value for value in values if str(value).lower() not in _FLAGS), MOST_VALUES)))


def shared_values(text: Doc, call: Call) -> list[Any]:
    """Those values of the call that the text mentions."""
    return [value for value in values_of(call) if has_value(text, value)]


def work_of(call: Call) -> str:
    """The first word of the tool's name that no argument has: "cancel", of `order_cancel(order_id)`."""
    taken = {word for slot in call.slots or () for word in words_of_name(slot)}
    own_name = call.name.replace("__", ".").rpartition(".")[2]
    return next((word for word in words_of_name(own_name) if word not in taken), "")


def names_work(text: Doc, call: Call) -> bool:
    """Whether the text has the word for the call's work, in any form: "cancellation", "cancelar"."""
    return has_word(text, work_of(call))


@lru_cache(maxsize=256)
def has_word(text: Doc, word: str) -> bool:
    """Whether the text has this word, or one that is made from it."""
    stem = word.removesuffix("e") if len(word) > 4 else word
    return any(one.startswith(stem) if len(stem) > 3 else one == stem for one in text.words)


@lru_cache(maxsize=32)
def sentences_with(text: Doc, word: str) -> Doc:
    """The sentences that have this word, as one text."""
    return Doc("\n".join(one.written for one in text.sentences if has_word(one, word)), text.language)
