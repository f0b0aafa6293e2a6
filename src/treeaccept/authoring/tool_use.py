"""What an agent's log shows of its tools: which are one step, what each acts on, and what came before it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from treeaccept.authoring.visits import node_id
from treeaccept.dialogue.calls import Call
from treeaccept.dialogue.observation import Dialogue
from treeaccept.dialogue.slot_aliases import Labels, without_blanks
from treeaccept.dialogue.tools import Tool, words_of_name
from treeaccept.logs.turn import Slots
from treeaccept.text.ids import ID_WORDS, is_id

MOSTLY = 0.8
_WAY_TO_FIND = re.compile(r"[_.-]by[_.-].*|(?<=[a-z])By[A-Z].*")  # find_user_by_email, findUserByPhone
_HAND_OVER = re.compile(r"(?i)transfer.*(back|human|agent|operator|support)|hand_?(off|over)|escalat")


class Use(NamedTuple):
    """One call."""

    node: str
    call: Call
    slots: Slots
    dialogue: Dialogue
    position: int
    latest: dict[str, "Use"]  # of each node, the last call before it that succeeded


@dataclass
class ToolNode:
    name: str
    uses: list[Use] = field(default_factory=list)

    @cached_property
    def tools(self) -> list[str]:
        return sorted({use.call.name for use in self.uses})

    @cached_property
    def acts(self) -> bool:
        """Whether it changes something of the user's. Handing over to a person does not."""
        return any(use.call.tool.may_write for use in self.uses) and not _HAND_OVER.search(self.tools[0])

    @cached_property
    def turns(self) -> int:
        return len({(id(use.dialogue), use.position) for use in self.uses})

    @cached_property
    def user_texts(self) -> int:
        return len({use.dialogue.observations[use.position].turn.user for use in self.uses})

    @cached_property
    def object(self) -> str | None:
        """The slot of what it acts on: an argument that is mostly an id. One that its name has wins, else the first."""
        having = Counter(slot for use in self.uses for slot in _ids_among(use.slots))
        usual = [slot for slot, count in having.items() if count >= MOSTLY * len(self.uses)]
        own_words = set(words_of_name(self.name))
        return min(usual, key=lambda slot: own_words.isdisjoint(words_of_name(slot)[:1]), default=None)


def _ids_among(slots: Slots) -> list[str]:
    """Those that are named as ids come first."""
    scalars = [slot for slot, value in slots.items() if slot.strip() and isinstance(value, str | int)]
    named = [slot for slot in scalars if not ID_WORDS.isdisjoint(words_of_name(slot)[-1:])]
    return named or [slot for slot in scalars if is_id(slots[slot]) and not str(slots[slot]).isdigit()]


def is_agents_log(dialogues: Sequence[Dialogue]) -> bool:
    """It has no tags, and some tool in it changes something."""
    observations = [observation for dialogue in dialogues for observation in dialogue.observations]
    if any(one.turn.node is not None or one.turn.family for one in observations):
        return False
    writes = (call for one in observations for call in one.calls or () if call.tool.does == "write")
    return any(not _HAND_OVER.search(call.name) for call in writes)


def tool_nodes(dialogues: Sequence[Dialogue], labels: Labels) -> dict[str, ToolNode]:
    """In the order in which they usually come. Look-ups that differ only in what they search by are one node."""
    calls = (call for one in dialogues for observation in one.observations for call in observation.calls or ())
    tools = {call.name: call.tool for call in calls if call.name.strip() and not call.tool.serves_agent}
    names = _node_names([tools[name] for name in sorted(tools)])
    nodes = {name: ToolNode(name) for name in names.values()}
    places: dict[str, list[int]] = defaultdict(list)
    for dialogue in dialogues:
        latest: dict[str, Use] = {}
        for observation in dialogue.observations:
            for call in (call for call in observation.calls or () if call.name in names):
                name = names[call.name]
                slots = without_blanks({labels.slot(label): value for label, value in (call.slots or {}).items()})
                use = Use(name, call, slots, dialogue, observation.position, latest)
                nodes[name].uses.append(use)
                if name not in latest:
                    places[name].append(len(latest))
                if call.status != "failed":
                    latest = latest | {name: use}
    return dict(sorted(nodes.items(), key=lambda item: sum(places[item[0]]) / len(places[item[0]])))


def _node_names(tools: Sequence[Tool]) -> dict[str, str]:
    stems = {tool.name: tool.name if tool.may_write else _WAY_TO_FIND.sub("", tool.name) for tool in tools}
    shared = Counter(stems.values())
    return {tool: node_id(stem if shared[stem] > 1 else tool) for tool, stem in stems.items()}
