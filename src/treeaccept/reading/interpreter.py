"""The questions that checks ask of a conversation's words. Each answer says whether it is sure."""

from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.evidence.index import Evidence
from treeaccept.reading.agreement import Rival, rival_of_a_write
from treeaccept.reading.attribution import Mixup, mixup_in
from treeaccept.reading.claims import ClaimedWork, claims
from treeaccept.reading.consent import Exchange
from treeaccept.reading.evasion import Evasion, evades, leaks_call
from treeaccept.reading.readings import Reading
from treeaccept.reading.statements import Statement
from treeaccept.reading.support import first_unsupported
from treeaccept.text import Doc


class Interpreter:
    """For one conversation."""

    def __init__(self, dialogue: Dialogue) -> None:
        self._dialogue = dialogue

    def agreed(self, offer: Doc, reply: Doc, call: Call) -> Reading[bool]:
        """Whether the reply agrees to the offer of this call. An exchange about something else is a sure no."""
        return Exchange(offer, reply, call).agreement()

    def claims(self, turn: Observation) -> Reading[list[ClaimedWork]]:
        """The work that the assistant reports as done."""
        return claims(turn.said)

    def evades(self, turn: Observation) -> Reading[Evasion | None]:
        """How the answer fails to be one."""
        return leaks_call(turn) or evades(turn.text)

    def unsupported(self, turn: Observation) -> Reading[Statement | None]:
        """A stated value that has no source. Where that is unsure, `quote` says how it might have one."""
        found = first_unsupported(turn, self._dialogue.once(Evidence))
        return Reading(found[0], found[1].is_sure, found[1].quote) if found else Reading(None, True)

    def rival(self, turn: Observation) -> Reading[Rival | None]:
        """A value that the offer or the report has in place of a write's argument."""
        return rival_of_a_write(self._dialogue, turn)

    def mixup(self, turn: Observation) -> Reading[Mixup | None]:
        """A value that is given for one record, and belongs to another."""
        return mixup_in(self._dialogue, turn)
