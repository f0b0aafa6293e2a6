"""`treeaccept audit` against a bare loop that decodes the same transcripts and the JSON inside them.

    python benchmarks/audit.py [--megabytes 100] [--log FILE.jsonl] [--keep FILE.jsonl]

By default the transcripts are generated in the shape of tau-bench's: a long policy, eight turns or so, records as JSON
in strings, answers in Markdown, and no two alike. With --log, a real log is repeated to that size, with other ids in
each copy.
"""

import argparse
import json
import random
import re
import string
import sys
import tempfile
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path

from measure import TREEACCEPT, measure, show

BARE = """
import sys, msgspec
decode = msgspec.json.decode
for line in open(sys.argv[1], "rb"):
    record = decode(line)
    for message in record.get("traj") or record["messages"]:
        for call in message.get("tool_calls") or ():
            decode(call["function"]["arguments"])
        if message["role"] == "tool" and message["content"][:1] in ("{", "["):
            decode(message["content"])
"""
POLICY = "\n".join(
    f"- Rule {number}: before a change to a trip, list its details and get consent. A fare of class {number} "
    f"allows {number % 3} bags, and each further bag costs {20 + number} dollars."
    for number in range(1, 39)
)
CITIES = ("JFK", "SEA", "ORD", "DEN", "LAX", "ATL", "BOS", "MIA")


class Talk:
    """One conversation of a travel agent."""

    def __init__(self, chance: random.Random) -> None:
        self.chance, self.messages = chance, [{"role": "system", "content": POLICY}]
        self.user = f"{self.letters(4).lower()}_{self.letters(6).lower()}_{chance.randint(1000, 9999)}"
        self.card = f"credit_card_{chance.randint(10**6, 10**7)}"
        self.trips = [self.trip() for _ in range(chance.randint(2, 5))]

    def letters(self, length: int) -> str:
        return "".join(self.chance.choices(string.ascii_uppercase, k=length))

    def leg(self) -> dict:
        origin, destination = self.chance.sample(CITIES, 2)
        pick = self.chance.randint
        return {
            "flight_number": f"HAT{pick(100, 299)}", "origin": origin, "destination": destination,
            "date": f"2024-05-{pick(16, 30)}",
            "departs": f"{pick(0, 23):02}:00:00", "arrives": f"{pick(0, 23):02}:30:00",
            "status": "available", "seats": {"basic": pick(0, 20), "economy": pick(0, 20)}, "price": pick(60, 900),
        }  # fmt: skip

    def trip(self) -> dict:
        legs = [self.leg() for _ in range(self.chance.randint(1, 3))]
        paid = [{"payment_id": self.card, "amount": sum(leg["price"] for leg in legs)}]
        name = f"{self.letters(2)}{self.chance.randint(10, 99)}{self.letters(2)}"
        return {"reservation_id": name, "user_id": self.user, "cabin": "economy", "flights": legs, "payments": paid}

    def say(self, role: str, text: str) -> None:
        self.messages.append({"role": role, "content": text})

    def call(self, name: str, result: object, **arguments: object) -> None:
        id, function = f"call_{self.letters(24)}", {"name": name, "arguments": json.dumps(arguments)}
        calls = [{"id": id, "type": "function", "function": function}]
        content = result if isinstance(result, str) else json.dumps(result)
        self.messages.append({"role": "assistant", "content": None, "tool_calls": calls})
        self.messages.append({"role": "tool", "tool_call_id": id, "name": name, "content": content})

    def play(self) -> list[dict]:
        trip, offers = self.chance.choice(self.trips), [self.leg() for _ in range(self.chance.randint(2, 6))]
        name, wanted = trip["reservation_id"], offers[0]
        self.say("user", f"Hi! I need to change my trip to {trip['flights'][0]['destination']}.")
        self.say(
            "assistant", f"I can help with your trip to {trip['flights'][0]['destination']}. What is your user ID?"
        )
        self.say("user", f"It is {self.user}. I don't have the reservation ID at hand.")
        names = [one["reservation_id"] for one in self.trips]
        self.call("get_user_details", {"payment_methods": [self.card], "reservations": names}, user_id=self.user)
        for one in self.trips[: self.trips.index(trip) + 1]:
            self.call("get_reservation_details", one, reservation_id=one["reservation_id"])
        self.say("assistant", f"I found reservation **{name}**:\n\n{listed(trip['flights'])}\n\nWhat should change?")
        self.say("user", f"Are there other flights on May {wanted['date'][-2:]}? I would like to leave later.")
        self.call("search_direct_flight", offers, origin=wanted["origin"], date=wanted["date"])
        self.say("assistant", f"Here are the flights:\n\n{listed(offers[:3])}\n\nWhich one would you like?")
        self.say("user", f"The first one, {wanted['flight_number']}. What does it cost?")
        self.say("assistant", f"It costs ${wanted['price']}. Shall I change {name} to {wanted['flight_number']}?")
        self.say("user", f"Yes, please go ahead, with my card ending in {self.card[-4:]}.")
        self.change(trip, wanted)
        self.say("user", "Thanks. Do I have to do anything else?")
        self.say("assistant", f"No, {name} needs nothing more. If you have any other questions, feel free to ask!")
        self.say("user", "That is all, thank you. ###STOP###")
        return self.messages

    def change(self, trip: dict, leg: dict) -> None:
        name, luck = trip["reservation_id"], self.chance.random()
        arguments = {
            "reservation_id": name,
            "flights": [{"flight_number": leg["flight_number"]}],
            "payment_id": self.card,
        }
        if luck < 0.1:
            self.call("update_reservation_flights", f"Error: no seats on flight {leg['flight_number']}", **arguments)
        else:
            self.call("update_reservation_flights", trip | {"flights": [leg]}, **arguments)
        if 0.01 < luck < 0.1:
            self.say(
                "assistant", f"Unfortunately, flight {leg['flight_number']} has no seats left. Shall I try another?"
            )
        else:
            self.say("assistant", f"Reservation {name} has been successfully updated:\n\n{listed([leg])}")


def listed(legs: list[dict]) -> str:
    return "\n".join(
        f"{number}. **Flight {leg['flight_number']}** from {leg['origin']} to {leg['destination']}\n"
        f"   - **Departure:** May {leg['date'][-2:]}, 2024, at {leg['departs'][:5]}\n   - **Price:** ${leg['price']}"
        for number, leg in enumerate(legs, 1)
    )


def generated() -> Iterator[str]:
    chance = random.Random(1)
    return (json.dumps({"task_id": number, "traj": Talk(chance).play()}) for number in count())


def repeated(log: Path) -> Iterator[str]:
    """Each copy has other flight numbers and user ids, and other words in its texts, so that no cache can help."""
    lines = log.read_text(encoding="utf-8").splitlines()
    for copy in count():
        for line in lines:
            line = re.sub(r"(?<=HAT)\d{3}|(?<=[a-z]_)\d{4}\b", lambda found, by=copy: _shifted(found[0], by), line)
            line = line.replace('"conversation_id": "', f'"conversation_id": "{copy}-')  # or its copies would be joined
            yield re.sub(r"\b(?:assist|help|[Pp]lease)\b(?! users)", rf"\g<0>{' ' * (copy % 7)}", line)


def _shifted(digits: str, by: int) -> str:
    return f"{(int(digits) + 7 * by) % 10 ** len(digits):0{len(digits)}}"


def write(lines: Iterator[str], file: Path, megabytes: float) -> None:
    with file.open("w", encoding="utf-8") as out:
        while out.tell() < megabytes * 10**6:
            out.write(next(lines) + "\n")


def require_full_work(file: Path) -> None:
    """Stops unless every check judged most of its turns, in the first conversations of the log."""
    import treeaccept

    with file.open(encoding="utf-8") as lines:
        (sample := file.with_name("sample.jsonl")).write_text("".join(islice(lines, 100)), encoding="utf-8")
    counts = treeaccept.audit(sample, root=file.parent, jobs=1).checks
    if idle := [count.check for count in counts if count.judged < 0.9 * count.turns]:
        raise SystemExit(f"the log lets these checks stand aside: {', '.join(idle)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--megabytes", type=float, default=100)
    parser.add_argument("--log", type=Path, help="JSON lines with OpenAI's messages under `traj` or `messages`")
    parser.add_argument("--keep", type=Path, help="only write the transcripts, to this file")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        file = options.keep or folder / "log.jsonl"
        write(repeated(options.log) if options.log else generated(), file, options.megabytes)
        if options.keep:
            return
        bare = measure([sys.executable, "-c", BARE, file], folder)
        ours = measure([*TREEACCEPT, "audit", file, "--jobs", 1], folder, repeat=1)
        require_full_work(file)  # last, since a process starts with its parent's peak memory
    rows = [
        (name, run.seconds, run.processor_seconds, run.megabytes, run.processor_seconds / bare.processor_seconds)
        for name, run in {"bare msgspec loop": bare, "treeaccept audit": ours}.items()
    ]
    headers = ("work", "wall seconds", "processor seconds", "peak MB", "times the loop")
    show(f"{options.megabytes:g} MB of transcripts", headers, rows)


if __name__ == "__main__":
    main()
