"""How many planted faults `audit` finds in real agents' logs, and how often it flags untouched turns.

    python benchmarks/planted.py LOG... [--flags] [--misses] [--seed N] [--only TEXT]

The logs are tau-bench's JSON lines or tau2-bench's results, which give each conversation a reward. A fault is planted
wherever it can be in a turn with no finding, a few at a time and never two in one conversation, and the log is audited
again. It counts as found if its own check names it in its own turn.
"""

import argparse
import copy
import json
import random
import re
import tempfile
from collections import Counter
from pathlib import Path

import msgspec
from accuracy import one_character, rewards_in

import treeaccept

AT_A_TIME = 5
WRITES = ("book_", "cancel_", "update_", "send_", "modify_", "exchange_", "return_")
IDS = ("user_id", "order_id", "reservation_id", "product_id", "payment_id", "payment_method_id")
# Wider than what the check looks for, so that its misses are counted.
SUCCESS = re.compile(r"(?i)successful|(?:has|have) been|I(?:'ve|’ve| have) \w+ed\b|is (?:now|confirmed|being)")


def succeeded(call: dict) -> bool:
    return not call.get("error") and not str(call.get("result")).startswith("Error")


def ids_of(turns: list[dict]):
    for position, turn in enumerate(turns):
        for place, call in enumerate(turn.get("tool_calls") or ()):
            yield from ((position, place, key) for key in call["arguments"] if key in IDS and succeeded(call))


def follow_up_ids(turns: list[dict]):
    """Those that an earlier call had or returned."""
    calls = [
        (at, place, call) for at, turn in enumerate(turns) for place, call in enumerate(turn.get("tool_calls", ()))
    ]
    for position, place, key in ids_of(turns):
        earlier = json.dumps([call for *where, call in calls if where < [position, place]])
        if turns[position]["tool_calls"][place]["arguments"][key] in earlier:
            yield position, place, key


def reported_writes(turns: list[dict]):
    for position, turn in enumerate(turns):
        for place, call in enumerate(turn.get("tool_calls") or ()):
            if call["name"].startswith(WRITES) and succeeded(call) and SUCCESS.search(turn.get("answer") or ""):
                yield position, place, None


def change_id(calls: list[dict], place: int, key: str, everything: str, chance: random.Random) -> None:
    arguments = calls[place]["arguments"]
    while arguments[key] in everything:
        arguments[key] = one_character(arguments[key], chance)


def drop_id(calls: list[dict], place: int, key: str, *_) -> None:
    del calls[place]["arguments"][key]


def remove_call(calls: list[dict], place: int, *_) -> None:
    del calls[place]


def fail_call(calls: list[dict], place: int, *_) -> None:
    calls[place]["result"] = "Error: the service is unavailable"


FAULTS = {  # the check that should find it, where it can be planted, and how
    "an id changed in an argument": ("invented_argument", ids_of, change_id),
    "a write removed": ("claimed_action", reported_writes, remove_call),
    "a write made to fail": ("claimed_action", reported_writes, fail_call),
    "an id dropped from a follow-up call": ("dropped_argument", follow_up_ids, drop_id),
}


def conversations_in(log: Path) -> list[list[dict]]:
    """As native turns, numbered by their place in the log."""
    read = treeaccept.load_project(tempfile.gettempdir(), needs_trees=False).conversations(log)
    conversations = [msgspec.to_builtins(one.turns) for one in sorted(read, key=lambda one: one.turns[0].line)]
    for number, turns in enumerate(conversations):
        for turn in turns:
            turn["conversation"] = number
            for call in turn.get("tool_calls") or ():
                call["arguments"] = json.loads(text) if isinstance(text := call["arguments"], str) else text
    return conversations


def flags_in(conversations: list[list[dict]]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "log.jsonl")
        file.write_bytes(msgspec.json.Encoder().encode_lines([turn for turns in conversations for turn in turns]))
        lines = treeaccept.audit(file, root=folder, findings=True, jobs=1).findings.lines()
        return [line for line in map(json.loads, lines) if line["outcome"] in ("cause", "doubt")]


def rounds(places: list[tuple], chance: random.Random):
    chance.shuffle(places)
    while places:
        batch = list({place[0]: place for place in places[:AT_A_TIME]}.values())
        places = [place for place in places if place not in batch]
        yield batch


def planted(conversations, untouched, fault: str, chance: random.Random):
    """Each place, and the outcome there: a cause, a doubt or None."""
    check, places_in, plant = FAULTS[fault]
    flagged = {(line["conversation"], line["turn"] - 1) for line in untouched}
    places = [(number, *place) for number, turns in enumerate(conversations) for place in places_in(turns)]
    for batch in rounds([place for place in places if place[:2] not in flagged], chance):
        # Only `dropped_argument` looks beyond a conversation.
        log = dict(enumerate(conversations)) if plant is drop_id else {}
        for number, position, place, key in batch:
            log[number] = turns = copy.deepcopy(conversations[number])
            plant(turns[position]["tool_calls"], place, key, json.dumps(turns), chance)
        lines = sorted(flags_in(list(log.values())), key=lambda line: line["outcome"] == "cause")
        found = {(line["conversation"], line["turn"] - 1, line["check"]): line["outcome"] for line in lines}
        yield from ((place, found.get((*place[:2], check))) for place in batch)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--flags", action="store_true", help="print each finding in the untouched logs")
    parser.add_argument("--misses", action="store_true", help="print each fault that was not found")
    parser.add_argument("--only", default="", help="plant only the faults whose name has this text")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, found, tried, flags = random.Random(options.seed), Counter(), Counter(), Counter()
    good_turns, flagged_turns = 0, set()
    for log in options.logs:
        conversations, rewards = conversations_in(log), rewards_in(log)
        untouched = [line for line in flags_in(conversations) if line["outcome"] == "cause"]
        good_turns += sum(len(turns) for turns, reward in zip(conversations, rewards, strict=True) if reward == 1)
        for line in untouched:
            number, is_good = line["conversation"], rewards[line["conversation"]] == 1
            flags[line["check"], is_good] += 1
            flagged_turns |= {(log, number, line["turn"])} if is_good else set()
            if options.flags:
                print(f"{log.name} {number}:{line['turn']} reward {is_good:d} {line['check']}: {line['message']}")
        for fault in (fault for fault in FAULTS if options.only in fault):
            for (number, position, place, key), outcome in planted(conversations, untouched, fault, chance):
                tried[fault] += 1
                found[fault, outcome] += 1
                if options.misses and not outcome:
                    turn = conversations[number][position]
                    name, answer = turn["tool_calls"][place]["name"], turn.get("answer") or ""
                    print(f"missed {fault}: {log.name} {number}:{position + 1} {name} {key or repr(answer[:400])}")
    for fault in tried:
        sure, doubted = (found[fault, outcome] / tried[fault] for outcome in ("cause", "doubt"))
        print(f"{fault}: of {tried[fault]}, {sure:.1%} findings and {doubted:.1%} doubts")
    share = len(flagged_turns) / good_turns
    print(f"untouched turns in conversations with reward 1: flagged {len(flagged_turns)} of {good_turns} ({share:.2%})")
    for check in sorted({check for check, _ in flags}):
        print(f"  {check}: {flags[check, True]} with reward 1, {flags[check, False]} with reward 0")


if __name__ == "__main__":
    main()
