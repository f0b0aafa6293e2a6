"""Awkward inputs at one size and at ten times that: the time should grow about as the input does."""

import json
import random
import sys
import tempfile
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from measure import TREEACCEPT, measure, show
from workload import SCENARIOS, conversation, conversations, write_lines, write_project, write_trees

TURNS = Path("reports/turns/turns.jsonl")
WORDS = [f"{a}{b}{c}" for a in ("ka", "lo", "mi", "nu", "pe") * 2 for b in "rstvz" for c in ("an", "el", "ix", "or")]
API = "import treeaccept; treeaccept.load_project().judge().markdown()"
FROM_DICTS = (
    f"import json, treeaccept; treeaccept.load_project().judge_turns(map(json.loads, open('{TURNS.as_posix()}')))"
)


def plain(turns: int):
    return chain.from_iterable(conversations(turns))


def write_wide_tree(root: Path, nodes: int) -> list[list[str]]:
    """A DAG with two edges into most nodes, and four wordings for each. Gives a path to each node."""
    chance, paths, edges = random.Random(1), [["n0"]], []
    for number in range(1, nodes):
        parents = sorted({chance.randrange(number) for _ in range(2)})
        paths.append([*paths[parents[0]], f"n{number}"])
        edges += [{"from": f"n{parent}", "to": f"n{number}", "invariants": {"scope": "date"}} for parent in parents]
    specs = {
        f"n{n}": {"role": "critical_child" if n else "root", "meaning": "A step", "must_say": "{date}"}
        for n in range(nodes)
    }
    tree = {"id": "wide", "primary_path": paths[1], "anchors": {"date": "2020-03-31"}, "nodes": specs, "edges": edges}
    families = {"canonical": "show", "colloquial": "gimme", "ui_selected_object": "selected", "typo": "shwo"}
    wordings = {
        name: {family: f"{verb} the {name} figures for {{date}}" for family, verb in families.items()} for name in specs
    }
    for folder, value in (("trees", tree), ("paraphrase_families", {"scenario": "wide", "wordings": wordings})):
        (root / folder).mkdir(parents=True)
        (root / folder / "wide.json").write_text(json.dumps(value, indent=1))
    return paths


def walks(paths: list[list[str]], count: int, tagged: bool):
    for number in range(count):
        date = f"{2000 + number % 27}-{1 + number % 12:02}-{1 + number % 28:02}"
        for node in paths[number % len(paths)]:
            said = {"user": f"show the {node} figures for {date}", "answer": f"On {date} there were {number}."}
            yield {"conversation": number, **said, "state": {"date": date}, "evidence": [1]} | (
                {"node": node} if tagged else {}
            )


def untagged(root: Path, scale: int) -> None:
    write_lines(root / TURNS, walks(write_wide_tree(root, 50 * scale), 1000 * scale, tagged=False))


def dag(root: Path, scale: int) -> None:
    write_lines(root / TURNS, walks(write_wide_tree(root, 200 * scale), 200 * scale, tagged=True))


def russian(root: Path, scale: int) -> None:
    write_trees(root)
    answers = {
        "stock": "На складе «Речной» числится {n} дубовых парт и сосновых полок.",
        "supplier": "Дубовую парту купили у ООО «Ромашки». Партия {n}.",
        "documents": "По дубовой парте есть два документа, в том числе счёт {n}.",
    }
    names = {"item": "Дубовая парта", "warehouse": "Речной", "supplier": "ООО «Ромашка»"}

    def translated(number: int, turn: dict) -> dict:
        values = {
            key: {slot: names.get(slot, v) for slot, v in turn[key].items()}
            for key in turn.keys() & {"given", "state", "fields"}
        }
        evidence = [{"item": names["item"], "supplier": names["supplier"], "quantity": number}]
        return turn | values | {"answer": answers[turn["node"]].format(n=number), "evidence": evidence}

    write_lines(root / TURNS, (translated(number, turn) for number, turn in enumerate(plain(3000 * scale))))


def long_answers(root: Path, scale: int) -> None:
    write_trees(root)
    filler = " ".join(random.Random(1).choices([*WORDS, "(12).\n", "Oak", "2020-01-05,"], k=8000))
    write_lines(root / TURNS, (turn | {"answer": f"{turn['answer'].upper()} {filler}"} for turn in plain(300 * scale)))


def many_trees(root: Path, scale: int) -> None:
    write_trees(root, 100 * scale)
    chance = random.Random(1)
    played = ((n, conversation(n * SCENARIOS, chance, loses_date=False)) for n in range(400 * scale))
    write_lines(root / TURNS, (turn | {"scenario": f"s{n // 4:02}"} for n, turns in played for turn in turns))


def long_conversation(root: Path, scale: int) -> None:
    write_trees(root)
    one = {"conversation": "one", "scenario": "s00", "given": None}
    write_lines(root / TURNS, (turn | one | {"turn": number} for number, turn in enumerate(plain(1000 * scale))))


def all_fail(root: Path, scale: int) -> None:
    write_trees(root)
    wrong = {"intent": "other", "answer_shape": "other", "state": {}, "evidence": [], "answer": "No idea."}
    write_lines(root / TURNS, (turn | wrong for turn in plain(10_000 * scale)))


def shuffled(root: Path, scale: int) -> None:
    write_trees(root)
    order = random.Random(1).sample(range(30_000 * scale), 30_000 * scale)
    played = (conversation(place // 3, random.Random(place // 3), loses_date=False)[place % 3] for place in order)
    write_lines(root / TURNS, played)


def usual(root: Path, scale: int) -> None:
    write_project(root, 10_000 * scale)


RUN = [*TREEACCEPT, "run"]
CASES: dict[str, tuple[Callable[[Path, int], None], dict[str, list]]] = {
    "untagged turns, 2,000 wordings": (untagged, {"run": RUN}),
    "30,000 Russian answers": (russian, {"run": RUN}),
    "3,000 answers of 50 KB": (long_answers, {"run": RUN}),
    "1,000 trees": (many_trees, {"run": RUN, "lint": [*TREEACCEPT, "lint"], "tasks": [*TREEACCEPT, "tasks"]}),
    "a 2,000-node DAG": (dag, {name: [*TREEACCEPT, name] for name in ("run", "lint", "plan")}),
    "a conversation of 10,000 turns": (long_conversation, {"run": RUN}),
    "100,000 turns that all fail": (all_fail, {"run": RUN}),
    "300,000 shuffled lines": (shuffled, {"run": RUN}),
    "100,000 turns": (
        usual,
        {
            "API, files": [sys.executable, "-c", API],
            "API, dicts": [sys.executable, "-c", FROM_DICTS],
            "turns": [*TREEACCEPT, "turns"],
            "draft": [*TREEACCEPT, "draft", "--trees", "drafted", "--families", "drafted-wordings"],
        },
    ),
}

rows = []
for name, (write, commands) in CASES.items():
    with tempfile.TemporaryDirectory() as folder:
        roots = {scale: Path(folder, str(scale)) for scale in (1, 10)}
        for scale, root in roots.items():
            write(root, scale)
        for title, command in commands.items():
            small, large = (measure(command, root, repeat=1 if title == "draft" else 2) for root in roots.values())
            rows.append(
                (name, title, small.seconds, large.seconds, large.seconds / small.seconds, round(large.megabytes))
            )
show("Scale", ("input", "command", "a tenth of it, s", "s", "growth", "peak MB"), rows)
