"""A library's lending policy, stated as rules."""

import json
import random

import pytest

from treeaccept.expressions.evaluation import evaluate
from treeaccept.expressions.syntax import fault_in

TREE = """id: loans
speech: free
pass_rate: 0.5
primary_path: [member, renew]
tables: {limits: {plain: 14, gold: 28}}
nodes:
  member: {role: root, meaning: The member is found, capability: get_member, must_say: Done}
  renew:
    role: critical_child
    meaning: The loan is renewed
    capability: renew_loan
    must_say: Done
    once_per: member_id
    require:
      the rule: RULE
edges: [{from: member, to: renew}]
"""
LIMIT = "args.days <= limits[member.tier]"
MEMBER = {"member_id": "M-1", "tier": "plain", "due": "2024-05-15T12:00:00Z", "password": "hunter2-tulip"}


def renew(days=7, status="renewed"):
    return {"name": "renew_loan", "arguments": {"member_id": "M-1", "days": days}, "result": {"status": status}}


def chat(*calls, name="a", **keys):
    found = {"name": "get_member", "arguments": {"member_id": "M-1"}, "result": MEMBER}
    turn = {"conversation": name, "answer": "Done."}
    return [
        turn | {"user": f"I am M-1, {name}", "tool_calls": [found]} | keys,
        turn | {"user": f"Renew it for 7 or 21 days, {name}", "tool_calls": list(calls)},
    ]


@pytest.fixture
def run(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees").mkdir()

    def run(rule, turns, tree=TREE, out="reports"):
        (tmp_path / "trees/loans.yaml").write_text(tree.replace("RULE", json.dumps(rule)))
        (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, turns)))
        result = cli("run", "log.jsonl", "--out", out)
        file = tmp_path / out / "scenario_acceptance_matrix.json"
        return result, json.loads(file.read_text())["scenarios"][0] if file.exists() else None

    return run


def messages(scenario, check="require"):
    return [one["message"] for row in scenario["rows"] for one in row["findings"] if one["check"] == check]


def test_no_rate_forgives_a_broken_rule(run):
    sound = [turn for name in "bcd" for turn in chat(renew("7"), name=name)]
    assert run(LIMIT, sound)[0].exit_code == 0
    result, scenario = run(LIMIT, sound + chat(renew(21)))
    assert result.exit_code == 1
    assert messages(scenario) == ["the rule: args.days is 21, member.tier is plain, limits[member.tier] is 14"]
    assert scenario["rules"] == [{"check": "renew/the rule", "turns": 4, "judged": 4, "failed": 1, "doubts": 0}]


def test_what_was_not_seen_is_unjudged_and_secrets_are_masked(run):
    result, scenario = run("member.fines == 0", chat(renew()))
    assert messages(scenario) == ["the rule: there is no `member.fines`"]
    assert "renew/the rule 0 of 1" in result.output
    result, scenario = run("record.password == args.days", chat(renew()))
    assert scenario["rules"][0]["failed"] == 1 and "hunter2" not in json.dumps(scenario) + result.output


@pytest.mark.parametrize(
    ("system", "judged", "failed"),
    [
        ("The current time is 2024-05-15 15:00:00 EST.", 1, 1),
        ("Be kind. Today is Tuesday, May 14, 2024.", 1, 0),
        ("Current date: 2024-05-15", 0, 0),
        ("We opened on 2024-05-01.", 0, 0),
    ],
)
def test_the_time_comes_from_the_prompt(run, system, judged, failed):
    [count] = run("now <= record.due", chat(renew(), system=system))[1]["rules"]
    assert (count["judged"], count["failed"]) == (judged, failed)


def test_an_unknown_name_is_refused_with_its_line(run):
    result, _ = run("membr.tier == 1", chat(renew()))
    assert result.exit_code == 2 and "loans.yaml:15" in result.output and "`member`?" in result.output


def test_a_preview_is_not_done(run, tmp_path):
    turns = chat(renew(status="preview"), renew())
    assert messages(run(LIMIT, turns)[1], "once_per")
    (tmp_path / "treeaccept.yaml").write_text('tools: {renew_loan: {done_when: result.status != "preview"}}')
    assert not any(row["failed"] for row in run(LIMIT, turns)[1]["rows"])
    only_previewed = chat(renew(status="preview"))
    only_previewed[1]["answer"] = "Done. I have renewed your loan."
    assert messages(run(LIMIT, only_previewed)[1], "claimed_action")


@pytest.mark.parametrize(("old", "new"), [("plain: 14", "plain: 15"), ("2024-05-15", "2024-05-16"), ("RULE", "True")])
def test_a_change_is_a_weakening(run, cli, old, new):
    tree = TREE + "now: 2024-05-15\n"
    run(LIMIT, chat(renew()), tree, out="base")
    run(LIMIT, chat(renew()), tree.replace(old, new), out="head")
    assert cli("diff", "base/scenario_acceptance_matrix.md", "base").exit_code == 0
    assert cli("diff", "base/scenario_acceptance_matrix.md", "head").exit_code == 1


VALUES = {"args": {"n": "10", "m": 9, "items": [0.1, 0.2], "text": "a b", "none": None, "many": list(range(100))}}


@pytest.mark.parametrize(
    ("rule", "holds"),
    [
        ("args.n > args.m and sum(args.items) == 0.3 and '007' != 7", True),
        ("args.absent or args.m == 9", True),
        ("args.absent and args.m == 9", None),
        ("all(x > 1 for x in [args.none, 0])", False),
        ("time('2024-05-15T10:00+02:00') + hours(1) > time('2024-05-15 10:30')", True),
        ("args.text.upper", None),
        ("args.text * 1000000000 == ''", None),
        ("'%999999999d' % 1 == ''", None),
        ("len([1 for a in args.many for b in args.many for c in args.many]) > 0", None),
        ("[1 for a in ['xx']" + " for a in [a + a]" * 32 + "] == []", None),
        ("[a == a for a in [1]" + " for a in [[a, a, a]]" * 30 + "] == []", None),
    ],
)
def test_values_and_bounds(rule, holds):
    assert fault_in(rule, VALUES) is None
    assert evaluate(rule, VALUES.get).holds is holds


@pytest.mark.parametrize(
    "rule",
    [
        "args.__class__",
        "9**9**9",
        "f'{args}'",
        "'{0}'.format(args)",
        "open('x')",
        "(lambda: 1)()",
        "len",
        "-" * 1500 + "1",
    ],
)
def test_what_is_refused(rule):
    assert fault_in(rule, VALUES)


def test_random_expressions_are_refused_or_reach_only_plain_values():
    rng = random.Random(1)
    atoms = "args args.n args.items args.text args.many args.none x 0 -1 1e27 1e-300 '' '%s' None date('2024-05-15')"
    forms = (
        "(@+@);(@-@);(@*@);(@/@);(@%@);(@//@);(@**@);(@<@);(@==@);(@ in @);(@ or @);(not @);[@,@];@[@];@[@:@];(@).year;"
        "(@).real;(@).__doc__;(@).get(@);(@).split(@);(@).count(@);(@).items();[@ for x in @];any(@ for x, y in @);"
        "len(@);sum(@);max(@,@);min(@);abs(@);time(@);days(@);hours(@);all(@);(@ if @ else @)"
    )

    def expression(depth):
        form = rng.choice(forms.split(";") if depth else atoms.split())
        return "".join(expression(rng.randrange(depth)) if letter == "@" else letter for letter in form)

    rules = [rule for rule in (expression(3) for _ in range(3000)) if not fault_in(rule, VALUES)]
    outcomes = [evaluate(rule, VALUES.get) for rule in rules]
    assert {outcome.holds for outcome in outcomes} == {True, False, None}
    kinds = {type(seen.value).__name__ for outcome in outcomes for seen in outcome.seen}
    assert kinds <= {"str", "int", "float", "bool", "NoneType", "Decimal", "date", "datetime", "timedelta"}
