"""The assistant: understand the question, carry the conversation's scope over, act."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from threading import Lock

from .actions import ACTIONS, Memory, Turn
from .faults import Fault
from .ledger import Ledger, Record, Scope
from .phrases import VOICES
from .understanding import Question, understand


class Assistant:
    """Call it with a request and get a turn result. It understands `user` alone, and never reads `given`."""

    def __init__(self, faults: Iterable[str] = ()) -> None:
        self._faults = frozenset(map(Fault, faults))
        self._ledger = Ledger()
        self._memories: dict[str, Memory] = {}
        self._lock = Lock()  # one SQLite connection serves all threads

    def __call__(self, request: Record) -> Record:
        question = understand(request["user"])
        voice = VOICES[question.language]
        with self._lock:
            memory = self._recall(request)
            reply = self._reply(question, Turn(self._ledger, memory, voice, self._faults))
            result: Record = voice.localize({**reply, "state": _state(memory)})
        return result

    def _recall(self, request: Record) -> Memory:
        conversation = request["conversation"]
        # An empty history starts afresh, so that a second run may use the same ids.
        if conversation not in self._memories or request.get("history") == []:
            self._memories[conversation] = Memory(Scope())
        return self._memories[conversation]

    def _reply(self, question: Question, turn: Turn) -> Record:
        intent = question.intent
        if intent is None:
            return {"answer": turn.voice.say("unknown"), "error": "The question was not understood"}
        if Fault.WRONG_ACTION in self._faults and intent == "purchase_documents" and question.by_pronoun:
            intent = "supplier_documents"

        scope = self._scope(question, turn.memory.scope)
        if scope != turn.memory.scope:
            turn.memory.scope, turn.memory.purchases = scope, None

        route = {"intent": intent, "route_family": "inventory"}
        if scope.item is None and intent != "stock_on_date":
            ask = {"answer": turn.voice.say("which_item"), "answer_shape": "clarification"}
            return {**route, **ask, "capability": [], "fields": {}, "rows": [], "evidence": []}
        return route | ACTIONS[intent](turn)

    def _scope(self, question: Question, before: Scope) -> Scope:
        """What the question names, over what the conversation held."""
        intent, faults = question.intent, self._faults
        if intent == "stock_on_date" or (Fault.FORGOTTEN_ITEM in faults and question.by_pronoun):
            before = replace(before, item=None)
        if Fault.LOST_DATE in faults and intent == "supplier_of_item" and question.casual:
            before = replace(before, date=None)
        if Fault.LOST_SAME_DATE in faults and question.same_date:
            before = replace(before, date=None)
        if Fault.IGNORED_SELECTION in faults and intent == "sale_trace" and question.selected:
            return before
        return replace(before, **question.slots)


def _state(memory: Memory) -> Record:
    state = {slot: value for slot, value in asdict(memory.scope).items() if value}
    if purchases := memory.purchases:
        state["provenance"] = {"supplier": purchases[0]["supplier"], "documents": [p["document"] for p in purchases]}
    return state
