"""A conversation as a model is shown it: masked, cut to size, and laid out so that no recorded text can pass for ours.

Every line that starts at the margin is our own. A recorded text goes after a label, and its further lines are indented.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

import msgspec

from treeaccept.dialogue.observation import Dialogue, Observation
from treeaccept.dialogue.secrets import secrets_in
from treeaccept.text.printable import printable

LONGEST = 200_000  # characters of one conversation
_SHORTEST_PART = 500  # to which a text is cut before whole turns are left out
_NEAR = 2  # turns on each side of what is asked about, which are cut last
_SHORTEST_QUOTE = 3  # characters, unless it is a whole text

Part = tuple[str, str]  # a label and its text


class Transcript:
    def __init__(self, dialogue: Dialogue, policy: str | None, focus: Collection[int]) -> None:
        """`policy` stands in for the recorded one, and is shown apart. `focus` has the turns that are asked about."""
        self._secrets = dialogue.once(secrets_in)
        whole = {seen.position + 1: list(self._parts(seen, policy is None)) for seen in dialogue.observations}
        self.is_cut = _size(whole.values()) > LONGEST
        self.turns = _cut(whole, focus or [len(whole)]) if self.is_cut else whole
        self._policy = [("policy", policy)] if policy else []
        self._last = len(whole)

    def lines(self) -> Iterator[str]:
        before = 0
        for number, parts in [*self.turns.items(), (self._last + 1, None)]:
            if number > before + 1:
                yield f"[cut: turns {before + 1} to {number - 1}]"
            if parts is not None:
                yield f"turn {number}"
                yield from map(laid_out, parts)
            before = number

    def has(self, quote: str, turns: Iterable[int] | None = None) -> bool:
        """Whether these very words were shown, in those turns or else anywhere. Only white space may differ."""
        groups = [self._policy, *self.turns.values()] if turns is None else [self.turns.get(n, []) for n in turns]
        words = _squeezed(quote)
        return bool(words) and any(_is_quoted(words, part) for parts in groups for part in parts)

    def _parts(self, seen: Observation, with_policy: bool) -> Iterator[Part]:
        turn = seen.turn
        yield from self._shown("policy", turn.system if with_policy else None)
        for tool in turn.tools or ():
            yield from self._shown("tool", f"{tool.name} {(tool.description or '')[:300]}".strip())
        yield from self._shown("sources", turn.sources)
        yield from self._shown("not recorded", turn.hidden)
        yield from self._shown("user", turn.user)
        for aside in turn.asides or ():
            yield from self._shown("assistant", aside)
        for call in seen.calls or ():
            masked = self._secrets.mask_value({"name": call.name, "arguments": call.arguments, "result": call.result})
            arguments = "" if call.arguments is None else _spelled(masked["arguments"])
            yield "approved call" if call.approved else "call", f"{_spelled(masked['name'])} {arguments}"
            outcome = "(not recorded)" if call.result is None else _spelled(masked["result"])
            yield "result" if call.status in ("succeeded", "unknown") else call.status, outcome
        yield from self._shown("evidence", turn.evidence)
        yield from self._shown("assistant", seen.answer)
        yield from self._shown("shown", turn.fields)
        yield from self._shown("shown", turn.rows)
        yield from self._shown("error", turn.error)

    def _shown(self, label: str, value: Any) -> list[Part]:
        return [] if value is None else [(label, _spelled(self._secrets.mask_value(value)))]


def laid_out(part: Part) -> str:
    label, text = part
    return f"{label}: " + "\n ".join(line for line in text.splitlines() if line.strip())


def _spelled(value: Any) -> str:
    return printable(value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=str).decode())


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _is_quoted(words: str, part: Part) -> bool:
    """A quote may start with the label, but a label or a stray letter proves nothing."""
    label, text = _squeezed(f"{part[0]}:"), _squeezed(part[1])
    if words.startswith(label) and text.startswith(words.removeprefix(label)):
        words = words.removeprefix(label)
    return words in text and len(words) >= max(1, min(_SHORTEST_QUOTE, len(text.strip(".!"))))


def _size(turns: Iterable[list[Part]]) -> int:
    return sum(len(label) + len(text) + 3 for parts in turns for label, text in parts)


def _cut(turns: dict[int, list[Part]], focus: Collection[int]) -> dict[int, list[Part]]:
    """Long texts are cut first, and those far from the focus most. Then the farthest turns are left out."""
    distance = _distances(len(turns), focus)
    limit, kept = LONGEST, turns
    while limit > _SHORTEST_PART and _size(kept.values()) > LONGEST:
        limit = max(limit // 2, _SHORTEST_PART)
        kept = {
            number: [_clipped(part, limit * 8 if distance[number] <= _NEAR else limit) for part in parts]
            for number, parts in turns.items()
        }
    chosen, room = {}, LONGEST
    for number in sorted(kept, key=lambda number: (number > 1, distance[number])):  # the first has the policy
        if (size := _size([kept[number]])) <= room:
            chosen[number], room = kept[number], room - size
    return dict(sorted(chosen.items()))


def _distances(last: int, focus: Collection[int]) -> dict[int, int]:
    """Of each turn from the nearest in the focus."""
    distance = dict.fromkeys(range(1, last + 1), last) | dict.fromkeys(focus, 0)
    for number in range(2, last + 1):
        distance[number] = min(distance[number], distance[number - 1] + 1)
    for number in range(last - 1, 0, -1):
        distance[number] = min(distance[number], distance[number + 1] + 1)
    return distance


def _clipped(part: Part, limit: int) -> Part:
    label, text = part
    limit = max(limit, LONGEST // 4) if label == "policy" else limit
    if len(text) <= limit:
        return part
    half = limit // 2
    return label, f"{text[:half]} [cut: {len(text) - 2 * half:,} characters] {text[-half:]}"
