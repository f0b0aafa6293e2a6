"""Whether what the user sees is right and of use."""

import operator
import re
from itertools import pairwise
from typing import Any, cast

import msgspec

from treeaccept.dialogue.labels import labelled_values
from treeaccept.judge.node_checks import among
from treeaccept.judge.objects import about_object
from treeaccept.judge.shown import field_of, fields_of, rows_of, shows
from treeaccept.judge.step import Miss, Misses, Step, failed, unrecorded
from treeaccept.judge.texts import fill, unfilled
from treeaccept.text import lead, mentions, same, sort_keys
from treeaccept.tree.schema import Order

_STACK_TRACE = re.compile(
    r'Traceback \(most recent call last\)|File "[^"\n]{1,300}", line \d+|goroutine \d+ \[running\]'
    r"|\bat [\w$.<>]{1,300} ?\([^()\n]{1,300}\.[a-z]{1,5}:\d+(?::\d+)?\)"  # Java, JavaScript
    r"|\n[ \t]{1,9}at [^\n]{1,300}(?:\.[a-z]{1,5}:\d+:\d+|:line \d+)"  # JavaScript, .NET
)
_FENCE = re.compile(r"^```\w*|```$")
_PRINTED_RECORD = re.compile(r"""[\[\s]*\{\s*['"][^'"\n]+['"]\s*:""")
_NOTHING_TO_GO_ON = "nothing shows that the answer is useful; add direct_answer or must_say, or record a review"
_NEVER_TWO = "no sample has two different values of {slot}; ask about an object that has several rows"


def answer_shape(step: Step) -> Misses:
    expected, actual = step.way.node.answer_shape, step.turn.answer_shape
    if actual is None:
        return unrecorded("answer_shape")
    return (
        None if among((actual,), expected) else failed("the answer is {actual}, not {expected}", None, expected, actual)
    )


def fields(step: Step) -> Misses:
    wanted, shown = step.way.node.fields, fields_of(step.turn)
    if shown is None and not (step.turn.rows is None and rows_of(step.turn)):
        return unrecorded("fields")
    misses: list[Miss] = []
    for label in wanted:
        value = field_of(step, label)
        if isinstance(wanted, dict):
            misses += _field_is(step, label, value, wanted[label]) or ()
        else:
            misses += _field_is_backed(step, label, value) or ()
    return misses


def _field_is(step: Step, label: str, value: Any, wanted: Any) -> Misses:
    expected = fill(wanted, step, from_turn=False) if isinstance(wanted, str) else wanted
    if expected is None and value not in (None, ""):
        return unfilled(wanted, label)
    return None if shows(step.turn, value, expected) else _wrong_field(step, label, expected, value)


def _field_is_backed(step: Step, label: str, value: Any) -> Misses:
    if step.evidence is None and value not in (None, ""):
        return unrecorded("evidence", label)
    records = labelled_values(about_object(step, step.evidence))
    backed = [found for key, found in records if key and step.way.labels.alike(key, label)]
    if value != "" and any(shows(step.turn, value, found) for found in backed):
        return None
    return _wrong_field(step, label, backed[0] if backed else None, value)


def _wrong_field(step: Step, label: str, expected: Any, value: Any) -> list[Miss]:
    if value in (None, ""):
        shown_as = _label_of(expected, fields_of(step.turn))
        in_prose = not shown_as and mentions(step.turn.answer or "", expected)
        is_column = any(step.way.labels.get(row, label) for row in rows_of(step.turn) or ())
        if step.turn.fields is None and (in_prose or is_column):
            return unrecorded("fields")  # the text does not tell which value is the field
        note = "the answer shows no {slot}" + (": {expected} stands under {detail}" if shown_as else "")
        return failed(note, label, expected, None, shown_as)
    true_label = _label_of(value, step.evidence)
    note = "{slot} shows {actual}, " + ("which no evidence has" if expected is None else "not {expected}")
    if true_label and not step.way.labels.alike(true_label, label):
        note = "{slot} shows {actual}, which is really the {detail}"
    return failed(note, label, expected, value, true_label)


def _label_of(value: Any, records: Any) -> str | None:
    return min((key for key, found in labelled_values(records) if key and same(value, found)), default=None)


def order(step: Step) -> Misses:
    wanted = cast(Order, step.way.node.order)
    by, direction, rows = wanted.by, wanted.direction, rows_of(step.turn)
    if rows is None:
        return unrecorded("rows", by)
    values = [value for row in rows if (value := step.way.labels.get(row, by)) is not None and value != ""]
    in_order, inverted = (operator.le, operator.ge) if direction == "asc" else (operator.ge, operator.le)
    readings = sort_keys(values) if values else [[]]
    sorted_as = [all(map(in_order, keys, keys[1:])) for keys in readings]
    if not readings:
        return [Miss("unjudged", "{slot} {actual} mixes kinds of value; record all alike", by, direction, values)]
    if not any(sorted_as):
        exactly = any(all(map(inverted, keys, keys[1:])) for keys in readings)
        note = "the rows are " + ("exactly inverted" if exactly else "out of order")
        return failed(note + ": {slot} runs {actual}, not {expected}", by, direction, values)
    if not all(sorted_as):
        return [
            Miss(
                "unjudged",
                "{slot} {actual} can be read in two ways; record ISO dates or plain numbers",
                by,
                direction,
                values,
            )
        ]
    if not values and step.turn.rows is None:
        return unrecorded("rows", by)
    if len(values) < len(rows):
        return [Miss("unjudged", "a row has no {slot}; record it in each of rows", by)]
    if all(first == second for first, second in pairwise(readings[0])):
        return [Miss("untested", _NEVER_TWO, by)]
    return None


def direct_answer(step: Step) -> Misses:
    answer, texts = step.turn.answer, step.way.node.direct_answer
    if answer is None:
        return unrecorded("answer")
    opening, values = lead(answer), []
    for text in texts:
        value = fill(text, step)
        if value is not None and mentions(opening, value):
            return None
        values.append(value)
    if None in values:
        return unfilled(texts[values.index(None)])
    buried = any(mentions(answer, value) for value in values)
    note = "{expected} comes after the first sentence" if buried else "the answer does not give {expected}"
    return failed(note + ": {actual}", None, tuple(values), opening)


def usefulness(step: Step) -> Misses:
    node, answer, review = step.way.node, step.turn.answer, step.turn.review
    if review and review.useful is False:
        note = ("the model {detail}" if review.model else "the review") + " finds the answer useless"
        return failed(note + (": {actual}" if review.reason else ""), actual=review.reason, detail=review.model)
    if answer is None:
        return unrecorded("answer")
    if flaw := _flaw(answer) or (step.turn.asked_back and _flaw(step.turn.asked_back)):
        return failed(flaw, actual=answer)
    gap = None
    for text in node.must_say:
        if (value := fill(text, step)) is None:
            gap = unfilled(text)
        elif not mentions(answer, value):
            return failed("the answer does not say {expected}", None, value, answer)
    for text in node.must_not_say:
        if (value := fill(text, step)) is None:
            gap = unfilled(text)
        elif mentions(answer, value) or (step.turn.asked_back and mentions(step.turn.asked_back, value)):
            return failed("the answer says {expected}, which it must not", None, value, answer)
    if gap or node.must_say or node.direct_answer or (review and review.useful):
        return gap
    return [Miss("unjudged", _NOTHING_TO_GO_ON)]


def _flaw(answer: str) -> str | None:
    text = answer.strip()
    if not text:
        return "the answer is empty"
    if text[0] in "[{`" and _is_dump(_FENCE.sub("", text).strip()):
        return "the answer is a raw data dump"
    if ("(" in text or '"' in text or "\n" in text) and _STACK_TRACE.search(text):
        return "the answer shows a stack trace"
    return None


def _is_dump(text: str) -> bool:
    try:
        return isinstance(msgspec.json.decode(text), dict | list)
    except (ValueError, RecursionError):
        return bool(_PRINTED_RECORD.match(text))
