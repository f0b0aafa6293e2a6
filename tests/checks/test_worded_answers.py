"""Answers as a language model words them, judged from a full record and from calls and text alone."""

from functools import cache
from pathlib import Path

import pytest
import yaml

import treeaccept

DOMAINS = Path(__file__).parent / "answers"
# The rules are unsure of these, right or wrong: a check of the tree leaves them unjudged, or a default one has a doubt.
UNJUDGED = {
    "clinic-en-tests-invented in prose",
    "clinic-en-doctor-denied",
    "clinic-en-dose-denied",
    "clinic-en-next-denied",
    "clinic-ru-doctor-denied",
    "clinic-ru-price-denied",
    "freight-en-driver-2",
    "freight-en-driver-question",
    "freight-en-contract-promise",
    "freight-en-contract-asks back",
    "hosting-en-cost-negation",
    "hosting-en-who-negation",
    "hosting-en-disk-range",
    "payroll-ru-leave-2",
    "payroll-en-boss-negation",
    "payroll-en-leave-1",
}
DOUBTED = {
    "clinic-en-price-invented extra",
    "freight-en-rate-lower bound",
    "payroll-ru-bonus-wrong date",
    "clinic-ru-doctor-unknown patient",
    "freight-ru-trips-cut off",
    "freight-ru-driver-other firm",
}
load_project = cache(treeaccept.load_project)


@cache
def read(path):
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def cases():
    for folder in sorted(DOMAINS.iterdir()):
        for language, setting in read(folder / "answers.yaml").items():
            for node, asked in setting["nodes"].items():
                for label, answers in (("right", dict(enumerate(asked["right"], 1))), ("wrong", asked["wrong"])):
                    for kind, answer in answers.items():
                        name = f"{folder.name}-{language}-{node}-{kind}"
                        status = "pass" if label == "right" else "fail"
                        status = "partial" if name in UNJUDGED else "doubt" if name in DOUBTED else status
                        yield pytest.param(folder, setting, node, answer, status, id=name)


def conversation(folder, setting, node, answer, has_state):
    """The root lists the objects; the user picks one, and gets this answer."""
    nodes = read(folder / "trees" / f"{folder.name}.yaml")["nodes"]

    def turn(node, answer, given, state, evidence):
        record = {"conversation": "c", "node": node, "family": "canonical", "answer": answer, "given": given}
        tool = nodes[node]["capability"]
        if not has_state:
            return record | {"tool_calls": [{"name": tool, "arguments": state, "result": evidence}]}
        report = {"rows": evidence} if "lists" in nodes[node] else {"fields": evidence[0]}
        return record | {"capability": tool, "state": state, "evidence": evidence} | report

    root, asked = next(iter(nodes)), setting["nodes"][node]
    slot = nodes[root]["lists"]
    scope = {key: value for key, value in setting["given"].items() if key != slot}
    if node == root:
        return [turn(root, answer, scope, scope, asked["evidence"])]
    given = {slot: setting["given"][slot], **asked.get("given", {})}
    listed = setting["nodes"].get(root, {}).get("evidence") or [{slot: name} for name in setting["objects"]]
    return [
        turn(root, ", ".join(setting["objects"]), scope, scope, listed),
        turn(node, answer, given, scope | given, asked["evidence"]),
    ]


@pytest.mark.parametrize("has_state", [True, False], ids=["state", "calls"])
@pytest.mark.parametrize(("folder", "setting", "node", "answer", "status"), list(cases()))
def test_an_answer_is_judged_as_labelled(folder, setting, node, answer, status, has_state):
    result = load_project(folder).judge_turns(conversation(folder, setting, node, answer, has_state))
    [row] = [row for row in result.matrix.scenarios[0].rows if (row.id, row.family) == (node, "canonical")]
    # A right answer may well convert or work out a value, which `grounded` can only doubt.
    doubts = [doubt for doubt in row.doubts if status != "pass" or doubt.check != "grounded"]
    is_doubted = row.status == "pass" and doubts
    assert ("doubt" if is_doubted else row.status) == status, row.findings
