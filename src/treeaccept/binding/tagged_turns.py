"""How turns were understood, for someone who debugs a mapping or a wording."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import structs

from treeaccept.binding.identify import Identified, Identifier
from treeaccept.binding.reviews import review_of
from treeaccept.binding.rules import Rules
from treeaccept.dialogue.observation import Observation, observe
from treeaccept.dialogue.secrets import recorded_values
from treeaccept.logs.turn import Conversation, Turn
from treeaccept.privacy import KnownSecrets
from treeaccept.text import shown_values


def bound_turns(rules: Rules, conversations: Iterable[Conversation]) -> Iterator[dict[str, Any]]:
    identifier, uses = Identifier(rules), Counter[str]()
    for conversation in conversations:
        turns = conversation.turns
        if rules.scenarios:
            turns = [
                _tagged(part, identified, rules)
                for identified in identifier.identify(observe(conversation, rules.conventions))
                for part in identified.observation.parts or [identified.observation]
            ]
        name = turns[0].conversation
        uses[str(name)] += 1  # ids are local to a file, and the output is one file
        if uses[str(name)] > 1:
            name = f"{name} #{uses[str(name)]}"
        secrets = KnownSecrets([recorded_values(turn) for turn in turns])
        for position, turn in enumerate(turns, 1):
            shown = structs.replace(turn, conversation=name, turn=position if turn.turn is None else turn.turn, line=0)
            tools = {"tools": _masked_texts(msgspec.to_builtins(turn.tools), secrets)} if turn.tools else {}
            yield secrets.mask_credentials(recorded_values(shown)) | tools


def _masked_texts(schema: Any, secrets: KnownSecrets) -> Any:
    """Each text is masked alone, since a schema's keys name arguments and not their values."""
    if isinstance(schema, dict):
        return {key: _masked_texts(inner, secrets) for key, inner in schema.items()}
    if isinstance(schema, list):
        return [_masked_texts(inner, secrets) for inner in schema]
    return secrets.mask_credentials(schema)


def _tagged(observation: Observation, identified: Identified, rules: Rules) -> Turn:
    """A copy with the tags that it was bound by, and with what its node's checks read from the text."""
    turn, bound = observation.turn, identified.node
    if bound is None:
        return turn
    node = bound.scenario.tree.nodes[bound.name]
    fields, rows = turn.fields, turn.rows
    fields_in_text, rows_in_text = shown_values(observation.text.written)
    if fields is None and node.asks.used_as["labels"]:
        fields = fields_in_text or None
    if rows is None and node.asks.used_as["sorting"]:
        rows = rows_in_text or None
    return structs.replace(
        turn,
        scenario=bound.scenario.id,
        node=bound.name,
        family=identified.family,
        fields=fields,
        rows=rows,
        review=review_of(turn, bound.without_parent, rules.reviews),
    )
