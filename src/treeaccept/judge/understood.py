"""How turns were understood, for someone who debugs a mapping or a wording."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nsmallest
from typing import Any

import msgspec

from treeaccept.binding.wordings import phrase
from treeaccept.judge.identify import Identifier
from treeaccept.judge.rules import Rules
from treeaccept.judge.shown import fields_of, rows_of
from treeaccept.judge.tally import Tally
from treeaccept.logs.turn import Conversation
from treeaccept.privacy import mask_credentials
from treeaccept.text.printable import clip
from treeaccept.verdict.judgement import Unmatched
from treeaccept.verdict.masked import quoted, spelled

SHOWN_UNMATCHED = 3


def understood(rules: Rules, conversations: Iterable[Conversation]) -> Iterator[dict[str, Any]]:
    identifier, uses = Identifier(rules), Counter[str]()
    for conversation in conversations:
        if rules.scenarios:
            identifier.identify(conversation)
        name = conversation.turns[0].conversation
        uses[str(name)] += 1  # ids are local to a file, and the output is one file
        for position, turn in enumerate(conversation.turns, 1):
            turn.conversation = name if uses[str(name)] == 1 else f"{name} #{uses[str(name)]}"
            turn.turn, turn.line = position if turn.turn is None else turn.turn, 0
            node = (
                rules.scenarios[str(turn.scenario)].tree.nodes[str(turn.node)]
                if rules.scenarios and turn.node
                else None
            )
            if node and node.fields:
                turn.fields = fields_of(turn)
            if node and node.order:
                turn.rows = rows_of(turn)
            yield mask_credentials(msgspec.to_builtins(turn))


def unmatched(rules: Rules, tally: Tally) -> list[Unmatched]:
    """The commonest texts that matched no wording, each with the nearest one."""
    if not tally.context_texts:
        return []
    from difflib import get_close_matches

    wordings = {phrase(wording.text): wording for scenario in rules.scenarios.values() for wording in scenario.wordings}
    found = []
    for text, turns in nsmallest(SHOWN_UNMATCHED, tally.context_texts.items(), key=lambda item: (-item[1], item[0])):
        near = [wordings[key] for key in get_close_matches(phrase(text)[:120], wordings, n=1, cutoff=0.3)]
        nearest = (f'"{spelled(quoted(one.text))}" ({spelled(one.target)}, {one.family})' for one in near)
        found.append(Unmatched(clip(spelled(quoted(text)), 80), turns, next(nearest, None)))
    return found
