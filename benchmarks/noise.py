"""How often `diff` fails for a bot that did not change, and for one that got worse. Every run is seeded.

The bot plays the example's plan. Each turn fails on its own, with the chance that its case gives it.
"""

import json
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import treeaccept

REPOSITORY = Path(__file__).parent.parent
RECORDED = (REPOSITORY / "reports/turns/inventory.drive.jsonl").read_text("utf-8")
HEALTHY = [json.loads(line) for line in RECORDED.splitlines()]
STEPS = sorted({turn["node"] for turn in HEALTHY})
WORDINGS = sorted({(turn["node"], turn["family"]) for turn in HEALTHY})
REPEATS = 10

Bot = Callable[[dict], float]  # the chance that it gets this turn right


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


def failed_comparisons(case: Callable[[random.Random], Bot], trials: int, pass_rate: float | None = 0.9) -> int:
    with tempfile.TemporaryDirectory() as folder:
        project = project_in(Path(folder), pass_rate)

        def fails(seed: int) -> bool:
            chance = random.Random(seed)
            base, head = (played(project, bot, chance) for bot in (unchanged(chance), case(chance)))
            return not treeaccept.diff_matrices(base, head, root=folder).passes()

        return sum(map(fails, range(trials)))


if __name__ == "__main__":
    from measure import show

    trials = int(sys.argv[1]) if sys.argv[1:] else 500
    cases = {
        "unchanged": partial(failed_comparisons, unchanged),
        "one step falls to 50%": partial(failed_comparisons, one_step_falls),
        "one wording breaks wholly": partial(failed_comparisons, one_wording_breaks),
        "unchanged, with no pass_rate": partial(failed_comparisons, unchanged, pass_rate=None),
    }
    rows = [(name, f"{count(trials) / trials:.1%}") for name, count in cases.items()]
    show(f"{trials:,} comparisons of a 95% bot at {REPEATS} repeats", ("the head", "diff fails"), rows)
