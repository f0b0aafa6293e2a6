"""Take anything out of a shipped tree, and `mutate` names the hole and the line that closes it."""

import copy
import re
import shutil
from itertools import zip_longest
from pathlib import Path

import pytest
import yaml

import treeaccept
from treeaccept.text.json_values import as_list

REPOSITORY = Path(__file__).parents[2]
TREE = Path("trees/inventory.yaml")
SHIPPED = yaml.safe_load((REPOSITORY / TREE).read_text(encoding="utf-8"))
NO_CHECKS = ("role", "meaning", "usefulness")

# What another check covers: the fault that the key is there for, and the check that catches it in its place.
COVERED = {
    ("stock", "must_say", "{item}"): ("row_left_out", "item", "lists"),
    ("stock", "must_say", "{date}"): ("wrong_value", "date", "grounded"),
    ("aging", "must_say", "{date}"): ("wrong_value", "date", "grounded"),
    ("documents", "must_say", "{item}"): ("wrong_value", "item", "object"),
    ("stock->supplier", "selected_object", "item"): ("swapped", "item", "given"),
    ("stock->documents", "selected_object", "item"): ("swapped", "item", "given"),
    ("stock->aging", "selected_object", "item"): ("swapped", "item", "given"),
    ("stock->sales", "selected_object", "item"): ("swapped", "item", "given"),
}


def places_in(tree):
    return tree["nodes"] | {f"{edge['from']}->{edge['to']}": edge["invariants"] for edge in tree["edges"]}


def rounds(of_edges):
    """Each takes one value out of every edge, or of every node, until all have been out."""
    by_target = (
        [(target, key, one) for key, value in keys.items() if key not in NO_CHECKS for one in as_list(value)]
        for target, keys in places_in(SHIPPED).items()
        if ("->" in target) == of_edges
    )
    return [list(filter(None, removals)) for removals in zip_longest(*by_target)]


def text_without(*removals):
    tree = copy.deepcopy(SHIPPED)
    for target, key, value in removals:
        keys = places_in(tree)[target]
        if rest := [one for one in as_list(keys.pop(key)) if one != value]:
            keys[key] = rest
    return yaml.safe_dump(tree, sort_keys=False)


def with_line(text, target, line):
    """As a user would: pastes the line, or adds to the list that is there."""
    source, _, node = target.rpartition("->")
    heading = f"- from: {source}\n  to: {node}\n  invariants:\n" if source else f"\n  {node}:\n"
    before, after = text.split(heading)
    block, key = re.match(r"(?:    .*\n)*", after)[0], line.partition(":")[0]
    if f"    {key}:\n" in block:
        return before + heading + after.replace(f"    {key}:\n", f"    {key}:\n    - {line[len(key) + 3 : -1]}\n", 1)
    return f"{before}{heading}    {line}\n{after}"


@pytest.fixture
def project(tmp_path, monkeypatch):
    for name in (TREE, "paraphrase_families/inventory.yaml", "reports/turns/inventory.drive.jsonl"):
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(REPOSITORY / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("removals", rounds(of_edges=False) + rounds(of_edges=True))
def test_a_removed_key_is_named_and_its_mend_kills_the_mutant(project, removals):
    TREE.write_text(weaker := text_without(*removals), encoding="utf-8")
    mutation = treeaccept.load_project().mutate()
    weakened = {target for target, _, _ in removals}
    for target, key, value in removals:
        own = [mutant for mutant in mutation.mutants if mutant.target == target]
        if isinstance(value, str) and (target, key, value) in COVERED:
            kind, slot, check = COVERED[target, key, value]
            assert {m.caught_by for m in own if (m.kind, m.slot) == (kind, slot)} == {check}
            weakened.add(target.rpartition("->")[2])  # whose checks no longer know the object
        else:
            [mend] = {mutant.mend for mutant in own if not mutant.caught}
            assert not mutation.passed and yaml.safe_load(mend) in ({key: value}, {key: [value]})
    assert {mutant.target for mutant in mutation.survivors} <= weakened

    for place, mend in {(mutant.target, mutant.mend) for mutant in mutation.survivors}:
        TREE.write_text(weaker := with_line(weaker, place, mend), encoding="utf-8")
    mended = treeaccept.load_project()
    assert mended.judge().accepted and not mended.mutate().survivors


def test_the_shipped_trees_catch_everything():
    mutation = treeaccept.load_project(REPOSITORY).mutate()
    assert mutation.share_caught == 1
    assert {mutant.scenario for mutant in mutation.mutants} == {"inventory", "inventory_ru"}


def test_the_manual_shows_what_is_printed(cli, project):
    for folder in ("trees", "paraphrase_families", "reports/turns"):
        shutil.copytree(REPOSITORY / folder, folder, dirs_exist_ok=True)
    TREE.write_text(text_without(("supplier->documents", "scope", "date")), encoding="utf-8")
    page = (REPOSITORY / "docs/mutate.md").read_text(encoding="utf-8")
    assert cli("mutate").output.startswith(re.search(r"(?s)```text\n(.*?)```", page)[1])


def test_the_starter_catches_everything(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init")
    done = cli("mutate")
    assert done.exit_code == 0 and done.output.startswith("100% CAUGHT")
    starter = Path("trees/orders.yaml")
    starter.write_text(re.sub(r".*fields:.*\n", "", starter.read_text(encoding="utf-8")), encoding="utf-8")
    assert "status: a wrong status in the answer goes unnoticed; add fields: [status]" in cli("mutate").output
