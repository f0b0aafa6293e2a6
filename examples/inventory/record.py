"""Play every path of the shipped trees in every wording, and write down what the assistant did.

From the top of the repository: python -m examples.inventory.record [--fault NAME]... [--out DIR]
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click
import networkx as nx
import yaml

from .assistant import Assistant
from .faults import Fault
from .ledger import Record

ROOT = Path(__file__).parents[2]
SCENARIOS = ("inventory", "inventory_ru")


class Step(NamedTuple):
    node: str
    family: str
    wording: str


def record(scenario: str, assistant: Callable[[Record], Record]) -> list[Record]:
    """The tagged turn results of one scenario."""
    tree = _read("trees", scenario)
    wordings = _read("paraphrase_families", scenario)["wordings"]
    anchors = tree["anchors"]
    turns = []
    for number, steps in enumerate(_conversations(tree, wordings), 1):
        history: list[Record] = []
        for position, (node, family, wording) in enumerate(steps, 1):
            request = {
                "conversation": f"{scenario}-{number:02}",
                "turn": position,
                "user": wording.format_map(anchors),
                "given": {slot: value for slot, value in anchors.items() if f"{{{slot}}}" in wording},
            }
            result = assistant({**request, "history": list(history)})
            history.append({"user": request["user"], "answer": result["answer"]})
            turns.append({"scenario": scenario, "node": node, "family": family, **request, **result})
    return turns


def _read(folder: str, scenario: str) -> Any:
    # BaseLoader keeps a date as the text that was typed.
    return yaml.load((ROOT / folder / f"{scenario}.yaml").read_text(encoding="utf-8"), yaml.BaseLoader)


def _conversations(tree: Record, wordings: Record) -> Iterator[list[Step]]:
    """One for each path and each wording of its last step. The way there is in the same family, where it has one."""
    graph = nx.DiGraph((edge["from"], edge["to"]) for edge in tree["edges"])
    root = tree["primary_path"][0]
    paths = [
        [root],
        *(path for node in tree["nodes"] if node != root for path in nx.all_simple_paths(graph, root, node)),
    ]
    for path in paths:
        *way, last = (_steps(wordings, parent, node) for parent, node in zip([None, *path], path, strict=False))
        for step in last:
            yield [*(_in_family(choices, step.family) for choices in way), step]


def _steps(wordings: Record, parent: str | None, node: str) -> list[Step]:
    families = wordings[node] | wordings.get(f"{parent}->{node}", {})
    return [
        Step(node, family, wording)
        for family, texts in families.items()
        for wording in ([texts] if isinstance(texts, str) else texts)
    ]


def _in_family(choices: list[Step], family: str) -> Step:
    return next(step for wanted in (family, "canonical") for step in choices if step.family == wanted)


@click.command()
@click.option("--fault", "faults", multiple=True, type=click.Choice([fault.value for fault in Fault]))
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=ROOT / "reports" / "turns")
def main(faults: tuple[str, ...], out: Path) -> None:
    """Record the example assistant, into reports/turns unless --out is given."""
    out.mkdir(parents=True, exist_ok=True)
    for scenario in SCENARIOS:
        lines = [json.dumps(turn, ensure_ascii=False) + "\n" for turn in record(scenario, Assistant(faults))]
        (out / f"{scenario}.jsonl").write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
