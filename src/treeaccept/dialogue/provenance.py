"""Where the values of a conversation's answers and calls come from, followed turn by turn."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from treeaccept.dialogue.observation import Observation
from treeaccept.text import shown
from treeaccept.text.grounding import Answers, Sources, Unsourced, invented_id, may_state_values
from treeaccept.text.pattern import lazy

# A record with only these keys says where something was found, and not what.
_REFERENCE_KEYS = frozenset(
    "id ids uid uuid _id key ref refs reference source sources source_id url uri link href doc doc_id docs document "
    "document_id chunk chunk_id record record_id row row_id file filename path page line section title table "
    "collection index query sql tool type kind score rank".split()
)
_REFERENCE_WORDS = 5
_PROSE_WORDS = 8
_PROGRAM = lazy(r"(?s)```(?!json|text|csv|markdown|md)\w+\n.*?```")  # its numbers state nothing


class InventedId(NamedTuple):
    tool: str
    key: str
    value: str
    nearest: str | None


def only_names_sources(evidence: Any) -> bool:
    """Whether recorded evidence is references, such as `[{"id": 7}]` or `["ledger.xlsx"]`, and holds no data."""
    for record in evidence if type(evidence) is list else (evidence,):
        if type(record) is dict:
            if not _REFERENCE_KEYS.issuperset(record) or not record:
                return False
            for value in record.values():
                if type(value) in (dict, list) and not only_names_sources(value):
                    return False
        elif type(record) is not int and (type(record) is not str or record.count(" ") >= _REFERENCE_WORDS):
            return False
    return bool(evidence)


def hides_its_sources(observation: Observation) -> bool:
    """Whether the assistant may have been told something in this turn that the log does not show."""
    evidence, calls = observation.turn.evidence, observation.calls
    if evidence is not None and not only_names_sources(evidence):
        return False
    if not calls:
        return evidence is not None or calls is None
    return any(call.status == "unknown" for call in calls)


class Provenance:
    """One conversation. Its turns are taken in as far as they are asked about, and each only once."""

    def __init__(self, observations: Sequence[Observation]) -> None:
        self._observations = observations
        self._sources = Sources()
        self._answers = Answers(self._sources)
        self._questions: list[str] = []
        self._invented: list[InventedId | None] = []  # for each turn that was taken in
        self._shown: list[bool] = []  # the same: whether the log shows the sources of its answer
        self._unsourced: dict[int, Unsourced | None] = {}  # by position, for the answers that were asked about
        self._trees: set[str] = set()
        self._was_told = False  # by a system prompt or a tool, and the log shows what
        self._was_hidden = False  # some turn hid its sources
        self._may_hide_ids = all(call.status == "unknown" for one in observations for call in one.calls or ())

    def add_tree(self, name: str, written: object) -> None:
        """What a tree's author wrote is a source too."""
        if name not in self._trees:
            self._trees.add(name)
            self._sources.add(written)

    def shows_sources(self, observation: Observation) -> bool:
        """Whether the log shows all that this turn may have answered from."""
        self._take_in(observation.position)
        return self._shown[observation.position]

    def unsourced_value(self, observation: Observation) -> Unsourced | None:
        position = observation.position
        if position not in self._unsourced:
            self._take_in(position)
            answer, question = observation.answer or "", observation.turn.user or ""
            prose = shown(_PROGRAM.sub("", answer)) if "```" in answer else observation.text
            self._unsourced[position] = self._answers.first_unsourced(prose, question)
        return self._unsourced[position]

    def invented_id(self, observation: Observation) -> InventedId | None:
        self._take_in(observation.position)
        return self._invented[observation.position]

    def _take_in(self, last: int) -> None:
        for position in range(len(self._invented), last + 1):
            if position:
                self._settle_answer(self._observations[position - 1])
            observation = self._observations[position]
            self._invented.append(self._take_in_turn(observation))
            if hides_its_sources(observation):
                self._was_hidden = True
                self._may_hide_ids |= bool(observation.capabilities or observation.turn.evidence)
                self._shown.append(False)
            else:
                has_its_own = bool(observation.calls or observation.turn.evidence)
                self._shown.append(has_its_own or (self._was_told and not self._was_hidden))

    def _settle_answer(self, observation: Observation) -> None:
        """Judges it before later sources come in. If it cannot be judged, its values are not doubted afterwards."""
        if observation.position in self._unsourced or not may_state_values(observation.text):
            return
        if self._shown[observation.position]:
            self.unsourced_value(observation)
        else:
            self._sources.add(observation.answer)

    def _take_in_turn(self, observation: Observation) -> InventedId | None:
        turn, sources = observation.turn, self._sources
        sources.add(turn.system, turn.user, turn.given)
        if turn.user:
            self._questions.append(turn.user)
        elif not turn.given and (observation.position or not turn.system):
            self._may_hide_ids = True
        invented = None
        for call in observation.calls or ():
            if not (invented or self._may_hide_ids) and (
                found := invented_id(call.arguments, sources, self._questions)
            ):
                invented = InventedId(call.name, *found, sources.nearest_id(found[1].lower()))
            sources.add(_without_prose(call.arguments), call.result)
            self._may_hide_ids |= call.status == "unknown"
        sources.add(turn.state, turn.evidence)
        self._was_told |= bool(turn.system or turn.evidence or observation.calls)
        return invented


def _without_prose(arguments: Any) -> Any:
    """What a call ran with may be told to the user. But a note or a draft is only the assistant's own word."""
    if not isinstance(arguments, dict):
        return None
    return {key: value for key, value in arguments.items() if type(value) is not str or value.count(" ") < _PROSE_WORDS}
