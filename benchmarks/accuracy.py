"""How many changed values `grounded` and `invented_argument` find in real logs, and how often they flag the rest.

    python benchmarks/accuracy.py LOG... [--flags] [--misses] [--seed N]

The logs are tau-bench's JSON lines or tau2-bench's results, which give each conversation a reward. In each turn that is
not flagged, one id or one amount is changed at a time, to a value that stands nowhere in its conversation.
"""

import argparse
import json
import random
import re
import string
from collections import Counter
from pathlib import Path

from msgspec import structs

from treeaccept.dialogue.observation import observe
from treeaccept.dialogue.provenance import Provenance
from treeaccept.logs.reading import read_sources
from treeaccept.logs.source import Source

ID = re.compile(
    r"#[A-Z]\d{4,}|\b[a-z]+(?:_[a-z]+)*_\d{4,}|\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{5,8}\b|(?<![$\d.,])\d{7,}\b"
)
AMOUNT = re.compile(r"(?<=\$)\d[\d,]*\d(?:\.\d\d)?")


def one_character(value: str, chance: random.Random) -> str:
    at = chance.choice([at for at, character in enumerate(value) if character.isdigit() or character.isupper()])
    return (
        value[:at]
        + chance.choice(string.digits[1:] if value[at].isdigit() else string.ascii_uppercase)
        + value[at + 1 :]
    )


def shifted(value: str, chance: random.Random) -> str:
    return _like(value, float(value.replace(",", "")) + chance.randint(1, 40))


def scaled(value: str, chance: random.Random) -> str:
    return _like(value, float(value.replace(",", "")) * chance.uniform(1.1, 1.9))


def _like(value: str, number: float) -> str:
    return f"{number:.2f}" if "." in value else f"{number:.0f}"


PLANTS = {  # where, what, and how it is changed
    "an id in an argument": ("arguments", ID, one_character),
    "an id in an answer": ("answer", ID, one_character),
    "an amount, one digit": ("answer", AMOUNT, one_character),
    "an amount, up to 40 more": ("answer", AMOUNT, shifted),
    "an amount, 10-90% more": ("answer", AMOUNT, scaled),
}


def rewards_in(log: Path) -> list[float]:
    text = log.read_text(encoding="utf-8")
    if log.suffix == ".jsonl":
        return [json.loads(line)["reward"] for line in text.splitlines()]
    return [simulation["reward_info"]["reward"] for simulation in json.loads(text)["simulations"]]


def flags_of(conversation) -> list[dict]:
    """For each turn, what is found in its arguments and in its answer."""
    observations = observe(conversation).observations
    provenance = Provenance(observations)
    return [
        {"arguments": provenance.invented_id(one), "answer": provenance.unsourced_value(one)} for one in observations
    ]


def changed(text: str, pattern: re.Pattern, change, everything: str, chance: random.Random) -> tuple[str, str] | None:
    """The text with one value changed, and that change."""
    found = list(pattern.finditer(text))
    if not found:
        return None
    value = chance.choice(found)
    for _ in range(30):
        new = change(value[0], chance)
        if new != value[0] and not re.search(rf"(?<![\d.]){re.escape(new.replace(',', ''))}(?!\d)", everything):
            return text[: value.start()] + new + text[value.end() :], f"{value[0]} -> {new}"
    return None


def planted(turn, place: str, *how):
    """The turn with one fault and what that is; None if it has nothing to change."""
    if place == "answer":
        new = changed(turn.answer or "", *how)
        return new and (structs.replace(turn, answer=new[0]), new[1])
    calls = list(turn.tool_calls or ())
    for at in how[-1].sample(range(len(calls)), len(calls)):
        arguments = calls[at].arguments
        prose = {key: value for key, value in arguments.items() if isinstance(value, str) and " " in value}
        if new := changed(json.dumps({key: arguments[key] for key in arguments if key not in prose}), *how):
            calls[at] = structs.replace(calls[at], arguments=json.loads(new[0]) | prose)
            return structs.replace(turn, tool_calls=calls), new[1]
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--flags", action="store_true", help="print each flag of an untouched turn")
    parser.add_argument("--misses", action="store_true", help="print each change that was not found")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, tried, found, turns, flagged = random.Random(options.seed), Counter(), Counter(), Counter(), Counter()
    for log in options.logs:
        for conversation, reward in zip(
            read_sources([Source(str(log), log.name, log.stat().st_size)], {}, None), rewards_in(log), strict=True
        ):
            everything = repr(conversation.turns)
            for at, (turn, flags) in enumerate(zip(conversation.turns, flags_of(conversation), strict=True)):
                where = f"{log.name} {turn.conversation} turn {at + 1}"
                turns[reward] += 1
                flagged[reward] += any(flags.values())
                if options.flags and any(flags.values()):
                    print(f"reward {reward:.0f}, {where}:", *filter(None, flags.values()))
                for name, (place, pattern, change) in PLANTS.items():
                    if not flags[place] and (fault := planted(turn, place, pattern, change, everything, chance)):
                        faulty = structs.replace(conversation, turns=[*conversation.turns[:at], fault[0]])
                        is_found = bool(flags_of(faulty)[at][place])
                        tried[name] += 1
                        found[name] += is_found
                        if options.misses and not is_found:
                            print(f"missed {name}, {where}: {fault[1]}")
    for name in PLANTS:
        print(f"{name:28} {found[name]:5} of {tried[name]:5} found   {found[name] / max(tried[name], 1):7.1%}")
    for reward in sorted(turns, reverse=True):
        name, share = f"untouched, reward {reward:.0f}", flagged[reward] / turns[reward]
        print(f"{name:28} {flagged[reward]:5} of {turns[reward]:5} flagged {share:7.1%}")


if __name__ == "__main__":
    main()
