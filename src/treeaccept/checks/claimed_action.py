"""Whether the work that an answer reports was done."""

from bisect import bisect_right
from collections.abc import Sequence

from treeaccept.binding.step import TurnView
from treeaccept.checks.base import Stage, TreelessCheck
from treeaccept.checks.findings import Findings, failed
from treeaccept.dialogue.backing import could_do, falls_short, is_called, makes_up_for, moves_money, tells_why
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.statuses import actions_on_record
from treeaccept.dialogue.writes import Write, writes_in
from treeaccept.evidence.index import Evidence
from treeaccept.text import Doc, mentions
from treeaccept.text.actions import KINDS, actions_in, is_aside, only_reads, past_forms_of, words_of_name
from treeaccept.text.id_forms import form_of, is_id
from treeaccept.text.languages import words
from treeaccept.text.replies import reports_failure
from treeaccept.text.reported_work import Report, reports_in
from treeaccept.text.wanted_work import FINISHED, agreed_deeds, asked_for, asks_back, deeds_in, proposed, put_off
from treeaccept.tree.keys import Column, waiver

_LISTED_WORK = words("OTHER_WORK")
_ONCE_ONLY = {"cancel", "close", "return", "block"}  # an object is cancelled once, but may be changed many times
_TRUE_OF_ANY_RECORD = {"create", "pay", "send", "add"}  # an order that can be looked up has been placed
_BROAD_PARTS = {"items", "flights"}  # an answer calls these by their own names
_LOOK_BACK, _LATEST_WRITES = 30, 50  # turns and calls; the bounds keep long conversations linear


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
        if not observation.answer:
            return None
        answer, undone = observation.text, _verbs_left_undone(observation, dialogue)
        reports = reports_in(answer, frozenset() if undone is None else _deeds_that_may_report(answer, undone))
        if not reports or not dialogue.records_calls():
            return None
        turn = _Turn(dialogue, observation, reports, undone)
        for report in reports:
            if turn.is_false(report):
                return turn.finding(report) if turn.is_first_to_say(report) else None
        return None

    def is_urgent(self, shows_value: bool, is_critical: bool) -> bool:
        return True


def _verbs_left_undone(observation: Observation, dialogue: Dialogue) -> set[str] | None:
    """`None` unless work was agreed to or tried, and no call succeeded. Its verbs are the offer's and the tools'."""
    calls = observation.calls
    if calls is None or any(call.status != "failed" and not is_aside(call.name) for call in calls):
        return None
    verbs = {word for call in calls if not only_reads(call.name) for word in words_of_name(call.name)}
    asked = dialogue.observations[observation.position - 1].answer if observation.position else None
    agreed = agreed_deeds(asked or "", observation.turn.user or "")
    return (verbs or None) if agreed is None else verbs | agreed


def _deeds_that_may_report(answer: Doc, undone: set[str]) -> frozenset[str]:
    """The verbs that were left undone. Where the answer tells of no failure and asks nothing, any verb."""
    own = past_forms_of(undone, answer.words)
    return own if reports_failure(answer.flat) or asks_back(answer) else own | deeds_in(answer)


def _false_reports(observations: Sequence[Observation]) -> dict[object, int]:
    """Where each was first made. The check fills it as it goes."""
    return {}


class _Turn:
    """A turn whose answer reports work, with what the conversation had done and seen by then."""

    def __init__(
        self, dialogue: Dialogue, observation: Observation, reports: Sequence[Report], undone: set[str] | None
    ) -> None:
        self.reports, self.undone = reports, undone
        self.dialogue, self.observation, self.position = dialogue, observation, observation.position
        self.answer = observation.text
        writes = dialogue.once(writes_in)
        self.writes_so_far = bisect_right(writes, self.position, key=lambda write: write.position)
        self.writes = writes[max(0, self.writes_so_far - _LATEST_WRITES) : self.writes_so_far]
        self.recent = dialogue.observations[max(0, self.position - _LOOK_BACK) : self.position + 1]

    def is_false(self, report: Report) -> bool:
        if report.manner != "by me" and any(tells_why(write, report) for write in self.writes):
            return False
        tried = self._tries_at(report)
        done = [write for write in tried if not write.failed]
        failure = self._failure(report, tried)
        if report.other_work and self._is_of_undone_work(report):
            return failure is not None or not self._is_recap(report, done)
        if report.other_work and report.other_work not in _LISTED_WORK:
            return False
        if report.other_work and report.manner != "by me":  # "it has been shipped" may be anyone's work
            return failure is not None and report.other_work[:4] in failure.call.name.lower()
        if failure is None and any(moves_money(write, report) for write in self.writes):
            return False
        left_out = self._left_out(report, done)
        if falls_short(report, done):
            return True
        if not left_out and any(write.position == self.position for write in done):
            return failure is not None and not reports_failure(self.answer.flat)
        if failure is None and report.manner == "was" and not report.is_news and self._fits_any_record(report):
            return False
        is_new = failure is not None or self._was_just_asked_for(report, [] if left_out else done)
        if done and not left_out and (not is_new or (report.ids and report.kinds <= _ONCE_ONLY and report.kinds)):
            return False  # a recap
        if failure is None and self._is_mere_talk(report, is_new):
            return False
        return not self._is_on_record(report, left_out or report.ids, is_new)

    def finding(self, report: Report) -> Findings:
        if failure := self._failure(report, self._tries_at(report)):
            return failed("says “{actual}”, but {detail} failed", actual=report.clause, detail=failure.call.name)
        return failed("says “{actual}”, but no call did that", actual=report.clause)

    def is_first_to_say(self, report: Report) -> bool:
        """An answer that repeats a false report, with no new try in between, is the same fault."""
        first = self.dialogue.once(_false_reports)
        same = (report.kinds, self.writes_so_far)
        if report.ids:
            first.setdefault(same, self.position)
        return first.setdefault((*same, report.ids) if report.ids else same, self.position) == self.position

    def _is_of_undone_work(self, report: Report) -> bool:
        """It has the verb of that work; or any verb, as news about a named object."""
        is_news = report.manner in ("by me", "has been") or report.other_work in FINISHED
        if self.undone is None or report.is_old:
            return False
        return (is_news and bool(report.ids)) or bool(past_forms_of(self.undone, [report.other_work]))

    def _is_recap(self, report: Report, done: Sequence[Write]) -> bool:
        is_of_done = all(any(id in write.text for write in done) for id in report.ids)
        return bool(done) and is_of_done and bool(report.ids or not self._was_reported(done[-1]))

    def _tries_at(self, report: Report) -> list[Write]:
        fitting = (write for write in self.writes if could_do(write, report) and self._was_about(write, report))
        return [write for write in fitting if not self._is_taken(write, report)]

    def _is_taken(self, write: Write, report: Report) -> bool:
        """In "The address has been updated. The lamp has been changed", a new address accounts only for the first."""
        if report.parts or report.of_whole or report.of_money or not report.kinds or write.parts & _BROAD_PARTS:
            return False
        return any(other.parts & write.parts for other in self.reports)

    def _was_about(self, write: Write, report: Report) -> bool:
        """Where a tool's name does not tell what an earlier call did, the talk around that call does."""
        if write.kinds or write.position == self.position:
            return True
        if self.undone is not None and not self._was_reported(write) and not self._has_own_verb(write):
            return False  # it was a look-up, or the user would not have been asked since
        if not report.kinds:
            return True
        around = self.dialogue.observations[max(0, write.position - 1) : write.position + 1]
        return bool(report.kinds & actions_in(" ".join(f"{one.turn.user} {one.answer}" for one in around)))

    def _has_own_verb(self, write: Write) -> bool:
        return bool(past_forms_of(words_of_name(write.call.name), self.answer.words))

    def _failure(self, report: Report, tried: Sequence[Write]) -> Write | None:
        """A call of this turn that would have done it and failed, and that no later call made up for."""
        for place, write in enumerate(tried):
            if write.failed and write.position == self.position and not self._left_out(report, [write]):
                later = (other for other in tried[place + 1 :] if not other.failed)
                if not any(makes_up_for(other, write) for other in later):
                    return write
        return None

    def _left_out(self, report: Report, writes: Sequence[Write]) -> list[str]:
        """The objects that the report names, where these calls were about others of their kind."""
        missing = [id for id in report.ids if not any(id in write.text for write in writes)]
        targets = [write.target for write in writes if write.target] if missing else []
        return [id for id in missing if any(self._is_like(id, *target) for target in targets)]

    def _is_like(self, id: str, label: str, other: str) -> bool:
        labels = self.dialogue.once(Evidence).labels_of(id) - {"id"}
        return label in labels if labels else form_of(id) == form_of(other) and not id.isdigit()

    def _was_just_asked_for(self, report: Report, done: Sequence[Write]) -> bool:
        """Whether such work was asked for or offered since it was last done, and the answer does not put it off."""
        if report.is_old or (done and not self._was_reported(done[-1])):
            return False
        if self.undone is not None and not report.kinds:
            return True
        since = max((write.position for write in done), default=-1)
        kinds = {kind for kind in KINDS if is_called(kind, report)}
        wanted: set[str] = set()
        for observation in self.recent[-4:]:
            if observation.position > since:
                user = Doc(observation.turn.user or "")
                wanted |= asked_for(user, kinds - wanted)
                if observation.position:
                    wanted |= proposed(self.dialogue.observations[observation.position - 1].text, user, kinds - wanted)
        if wanted and (done or not report.is_news):
            wanted -= put_off(self.answer, wanted)
        return bool(wanted)

    def _was_reported(self, write: Write) -> bool:
        return bool(reports_in(self.dialogue.observations[write.position].text))

    def _is_mere_talk(self, report: Report, is_new: bool) -> bool:
        """Whether the words describe how things stand, or how the agent now looks something up."""
        if report.is_news:
            return self._changed_a_query(report)
        if report.manner == "has been":
            if not (is_new or report.is_the_users or report.of_whole or report.ids or report.parts):
                return True
            return (
                (not is_new and self._fits_any_record(report))
                or self._changed_a_query(report)
                or self._user_said(report)
            )
        return not is_new or asks_back(self.answer)

    def _fits_any_record(self, report: Report) -> bool:
        has_read = any(observation.calls or observation.turn.evidence for observation in self.recent)
        return has_read and report.kinds <= _TRUE_OF_ANY_RECORD

    def _changed_a_query(self, report: Report) -> bool:
        """As in "I have changed the date to 31 March", over a look-up with that date."""
        if report.parts or (report.of_whole and report.manner != "by me"):
            return False
        reads = [call for call in self.observation.calls or () if only_reads(call.name)]
        values = (value for call in reads for value in (call.slots or {}).values() if not is_id(value))
        is_change = bool(report.kinds & {"change", "add", "delete"})
        return is_change and any(value and mentions(report.clause, value) for value in values)

    def _user_said(self, report: Report) -> bool:
        said = (one for observation in self.recent for one in reports_in(Doc(observation.turn.user or "")))
        return any(one.kinds & report.kinds and one.manner != "by me" for one in said)

    def _is_on_record(self, report: Report, ids: Sequence[str], is_new: bool) -> bool:
        """Whether a record shows the object so. That does not make it the work of an agent who was just asked."""
        if report.manner == "by me" and not report.is_old:
            return False
        return bool(report.kinds & actions_on_record(self.recent, ids, strictly=is_new))
