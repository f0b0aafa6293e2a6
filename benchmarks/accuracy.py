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
from treeaccept.evidence.arguments import invented_id
from treeaccept.evidence.index import Evidence
from treeaccept.logs.loading import read_sources
from treeaccept.logs.source import Source
from treeaccept.reading.support import first_unsupported

ID = re.compile(
    r"#[A-Z]\d{4,}|\b[a-z]+(?:_[a-z]+)*_\d{4,}|\b(?=[A-Z]*\d)(?=\d*[A-Z])[A-Z\d]{5,8}\b|(?<![$\d.,])\d{7,}\b"
)
AMOUNT = re.compile(r"(?<=\$)\d[\d,]*\d(?:\.\d\d)?")
OUTCOMES = {True: "finding", False: "doubt"}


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


def flags_of(conversation, first: int = 0) -> list[dict]:
    """For each turn from the first on, the outcome and the value that are found in its arguments and its answer."""
    observations = observe(conversation).observations
    evidence, flags = Evidence(observations), []
    for observation in observations[first:]:
        invented, unsupported = invented_id(observation, evidence), first_unsupported(observation, evidence)
        flags.append(
            {
                "arguments": invented and (OUTCOMES[invented.is_sure], invented.value),
                "answer": unsupported and (OUTCOMES[unsupported[1].is_sure], unsupported[0].quote),
            }
        )
    return flags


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


def row(name: str, count: int, findings: int, doubts: int) -> str:
    shares = f"{findings:5} findings {findings / max(count, 1):6.1%} {doubts:5} doubts {doubts / max(count, 1):6.1%}"
    return f"{name:28} of {count:5}: {shares}"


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
                flagged.update({(reward, flag[0]) for flag in flags.values() if flag})
                if options.flags and any(flags.values()):
                    print(f"reward {reward:.0f}, {where}:", *filter(None, flags.values()))
                for name, (place, pattern, change) in PLANTS.items():
                    if not flags[place] and (fault := planted(turn, place, pattern, change, everything, chance)):
                        faulty = structs.replace(conversation, turns=[*conversation.turns[:at], fault[0]])
                        flag = flags_of(faulty, at)[0][place]
                        tried[name] += 1
                        found[name, flag and flag[0]] += 1
                        if options.misses and not flag:
                            print(f"missed {name}, {where}: {fault[1]}")
    for name in PLANTS:
        print(row(name, tried[name], found[name, "finding"], found[name, "doubt"]))
    for reward in sorted(turns, reverse=True):
        name = f"untouched, reward {reward:.0f}"
        print(row(name, turns[reward], flagged[reward, "finding"], flagged[reward, "doubt"]))


if __name__ == "__main__":
    main()
