"""How often `diff` fails for a bot that did not change, and for one that got worse. Every run is seeded.

The bot plays the example's plan. Each turn fails on its own, with the chance that its case gives it.
"""

import json
import random
import shutil
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

import treeaccept

REPOSITORY = Path(__file__).parent.parent
RECORDED = (REPOSITORY / "reports/turns/inventory.drive.jsonl").read_text("utf-8")
HEALTHY = [json.loads(line) for line in RECORDED.splitlines()]
STEPS = sorted({turn["node"] for turn in HEALTHY})
WORDINGS = sorted({(turn["node"], turn["family"]) for turn in HEALTHY})
REPEATS, RUNS, PAIRINGS = 10, 200, 5

Bot = Callable[[dict], float]  # the chance that it gets this turn right
Case = Callable[[random.Random], Bot]


def unchanged(chance: random.Random) -> Bot:
    return lambda turn: 0.95


def one_step_falls(chance: random.Random) -> Bot:
    step = chance.choice(STEPS)
    return lambda turn: 0.5 if turn["node"] == step else 0.95


def one_wording_breaks(chance: random.Random) -> Bot:
    wording = chance.choice(WORDINGS)
    return lambda turn: 0 if (turn["node"], turn["family"]) == wording else 0.95


def project_in(folder: Path, pass_rate: float | None) -> treeaccept.Project:
    for kind in ("trees", "paraphrase_families"):
        (folder / kind).mkdir()
        shutil.copy(REPOSITORY / kind / "inventory.yaml", folder / kind)
    with (folder / "trees/inventory.yaml").open("a") as tree:
        tree.write(f"pass_rate: {pass_rate}\n" if pass_rate else "")
    return treeaccept.load_project(folder)


def played(project: treeaccept.Project, bot: Bot, chance: random.Random) -> treeaccept.Matrix:
    faults = [{"intent": "small_talk"}, {"answer_shape": "other"}, {"answer": "Hm."}]
    turns = [
        turn
        | {"conversation": f"{turn['conversation']}.{repeat}"}
        | ({} if chance.random() < bot(turn) else chance.choice(faults))
        for repeat in range(1, REPEATS + 1)
        for turn in HEALTHY
    ]
    return project.judge_turns(turns).matrix


def share_failed(case: Case, runs: int, pass_rate: float | None = 0.9) -> float:
    """Each of so many runs of the case is compared with a few runs of the unchanged bot."""
    bases = [_run(unchanged, number, pass_rate, "base") for number in range(runs)]
    heads = [_run(case, number, pass_rate, "head") for number in range(runs)]
    pairs = [(bases[place - shift], head) for place, head in enumerate(heads) for shift in range(PAIRINGS)]
    return sum(not treeaccept.diff_matrices(base, head).passes() for base, head in pairs) / len(pairs)


@cache
def _run(case: Case, number: int, pass_rate: float | None, side: str) -> treeaccept.Matrix:
    chance = random.Random(f"{side} {number}")
    with tempfile.TemporaryDirectory() as folder:
        return played(project_in(Path(folder), pass_rate), case(chance), chance)


if __name__ == "__main__":
    from measure import show

    shares = {
        "is unchanged": share_failed(unchanged, RUNS),
        "has one step fall to 50%": share_failed(one_step_falls, RUNS),
        "has one wording break wholly": share_failed(one_wording_breaks, RUNS),
        "is unchanged, with no pass_rate": share_failed(unchanged, RUNS // 10, pass_rate=None),
    }
    rows = [(name, f"{share:.1%}") for name, share in shares.items()]
    show(f"A 95% bot at {REPEATS} repeats", ("the head", "diff fails"), rows)
