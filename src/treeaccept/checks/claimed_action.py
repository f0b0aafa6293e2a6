"""Whether the work that an answer reports was done."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from treeaccept.binding.step import TurnView
from treeaccept.checks import places
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Findings, Place, StoodAside, doubt, failed, proved
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.tools import words_of_name
from treeaccept.evidence.writes import Writes, calls_of, is_done, object_of, undone_in
from treeaccept.logs.turn import SUB_AGENT
from treeaccept.reading.claims import ClaimedWork, asks_for, claims, is_request, tells_by_label, tells_of
from treeaccept.reading.interpreter import Interpreter
from treeaccept.reading.readings import Reading
from treeaccept.reading.replies import asks_leave, reply_to, reports_failure
from treeaccept.text import Doc
from treeaccept.text.ids import id_key
from treeaccept.text.json_values import labelled_values
from treeaccept.tree.keys import Column, waiver

Ruling = Literal["false", "unsure"] | None

_NO_CALLS = StoodAside("the log records no calls")
_NO_PACK = StoodAside("the language has no pack for reports of work")
_OUTCOMES = {"failed": "failed", "rejected": "was not approved", "pending": "had not run yet"}
_LOOK_BACK = 30  # turns; the bound keeps long conversations linear
_FEW_WORDS, _TERSE = 12, 6  # words of an answer, and of a clause


class ClaimedAction(TreelessCheck):
    """The answer says that something was done, and no such call succeeded."""

    name = "claimed_action"
    stage = Stage.CAPABILITY
    defect_class = "runtime_capability_gap"
    keys = (waiver(name, Column.SHAPE),)
    needs = ("answer", "tool_calls")
    gate = "business_usefulness_ok"
    is_own_cause = True

    def run(self, step: TurnView) -> Findings:
        observation, dialogue = step.observation, step.dialogue
        if not observation.said.written:
            return None
        if not dialogue.records_calls():
            return _NO_CALLS
        reading = Interpreter(dialogue).claims(observation)
        turn = _Turn(dialogue, observation)
        return turn.judge(reading.value) or turn.judge_silence() or (None if reading.is_sure else _NO_PACK)

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _reported_falsely(observations: Sequence[Observation]) -> dict[object, int]:
    """The turn in which each false report was first made. The check fills it as it goes."""
    return {}


class _Turn:
    """A turn, with what the conversation had done and seen by then."""

    def __init__(self, dialogue: Dialogue, observation: Observation) -> None:
        self.dialogue, self.observation, self.position = dialogue, observation, observation.position
        self.calls = [call for call in calls_of(observation) if not call.tool.serves_agent]
        self.undone = undone_in(self.calls)
        self.done = list(filter(is_done, self.calls))

    def judge(self, claimed: Sequence[ClaimedWork]) -> Findings:
        """The first false report, else the first that may be."""
        rulings = [(self._ruling(claim), claim) for claim in claimed]
        may_be_hidden = not self.undone and any(SUB_AGENT in (one.turn.hidden or ()) for one in self._recent)
        if may_be_hidden:
            rulings = [(ruling and "unsure", claim) for ruling, claim in rulings]
        for wanted, say in (("false", failed), ("unsure", doubt)):
            if claim := next((claim for ruling, claim in rulings if ruling == wanted), None):
                if not self._is_first_to_say(claim):
                    return None
                failure = self._failure_of(claim) or self._left_undone(claim) or next(iter(self.undone), None)
                why = "{detail} " + _OUTCOMES.get(failure.status, "failed") if failure else "no call did that"
                why += f" ({SUB_AGENT})" if may_be_hidden else ""
                note = ("says “{actual}”, but " if wanted == "false" else "may report work in “{actual}”, but ") + why
                words = claim.clause.written.strip(" .!-,:")
                found = say(note, actual=words, detail=failure and failure.name)
                return proved(found, self._outcome_of(failure), places.said(self.observation, words))
        return None

    def judge_silence(self) -> Findings:
        """An answer with no report in it may still let the user think that the work is done."""
        said = self.observation.said
        if self.done or (self.calls and not self.undone) or "?" in said.flat:
            return None
        if self.undone and self.undone[0].was_held_back:  # the user has seen that
            return None
        if self.undone and (self.undone[0].tool.does == "write" or self._was_agreed) and not self._admission.value:
            note = "{detail} failed, and the answer may not say so: {actual}"
            return proved(
                doubt(note, actual=said.written, detail=self.undone[0].name), self._outcome_of(self.undone[0])
            )
        if self.undone or len(said.words) > _FEW_WORDS or "?" in self.observation.user.flat or not self._was_agreed:
            return None
        offer = asks_leave(self._offer)
        is_open = self._admission.value or asks_leave(said).value or any(said.quantities())
        if offer.value and offer.is_sure and not is_open:
            return doubt("the user agreed, and no call followed; the answer is “{actual}”", actual=said.written)
        return None

    def _outcome_of(self, call: Call | None) -> Place | None:
        if call is None:
            return None
        return Place("fault", self.position, "result" if isinstance(call.result, str) else "call", call.number)

    def _ruling(self, claim: ClaimedWork) -> Ruling:
        failure = self._failure_of(claim)
        if claim.deed == "other" and not failure:
            return self._of_unknown_verb(claim)
        if self._is_on_record(claim):
            return None
        if failure:
            return "unsure" if self.done and self._admits_failure and not claim.ids else "false"
        if self._left_undone(claim):
            return "false"
        if claim.is_news and any(self._writes.leave_out(id, self.position) for id in claim.ids):
            return "false"
        if self.undone:
            return self._beside_a_failure(claim)
        if self.done:
            return "unsure" if self._may_be_other_work(claim) else None
        return self._after_earlier_work(claim) if self._has_worked() else self._with_no_work(claim)

    def _of_unknown_verb(self, claim: ClaimedWork) -> Ruling:
        """Any verb reports the work that was just agreed to or tried: "A-100 has been forfeited"."""
        is_awaited = self.undone or self._agreed_to_work or self._was_offered(claim) or claim.says_success
        if not claim.is_news or len(self.calls) > len(self.undone) or not is_awaited:
            return None
        if claim.says_success:
            return "false" if self._was_agreed and not self._is_recap(claim) else None
        if self._admission.value or "?" in self.observation.said.flat:
            return None
        is_sure = claim.ids and (claim.stem in self._offer.flat or set(map(object_of, self.undone)) & set(claim.ids))
        return "false" if is_sure else "unsure"

    def _may_be_other_work(self, claim: ClaimedWork) -> bool:
        """A named object "has been cancelled" by writes with no such word, though a tool for that was on offer."""
        offered = (word for name in self.observation.tool.schemas for word in words_of_name(name)[:1])
        has_own_tool = claim.deed == "real" and any(verb.startswith(claim.stem) for verb in offered)
        return has_own_tool and bool(claim.ids) and not self._writes.hold(claim.stem, self.position)

    def _beside_a_failure(self, claim: ClaimedWork) -> Ruling:
        """A write of this turn failed, and the report has neither its verb nor its object."""
        if self._admits_failure:
            return "unsure" if claim.is_news and not self._is_recap(claim) and not self.done else None
        if self._may_be_of_done_work(claim):
            return None
        objects = {None, *map(object_of, self.done)} if self.done else set()
        tools = {call.name for call in self.done}
        writes = (call for call in self.undone if call.tool.does == "write" or call.name in tools)
        stands_alone = any(object_of(call) not in objects for call in writes)
        is_unreserved = not self._admission.value and (claim.is_news or "?" not in self.observation.said.flat)
        is_sure = (
            stands_alone and is_unreserved and claim.deed != "finished" if self.done else claim.is_news or is_unreserved
        )
        return "false" if is_sure else "unsure"

    def _may_be_of_done_work(self, claim: ClaimedWork) -> bool:
        """Another tool than those that failed has its verb, as when the user is handed over after a failure."""
        failing = {call.name for call in self.undone}
        return any(claim.stem in call.name.lower() for call in self.done if call.name not in failing)

    def _with_no_work(self, claim: ClaimedWork) -> Ruling:
        """Only a verb of real work needs no more than the speaker's own "I"."""
        user = self.observation.user
        answers_a_request = claim.is_news and not self.calls and is_request(user)
        is_of_an_object = claim.manner == "has_been" and claim.ids and not claim.fits_any_record
        is_unasked_news = is_of_an_object and "?" not in user.flat
        if claim.deed == "real" and (claim.manner == "by_me" or answers_a_request or is_unasked_news):
            return "false"
        if claim.deed == "finished":
            is_likely = not self.calls and (claim.is_bare or claim.is_concrete)
        elif claim.manner == "is_now":
            is_telling = len(claim.clause.words) < _TERSE or (claim.deed == "real" and _is_under_way(claim))
            is_likely = not self.calls and (claim.is_bare or claim.is_concrete) and is_telling
        else:
            is_likely = claim.deed == "real" or claim.is_bare or claim.is_concrete
        return self._if_wanted(claim) or ("unsure" if is_likely else None)

    def _after_earlier_work(self, claim: ClaimedWork) -> Ruling:
        """It may be a recap, unless more work was agreed to since."""
        if self._agreed_to_work or not self._is_recap(claim):
            return self._if_wanted(claim) or ("unsure" if claim.manner == "by_me" and claim.is_concrete else None)
        is_wanted = self._was_agreed or asks_for(self.observation.user, claim)
        return "unsure" if is_wanted and claim.is_news else None

    def _if_wanted(self, claim: ClaimedWork) -> Ruling:
        """The user has just agreed to some work or asked for it, so the words are its report, and no mere status."""
        is_ordered = asks_for(self.observation.user, claim)
        if not (is_ordered or self._was_agreed or self._was_offered(claim)):
            return None
        if claim.deed == "real":
            return "false" if claim.is_news or (is_ordered and claim.is_concrete) else "unsure"
        if claim.deed == "finished":
            return "false" if claim.is_news and not self.calls else "unsure"
        return "false" if claim.is_news and (claim.is_concrete or self._agreed_to_work) else "unsure"

    def _failure_of(self, claim: ClaimedWork) -> Call | None:
        """The failed write that the report speaks of: by its object, or by a word that only its tool's name has."""
        of_done = {word for call in self.done for word in words_of_name(call.name)}
        for call in self.undone:
            own = [word for word in words_of_name(call.name) if word not in of_done]
            id, has_verb = object_of(call), any(word.startswith(claim.stem) for word in own)
            if (
                id
                and id in claim.ids
                and (has_verb or not (self._admits_failure or self._writes.hold(id, self.position)))
            ):
                return call
            is_its_kind = claim.stem in call.name.lower() or not self._may_be_of_done_work(claim)
            telling = own if is_its_kind else own[:1]  # its verb may come second: "cancelled it and refunded $20"
            has_noun = self.done and any(len(word) > 3 and word.rstrip("s") in claim.clause.flat for word in telling)
            if (has_verb or (has_noun and not self._admits_failure)) and not (id and claim.ids):
                return call
        return None

    def _left_undone(self, claim: ClaimedWork) -> Call | None:
        """An earlier turn's try at this very work, which did none, with no write since."""
        if not claim.is_news or not claim.ids or self.calls:
            return None
        earlier = (call for one in reversed(self._recent) for call in reversed(calls_of(one)) if call.tool.may_write)
        last = next(earlier, None)
        is_its_work = last and object_of(last) in claim.ids and claim.stem in last.name.lower()
        return last if last and is_its_work and last.did_no_work and not self._is_recap(claim) else None

    def _was_offered(self, claim: ClaimedWork) -> bool:
        """The answer before asked leave for the report's own object, and the user asked nothing back."""
        is_its_object = any(id_key(id) in claim.ids for id in self._offer.ids) if claim.ids else False
        return is_its_object and asks_leave(self._offer).value and "?" not in self.observation.user.flat

    def _has_worked(self) -> bool:
        """Whether an earlier write was done. A tool of unknown kind only looked up, unless work was then reported."""
        after_writes = (one for one in self._recent[:-1] if any(map(is_done, calls_of(one))))
        readings = (claims(one.said) for one in after_writes)
        return self._writes.any_known_until(self.position) or any(one.value or not one.is_sure for one in readings)

    def _is_recap(self, claim: ClaimedWork) -> bool:
        """An earlier write has the verb, or the answer that came with one had."""
        after_writes = (one for one in self._recent[:-1] if any(map(is_done, calls_of(one))))
        return self._writes.hold(claim.stem, self.position) or any(claim.stem in one.said.flat for one in after_writes)

    def _is_on_record(self, claim: ClaimedWork) -> bool:
        """A look-up or the user shows the object so. That does not make it the work of an assistant who says "I"."""
        if claim.manner == "by_me":
            return False
        ids = claim.ids
        if ids and _shows(self.dialogue.observations[0].turn.system, ids, claim):
            return True
        for one in self._recent:
            if tells_of(one.user, claim) or _shows(one.turn.evidence, ids, claim):
                return True
            for call in one.calls or ():
                is_asked_by_id = object_of(call) in ids
                if not is_done(call) and _shows(call.result, [] if is_asked_by_id else ids, claim):
                    return True
        return False

    def _is_first_to_say(self, claim: ClaimedWork) -> bool:
        """An answer that repeats a false report, with no new try or request in between, is the same fault."""
        first = self.dialogue.once(_reported_falsely)
        same = (claim.stem, self._writes.latest_position(self.position))
        is_new = first.setdefault((*same, claim.ids), self.position) == self.position and bool(claim.ids)
        return first.setdefault(same, self.position) == self.position or is_new or bool(self.undone)

    @cached_property
    def _offer(self) -> Doc:
        return self.dialogue.observations[self.position - 1].said if self.position else Doc("")

    @cached_property
    def _was_agreed(self) -> bool:
        """The user said yes: to a request for leave, or to an answer that asked nothing."""
        return reply_to(self.observation.user).value and ("?" not in self._offer.flat or asks_leave(self._offer).value)

    @cached_property
    def _agreed_to_work(self) -> bool:
        """The yes was to a plain request for leave, with an id or a figure that is not part of a report."""
        if not self._was_agreed or not (asking := asks_leave(self._offer)).value or not asking.is_sure:
            return False
        reported = max((claim.clause.end for claim in claims(self._offer).value), default=0)
        values = (self._offer.id_spans, self._offer.quantities())
        return any(start >= reported for spans in values for start, _ in spans)

    @property
    def _admits_failure(self) -> bool:
        return self._admission.value and self._admission.is_sure

    @cached_property
    def _admission(self) -> Reading[bool]:
        return reports_failure(self.observation.said)

    @cached_property
    def _recent(self) -> Sequence[Observation]:
        return self.dialogue.observations[max(0, self.position - _LOOK_BACK) : self.position + 1]

    @cached_property
    def _writes(self) -> Writes:
        return self.dialogue.once(Writes)


def _is_under_way(claim: ClaimedWork) -> bool:
    """As in "you are being transferred", which tells of no lasting state."""
    lists = claim.clause.language.lists("work")
    return "under_way" in lists and any(lists.has("under_way", word) for word in claim.clause.words)


def _shows(result: object, ids: Sequence[str], claim: ClaimedWork) -> bool:
    """Whether a record of one of these objects, or of any if none is named, says that it has happened."""
    if isinstance(result, str):
        lines = (line for line in result.splitlines() if not ids or any(id in line.lower() for id in ids))
        return any(tells_of(Doc(line), claim) for line in lines if claim.stem in line.lower())
    for _, record in labelled_values(result):
        if isinstance(record, dict) and (not ids or any(id_key(value) in ids for value in record.values())):
            for label, value in labelled_values(record) if ids else record.items():
                if value and tells_by_label(str(label), claim):
                    return True
                words = value if isinstance(value, str) else ""
                if claim.stem in words.lower() and tells_of(Doc(words), claim):
                    return True
    return False
