"""`draft`: a first tree from a log."""

import json
import re
from pathlib import Path

import pytest
from support import jsonl, without
from ux import loaded, save

import treeaccept

REPOSITORY = Path(__file__).parents[2]
DATA = REPOSITORY.parent / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the sample logs are absent")
AWKWARD = [
    *("no", "007", "null", "<<", "*a", "a: b #c", "_", " padded ", "{x}", "two\nlines", "'\"", "поиск", "İſ"),
    *("a\u2028b", "\x1b[2J", "😀", "- x", "? y", "a,b]", "n" * 300, "password", "%s\\1"),
]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drafted(cli, log):
    done = cli("draft", save("log.jsonl", jsonl(log)) if isinstance(log, list) else log)
    assert done.exit_code == 0, done.output
    assert cli("lint").exit_code in (0, 1), cli("lint").output
    [scenario] = treeaccept.load_project().scenarios.values()
    return scenario


def written():
    return "".join(file.read_text(encoding="utf-8") for file in Path().glob("*/*.yaml"))


def two_steps(first="list", second="show", slot="item", value="Oak desk", text="tell me more", tag="node"):
    turn = {"state": {slot: value}, "answer": f"Here is {value}.", "evidence": [1]}
    steps = [{tag: first, "user": f"look up {value}", "given": {slot: value}}, {tag: second, "user": text, "given": {}}]
    return [{"conversation": name, **turn, **step} for name in "ab" for step in steps]


@pytest.mark.parametrize("name", ["inventory", "inventory_ru"])
@pytest.mark.parametrize("dropped", [(), ("scenario", "node", "family"), ("scenario", "node", "family", "given")])
def test_a_tree_from_the_healthy_log_catches_the_lost_item_and_date(cli, name, dropped):
    healthy, faulty = (
        without(
            map(json.loads, (REPOSITORY / folder / f"{name}.drive.jsonl").read_text("utf-8").splitlines()), *dropped
        )
        for folder in ("reports/turns", "examples/faulty")
    )
    drafted(cli, healthy)
    assert "REVIEW" in written()

    def faults(log):
        assert cli("run", save("log.jsonl", jsonl(log))).exit_code in (0, 1)
        return [task["defect_class"] for task in loaded("reports/routing.json")["tasks"] if task["owner"] == "coder"]

    assert faults(healthy) == []
    assert faults(faulty) == ["edge_carryover_gap", "object_memory_gap"]


@needs_data
def test_multiwoz(cli):
    scenario = drafted(cli, DATA / "multiwoz" / "augpt.jsonl")
    assert scenario.tree.primary_path[:2] == ("request", "refine")
    assert "hotel_area" in scenario.edges["request->refine"].invariants["scope_if_set"]


@needs_data
def test_tau_bench(cli):
    scenario = drafted(cli, log := DATA / "logs" / "tau_bench" / "airline.jsonl")
    assert scenario.tree.primary_path[:2] == ("get_user_details", "get_reservation_details")
    assert (scenario.is_free, cli("lint").exit_code) == (True, 0)
    assert "send_certificate" in scenario.tree.nodes
    assert "reservation_id" in scenario.edges["get_reservation_details->cancel_reservation"].invariants.carried
    assert not {"think", "calculate"} & set(scenario.tree.nodes)
    assert cli("run", log).exit_code == 1


@pytest.mark.parametrize("part", ["first", "second", "slot", "value", "text"])
@pytest.mark.parametrize("awkward", AWKWARD, ids=range(len(AWKWARD)))
def test_awkward_names_and_texts_give_a_tree_that_judges_its_log(cli, part, awkward):
    scenario = drafted(cli, two_steps(**{part: awkward}))
    assert len(scenario.tree.nodes) == 2
    done = cli("run", "log.jsonl")
    assert done.exit_code in (0, 1), done.output
    assert all(task["owner"] == "analyst" for task in loaded("reports/routing.json")["tasks"])


@pytest.mark.parametrize("name", ["a->b", "a->>b", " ", "n" * 2000])
def test_an_intent_that_cannot_be_an_id_is_renamed(cli, name):
    log = [*two_steps(second=name, tag="intent"), {"conversation": "a", "intent": "end", "user": "that is all"}]
    assert drafted(cli, log).root == "list"


def test_a_slot_with_no_name_and_a_node_numbered_zero(cli):
    assert drafted(cli, two_steps(first=0, second=1, slot="")).root == "0"


@pytest.mark.parametrize("value", [0, True, 1.5, "", None, ["a", "b"], {"id": 1, "name": None}, {"a": None}])
def test_values_of_any_type(cli, value):
    assert drafted(cli, two_steps(value=value)).root == "list"


@pytest.mark.parametrize("slot", ["api_key", "note"])
def test_no_credentials_are_written(cli, slot):
    secret = "hunter2x" if slot == "api_key" else "sk-" + "aB3x" * 10
    drafted(cli, two_steps(slot=slot, value=secret, text=f"again with {secret} and Bearer {'Zq81' * 8}"))
    assert secret not in written() and "Zq81" not in written()


def test_personal_data_and_secrets_become_placeholders_that_lint_points_at(cli):
    held = {
        "email": "pat.doe@gmail.com",
        "card": "4111 1111 1111 1111",
        "phone": "+1 415 555 2671",
        "token": "hunter2x",
    }
    held["spare_email"] = "p.doe@gmail.com"  # so that the anchors fill more than a line
    log = [turn | {"state": held} for turn in two_steps(text="or write to bob@corp.io")]
    log = [
        turn | {"user": "I am " + ", ".join(held.values()), "given": held} if turn["given"] else turn for turn in log
    ]
    assert cli("draft", save("log.jsonl", jsonl(log))).exit_code == 0
    assert not any(value in written() for value in (*held.values(), "bob@corp.io"))

    done = cli("lint")
    assert done.exit_code == cli("run", "log.jsonl").exit_code == 2
    told = re.findall(r"(?m)^(.+):(\d+): `(<fill in: \w+>)`", done.output)
    assert len(told) == 5 and all(text in Path(file).read_text().splitlines()[int(at) - 1] for file, at, text in told)

    for file in Path().glob("*/*.yaml"):
        file.write_text(re.sub(r"<fill in: (\w+)>", r"my \1", file.read_text()))
    done = cli("lint")
    assert done.exit_code == 1 and re.search(r"trees/draft.yaml:\d+: `\[secret \w+\]` stands for", done.output)


def test_it_never_overwrites(cli):
    drafted(cli, two_steps())
    before = written()
    save("log.jsonl", jsonl(two_steps(second="other")))
    assert (cli("draft", "log.jsonl").exit_code, written()) == (2, before)
    assert cli("draft", "log.jsonl", "--id", "second").exit_code == 0


def test_another_id_is_not_advised_where_the_turns_name_their_scenario(cli):
    drafted(cli, [turn | {"scenario": "shop"} for turn in two_steps()])
    done = cli("draft", "log.jsonl", "--id", "second")
    assert done.exit_code == 2 and "draft in another folder" in done.stderr


def test_a_log_with_no_follow_up_is_refused(cli):
    done = cli("draft", save("log.jsonl", jsonl(two_steps(second="list"))))
    assert (done.exit_code, "shows no follow-up" in done.stderr, written()) == (2, True, "")


@pytest.mark.parametrize("null", [None, "null", "None", "nlu_fallback"])
def test_a_null_intent_is_no_node(cli, null):
    lost = {"conversation": "a", "intent": null, "user": "eh?", "capability": "action_default_fallback"}
    assert set(drafted(cli, [*two_steps(tag="intent"), lost]).tree.nodes) == {"list", "show"}
