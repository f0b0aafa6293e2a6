"""Whether what the user sees is of use."""

import re
from collections.abc import Iterable

import msgspec

from treeaccept.binding.step import Step, Transition
from treeaccept.binding.texts import fill
from treeaccept.checks.base import Check, Stage
from treeaccept.checks.findings import Findings, failed, unfilled, unjudged, unrecorded
from treeaccept.text import among, lead, mentions
from treeaccept.tree.keys import Column, Key, fewer, more_accepted, never
from treeaccept.tree.scenario import Scenario

_STACK_TRACE = re.compile(
    r'Traceback \(most recent call last\)|File "[^"\n]{1,300}", line \d+|goroutine \d+ \[running\]'
    r"|\bat [\w$.<>]{1,300} ?\([^()\n]{1,300}\.[a-z]{1,5}:\d+(?::\d+)?\)"  # Java, JavaScript
    r"|\n[ \t]{1,9}at [^\n]{1,300}(?:\.[a-z]{1,5}:\d+:\d+|:line \d+)"  # JavaScript, .NET
)
_FENCE = re.compile(r"^```\w*|```$")
_PRINTED_RECORD = re.compile(r"""[\[\s]*\{\s*['"][^'"\n]+['"]\s*:""")
_NOTHING_TO_GO_ON = "nothing shows that the answer is useful; add direct_answer or must_say, or record a review"


class AnswerShape(Check):
    """The answer is another kind of thing."""

    name = "answer_shape"
    stage = Stage.SHAPE
    defect_class = "answer_shape_mismatch"
    keys = (
        Key(name, column=Column.SHAPE, place=12, heads_column=True, asks_less=more_accepted, decides=(defect_class,)),
    )
    gate = "business_usefulness_ok"

    def run(self, step: Step) -> Findings:
        expected, actual = step.asks[self.name], step.observation.turn.answer_shape
        if actual is None:
            return unrecorded("answer_shape")
        if among((actual,), expected):
            return None
        return failed("the answer is {actual}, not {expected}", expected=expected, actual=actual)


class DirectAnswer(Check):
    """The lead does not give it."""

    name = "direct_answer"
    stage = Stage.USEFULNESS
    defect_class = "business_utility_gap"
    keys = (
        Key(
            name,
            use="answers",
            column=Column.DIRECT_ANSWER,
            place=14,
            heads_column=True,
            asks_less=more_accepted,
            decides=(defect_class,),
        ),
    )
    gate = "direct_answer_ok"
    must_be_judged = True

    def run(self, step: Step) -> Findings:
        answer, texts = step.observation.answer, step.asks[self.name]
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
        return failed(note + ": {actual}", expected=tuple(values), actual=opening)


class Usefulness(Check):
    """The answer is empty, a stack trace or a data dump; `must_say` or `must_not_say` fails; a review says useless."""

    name = "usefulness"
    stage = Stage.USEFULNESS
    defect_class = "business_utility_gap"
    keys = (
        Key("must_say", place=17, asks_less=fewer, decides=(defect_class,)),
        Key("must_not_say", place=18, asks_less=fewer, decides=(defect_class,)),
        Key(
            name,
            type=str | None,
            default=None,
            use="guidance",
            place=19,
            heads_column=True,
            is_prose=True,
            asks_less=never,
        ),
    )
    gate = "business_usefulness_ok"
    must_be_judged = True

    def applies(self, transition: Transition) -> bool:
        return True

    def run(self, step: Step) -> Findings:
        asks, answer, review = step.asks, step.observation.answer, step.review
        if review and review.useful is False:
            note = ("the model {detail}" if review.model else "the review") + " finds the answer useless"
            return failed(note + (": {actual}" if review.reason else ""), actual=review.reason, detail=review.model)
        if answer is None:
            return unrecorded("answer")
        parts = step.observation.parts
        all_said = [part.answer or "" for part in parts] if parts else (answer,)  # also before a confirmation
        for said in all_said:
            if flaw := _flaw(said):
                return failed(flaw, actual=answer)
        gap = None
        for text in asks["must_say"]:
            if (value := fill(text, step)) is None:
                gap = unfilled(text)
            elif not mentions(answer, value):
                return failed("the answer does not say {expected}", expected=value, actual=answer)
        for text in asks["must_not_say"]:
            if (value := fill(text, step)) is None:
                gap = unfilled(text)
            elif any(mentions(said, value) for said in all_said):
                return failed("the answer says {expected}, which it must not", expected=value, actual=answer)
        if gap or asks["must_say"] or asks[DirectAnswer.name] or (review and review.useful):
            return gap
        return unjudged(_NOTHING_TO_GO_ON)

    def lint(self, scenario: Scenario, node: str) -> Iterable[str]:
        asks = scenario.tree.nodes[node].asks
        if scenario.role(node) != "supporting" and not (asks[DirectAnswer.name] or asks["must_say"]):
            yield f"the usefulness of `{node}` cannot be judged without a review; add `direct_answer` or `must_say`"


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
