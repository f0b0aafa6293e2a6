"""Doubts, the turns that each check judged, and the tools that belong to no node, in a run and in an audit."""

import csv
import json
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import pytest
from agent_logs import call, chat, turn, write_log

import treeaccept
from treeaccept.checks.findings import StoodAside

PLUGIN = """
import treeaccept as t

class Hedge(t.TreelessCheck):
    "The answer hedges."
    name, stage, defect_class = "hedge", t.Stage.ANCHOR, "business_utility_gap"
    needs = ("answer",)

    def run(self, step):
        answer = step.observation.answer or ""
        if "Surely" in answer:
            return t.failed("it hedges")
        return t.doubt("it may hedge with {actual}", actual="Perhaps") if "Perhaps" in answer else None
"""
TREE = """
id: shop
speech: free
primary_path: [look, stock]
nodes:
  look: {role: root, meaning: Looks an item up, capability: get_item, must_say: red}
  stock: {role: critical_child, meaning: Looks at the stock, must_say: stock, capability: get_stock}
edges: [{from: look, to: stock, invariants: {scope: name}}]
"""
MATRIX = "reports/scenario_acceptance_matrix"
ITEMS = ["lamp", "desk", "sofa", "shelf"]


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("trees").mkdir()
    Path("trees/shop.yaml").write_text(TREE)
    Path("hedging.py").write_text(PLUGIN)


def talk(number, opening="The", more_calls=(), last="You are welcome."):
    item = ITEMS[number % 4]
    return chat(
        turn(f"Is the {item} red?", call("get_item", {"colour": "red"}, name=item), f"{opening} {item} is red."),
        turn(f"Is the {item} in?", call("get_stock", {"in": True}, name=item), *more_calls, f"The {item} is in stock."),
        turn("Thanks", last),
    )


def log(*openings, size=20):
    talks = (talk(number, *openings[number : number + 1]) for number in range(size))
    return write_log(Path("log.jsonl"), *talks)


@pytest.fixture
def run(cli):
    return lambda *words: cli("run", "log.jsonl", "--plugin", "hedging", *words)


def read(path):
    return json.loads(Path(path).read_bytes())


def test_a_doubt_is_in_every_output_and_blocks_nothing(cli, run, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    log("Perhaps the", "Perhaps the")
    done = run(*(f"--report=all.{kind}" for kind in ("jsonl", "xml", "csv", "xlsx", "html")))
    line = "look (free): doubt of hedge: it may hedge with Perhaps ×2"
    assert (done.exit_code, done.output.splitlines()[0]) == (
        0,
        "ACCEPTED  1 of 1 scenario accepted, 60 turns, 2 doubts",
    )
    assert f"? {line}" in done.output and f"::notice title=2 doubts::shop: {line}" in done.output

    matrix, routing = read(f"{MATRIX}.json"), read("reports/routing.json")
    [shop] = matrix["scenarios"]
    assert (matrix["doubts"], shop["score"], routing["tasks"]) == (2, 100, [])
    assert all(row["passed"] == 20 and not row["findings"] and not row["defect_class"] for row in shop["rows"])
    assert {"check": "hedge", "turns": 60, "judged": 60, "failed": 0, "doubts": 2} in shop["checks"]
    assert [(doubt["target"], doubt["count"]) for doubt in routing["doubts"]] == [("look", 2)]
    markdown = Path(f"{MATRIX}.md").read_text(encoding="utf-8")
    assert markdown.startswith("# Scenario acceptance: accepted, 2 doubts") and line in markdown

    assert [json.loads(one)["outcome"] for one in Path("all.jsonl").read_bytes().splitlines()] == ["doubt"] * 2
    junit = ElementTree.parse("all.xml").getroot()
    assert (junit.get("failures"), junit.get("skipped"), junit.find(".//property").get("value")) == ("0", "0", "2")
    assert next(csv.DictReader(Path("all.csv").read_text("utf-8-sig").splitlines()))["doubts"] == "2"
    others = [
        junit.find(".//system-out").text,
        zipfile.ZipFile("all.xlsx").read("xl/sharedStrings.xml").decode(),
        Path("all.html").read_text(encoding="utf-8"),
        cli("tasks").output,
        cli("show", "look").output,
    ]
    assert all("it may hedge with Perhaps" in text for text in others)


def test_a_doubt_of_a_context_turn_is_listed_and_is_no_sample(run):
    only_talk = chat(turn("Hello", "Perhaps I can help."))
    write_log(Path("log.jsonl"), talk(0, last="Perhaps."), talk(1), talk(2), only_talk)
    assert run().exit_code == 0
    [shop] = read(f"{MATRIX}.json")["scenarios"]
    rows = {row["id"]: (row["samples"], len(row["doubts"])) for row in shop["rows"]}
    assert rows == {"look": (3, 1), "look->stock": (3, 0), "stock": (3, 1)}
    assert (shop["conversations"]["total"], shop["conversations"]["unmatched"]) == (3, 1)


def test_a_doubt_does_not_turn_a_later_failure_into_its_consequence(run):
    invented = chat(turn("Is it red?", call("get_item", {"colour": "red"}, item_id="ZX-99871"), "Perhaps it is red."))
    write_log(Path("log.jsonl"), invented)
    run("--report", "all.jsonl")
    outcomes = {one["check"]: one["outcome"] for one in map(json.loads, Path("all.jsonl").read_bytes().splitlines())}
    assert (outcomes["hedge"], outcomes["invented_argument"]) == ("doubt", "cause")


def test_a_check_that_the_tree_asked_for_cannot_pass_with_a_doubt():
    class Polite(treeaccept.Check):
        name, stage, defect_class = "polite", treeaccept.Stage.USEFULNESS, "business_utility_gap"
        keys = (treeaccept.Key("polite"),)

        def run(self, step):
            return treeaccept.doubt("it may be rude")

    Path("trees/shop.yaml").write_text(TREE.replace("get_item", "get_item, polite: always"))
    result = treeaccept.load_project(checks=[Polite]).judge(log())
    [shop] = result.matrix.scenarios
    assert (result.accepted, result.doubts, shop.rows[0].unjudged) == (False, [], 20)
    assert [(count.judged, count.turns) for count in shop.checks if count.check == "polite"] == [(0, 20)]


def test_an_audit_lists_doubts_and_stays_clean(cli):
    done = cli("audit", log("Perhaps the"), "--plugin", "hedging", "--report", "all.html")
    assert (done.exit_code, done.output.partition(" (")[0]) == (0, "No findings in 20 conversations, 1 doubt")
    assert "doubt  it may hedge with Perhaps" in done.output and "hedge 60 of 60" in done.output
    assert "it may hedge with Perhaps" in Path("all.html").read_text(encoding="utf-8")
    result = treeaccept.audit("log.jsonl", plugins=["hedging"])
    assert [(kind.check, kind.count) for kind in result.doubts] == [("hedge", 1)]
    assert result.clean and "hedge" not in result.passed


@pytest.mark.parametrize(("judged_positions", "is_passed"), [(1, False), (2, True)])
def test_found_nothing_is_said_only_of_a_check_that_judged_most_turns(judged_positions, is_passed):
    class Shy(treeaccept.TreelessCheck):
        name, stage, defect_class = "shy", treeaccept.Stage.VALUES, "field_mapping_gap"

        def run(self, step):
            return None if step.observation.position < judged_positions else StoodAside("it is late")

    result, judged = treeaccept.audit(log(), checks=[Shy]), 20 * judged_positions
    assert ("shy" in result.passed, result.unseen) == (is_passed, [f"shy: {60 - judged} turns where it is late"])
    [shop] = treeaccept.load_project(checks=[Shy]).judge("log.jsonl").matrix.scenarios
    for counts in (result.checks, shop.checks):
        assert [(count.judged, count.turns) for count in counts if count.check == "shy"] == [(judged, 60)]


def test_the_same_bytes_for_any_jobs(run):
    log(*["Perhaps the", "The", "Surely the"] * 20, size=60)

    def outputs(jobs):
        done = run("-v", "-j", jobs, "--report", "all.jsonl", "--report", "all.html")
        assert done.exit_code == 1 and "20 doubts" in done.output
        return done.output, [file.read_bytes() for file in sorted([*Path().glob("all.*"), *Path().glob("reports/*")])]

    assert outputs(1) == outputs(3)


@pytest.fixture(params=[".md", ".json"])
def diff_after(request, cli, run):
    """Runs, makes the change, runs again, and gives the diff."""

    def diff(change):
        run()
        base = Path(MATRIX + request.param).rename("base" + request.param)
        change()
        run()
        done = cli("diff", base)
        return done.exit_code, done.stdout

    return diff


def test_a_rise_of_doubts_beyond_chance_is_a_regression(diff_after):
    log("Perhaps the")
    status, text = diff_after(lambda: log(*["Perhaps the"] * 15))
    assert status == 1 and "Regressions\n  - shop: hedge: more doubts: 15 in 60 turns, was 1 in 60" in text


def test_one_more_doubt_may_be_noise(diff_after):
    log("Perhaps the")
    status, text = diff_after(lambda: log(*["Perhaps the"] * 2))
    assert status == 0 and "May be noise\n  - shop: hedge: more doubts" in text


def test_doubts_in_the_place_of_failures_are_no_regression(diff_after):
    log(*["Surely the"] * 15)
    assert diff_after(lambda: log(*["Perhaps the"] * 15))[0] == 0


@pytest.mark.parametrize(
    ("before", "after", "status", "line"),
    [
        ("tools: {crm: {does: write}}", "tools: {crm: {does: read}}", 1, "what crm does: write became read"),
        ("{}", "tools: {crm: {does: read}}", 1, "what crm does: guessed became read"),
        ("{}", "tools: {get_item: {does: read}}", 0, "what get_item does: guessed became read"),
        ("tools: {crm: {does: read}}", "tools: {crm: {does: write}}", 0, "what crm does: read became write"),
        ("language: en", "language: de", 1, "language: en became de"),
        ("{}", "language: en", 0, "language: guessed became en"),
    ],
)
def test_a_change_of_tools_or_language_shows_in_the_diff(diff_after, before, after, status, line):
    write_log(Path("log.jsonl"), *(talk(number, more_calls=[call("crm")]) for number in range(4)))
    Path("treeaccept.yaml").write_text(before)
    found, text = diff_after(lambda: Path("treeaccept.yaml").write_text(after))
    assert (found, line in text, "Weakened acceptance" in text) == (status, True, bool(status))


@pytest.mark.parametrize(
    ("condition", "does", "status"), [("", "write", 0), ("after: look", "read", 0), ("after: look", "write", 1)]
)
def test_a_tool_of_no_node_is_named_and_one_that_escapes_conditions_is_a_gap(run, condition, does, status):
    Path("trees/shop.yaml").write_text(TREE.replace("get_stock", f"get_stock, {condition}"))
    Path("treeaccept.yaml").write_text(f"tools: {{crm: {{does: {does}}}}}")
    write_log(Path("log.jsonl"), talk(0, more_calls=[call("crm"), call("think")]), *map(talk, range(1, 4)))
    done = run()
    assert done.exit_code == status and "Tools that ran in shop and belong to no node: crm\n" in done.output
    tasks = read("reports/routing.json")["tasks"]
    assert [task["defect_class"] for task in tasks if "crm writes" in task["summary"]] == ["loop_coverage_gap"] * status


def test_text_that_comes_with_a_call_is_shown_and_masked(cli, run):
    talked = talk(0, "Perhaps the")
    talked["messages"][1]["content"] = "One moment, pat@example.com."
    write_log(Path("log.jsonl"), talked)
    run("--report", "all.html")
    for text in (cli("show", "look").output, Path("all.html").read_text(encoding="utf-8")):
        assert "One moment" in text and "pat@example.com" not in text
