"""The three reports, the terminal, and the options that choose what is read and written."""

import json
import os
import re
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from support import REPORTS, conversation, healthy, held, jsonl, scenario, tree, turn

PICK = "stock->supplier"
LOST_DATE = healthy(supplier={"state": held(date=None)})
COLUMNS = [
    "scenario id",
    "node or edge id",
    "user path role",
    "wording family",
    "expected business meaning",
    "expected intent",
    "expected capability / recipe",
    "required carryover invariants",
    "expected answer shape",
    "expected direct answer",
    "business usefulness expectation",
    "actual outcome",
    "status",
    "defect class",
]


def parse(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(markdown)


def matrix_rows(markdown):
    """The matrix as a reader sees it: {(id, family): {column: text}}."""
    lines, cells = [], None
    for token in parse(markdown):
        if token.type == "tr_open":
            cells = []
        elif token.type == "tr_close":
            lines.append(cells)
            cells = None
        elif token.type == "inline" and cells is not None:
            cells.append("".join(child.content for child in token.children))
    body = [line for line in lines[lines.index(COLUMNS) + 1 :] if len(line) == len(COLUMNS)]
    return {(line[1], line[3]): dict(zip(COLUMNS, line, strict=True)) for line in body}


def markup(markdown):
    """Every token that is not plain text, in order."""
    return [part.type for token in parse(markdown) for part in [token, *(token.children or [])] if part.type != "text"]


def test_the_matrix_json(workspace):
    assert workspace.run(turns=LOST_DATE).exit_code == 1
    matrix = workspace.matrix()
    [found] = matrix["scenarios"]
    assert (matrix["format"], matrix["verdict"], found["id"], found["score"]) == (3, "not_accepted", "inventory", 94)
    [failed] = [row for row in found["rows"] if row["status"] != "pass"]
    row = {"id": PICK, "kind": "edge", "role": "critical_child", "family": "colloquial", "status": "fail"}
    row |= {"defect_class": "edge_carryover_gap", "caused_by": None, "samples": 1, "passed": 0}
    assert failed.items() >= row.items()
    finding = {"check": "scope", "slot": "date", "outcome": "cause", "caused_by": None, "count": 1}
    finding |= {"expected": "2020-03-31", "actual": None, "where": "reports/turns/run.jsonl:6"}
    assert [f.items() >= finding.items() for f in failed["findings"]] == [True]


def test_the_routing_json(workspace):
    workspace.run(turns=LOST_DATE)
    routing = workspace.routing()
    assert (routing["format"], routing["verdict"]) == (1, "not_accepted")
    [task] = routing["tasks"]
    expected = {"id": f"inventory/{PICK}/edge_carryover_gap", "scenario": "inventory", "target": PICK}
    expected |= {"defect_class": "edge_carryover_gap", "priority": "P0", "owner": "coder"}
    expected |= {"failing_families": ["colloquial"], "passing_families": ["canonical", "ui_selected_object"]}
    assert task.items() >= expected.items()
    assert all(text in json.dumps(task) for text in ["2020-03-31", "where'd we get Oak desk", "treeaccept run"])


def test_a_task_shows_the_shortest_conversation(workspace):
    lost = {"state": held(date=None)}
    long = [turn("stock"), turn("aging"), turn("supplier", user="the long way", **lost)]
    workspace.run(turns=long + healthy(supplier=lost | {"user": "the short way"}))
    text = json.dumps(workspace.routing())
    assert ("the short way" in text, "the long way" in text, "paperwork" in text) == (True, False, False)


def test_the_markdown_has_the_verdict_first_a_picture_and_every_row(judge):
    result = judge(LOST_DATE)
    markdown = result.markdown()
    assert re.search(r"not.accepted", "\n".join(markdown.splitlines()[:3]), re.IGNORECASE)
    assert all(text in markdown for text in ["94", "critical_edges_pass", "```mermaid"])
    rows = matrix_rows(markdown)
    assert list(rows) == [(row.id, row.family) for row in scenario(result).rows]
    failed = rows[PICK, "colloquial"]
    assert "fail" in failed["status"]
    assert "edge_carryover_gap" in failed["defect class"]
    assert "2020-03-31" in failed["actual outcome"]


def test_the_picture_marks_what_broke(judge):
    def picture(turns):
        return [token.content for token in parse(judge(turns).markdown()) if token.info == "mermaid"]

    assert picture(healthy()) != picture(LOST_DATE)


def test_the_primary_path_comes_first(judge):
    backwards = tree()
    backwards["nodes"] = dict(reversed(backwards["nodes"].items()))
    backwards["edges"].reverse()
    ids = list(dict.fromkeys(target for target, _ in matrix_rows(judge(healthy(), backwards).markdown())))
    assert set(ids[-2:]) == {"aging", "stock->aging"}
    assert ids[0] == "stock"


def test_every_check_of_the_tree_can_be_read_from_the_markdown(judge):
    node = {"must_not_call": ["write_off"], "must_not_say": ["dunno"], "usefulness": "Names each invoice"}
    invariants = {"scope_if_set": ["branch"], "cleared": ["discount"], "answer_mentions": ["Northwood"]}
    expects = tree({PICK: invariants}, documents=node, aging={"evidence": False}, skip_families=["pronoun_followup"])
    markdown = judge([turn("stock")], expects).markdown()
    rows = matrix_rows(markdown)
    for target, column, words in [
        ("documents", "expected answer shape", ["document_list", "date", "desc"]),
        ("documents", "expected capability / recipe", ["list_documents", "write_off"]),
        ("documents", "business usefulness expectation", ["{item}", "dunno", "Names each invoice"]),
        ("supplier", "expected direct answer", ["{supplier}"]),
        (PICK, "required carryover invariants", ["item", "warehouse", "route", "branch", "discount", "Northwood"]),
    ]:
        assert all(word in rows[target, "canonical"][column] for word in words), (target, column)
    assert all(word in markdown.lower() for word in ["pronoun_followup", "evidence", "primary path"])


@pytest.mark.parametrize(
    ("changes", "target", "word"),
    [
        ({"fields": {"supplier": "Acme"}}, "supplier", "buyer"),
        ({"rows": [{"date": "2020-01-15"}, {"date": "2020-03-02"}]}, "documents", "invert|revers"),
        ({"evidence": None}, "documents", "record.*evidence|evidence.*record"),
    ],
)
def test_the_outcome_says_what_is_wrong(judge, changes, target, word):
    rows = matrix_rows(judge(healthy(**{target: changes})).markdown())
    assert re.search(word, rows[target, "colloquial"]["actual outcome"])


def test_a_passing_row_quotes_nothing_from_the_run(judge):
    reworded = healthy(supplier={"answer": "It came from Northwood.", "user": "who sold us Oak desk"})
    assert judge(reworded).markdown() == judge(healthy()).markdown()


def test_columns_are_not_padded(judge):
    assert not re.search(r"^\|.*(   \||\|   |-{8})", judge(LOST_DATE).markdown(), re.MULTILINE)


@pytest.mark.parametrize(
    "text",
    [
        "a | b",
        r"a \| b\ ",
        "a\n\n# b",
        "a\r- b",
        "<b>a</b>",
        "`a` ```",
        "**a** _b_ ~~c~~",
        "[a](b) ![c](d)",
        "&lt; <!-- a",
    ],
)
@pytest.mark.parametrize("place", ["state", "error", "answer", "meaning"])
def test_recorded_text_stays_one_cell_of_plain_text(judge, place, text):
    def render(value):
        if place == "meaning":
            return judge(healthy(), tree(supplier={"meaning": value})).markdown()
        changes = {"state": held(warehouse=value)} if place == "state" else {place: value}
        return judge(healthy(supplier=changes)).markdown()

    markdown = render(f"x {text} y")
    assert markup(markdown) == markup(render("plain"))
    rows = matrix_rows(markdown)
    assert all(re.search("pass|fail", row["status"]) for row in rows.values())
    if place != "answer" and text.isprintable():  # of an answer, only the lead is quoted
        shown = " ".join(cell for row in rows.values() for cell in row.values())
        assert " ".join(f"x {text} y".split()) in " ".join(shown.split())


@pytest.mark.parametrize("text", ["\0", "\ufffe", "\ud800", "\x1b[31m", "\n::error::x", "\u2028"], ids=ascii)
def test_odd_characters_harm_neither_the_reports_nor_the_terminal(workspace, text):
    turns = healthy(supplier={"error": f"a{text}b", "answer": f"a{text}b"})
    result = workspace.run(turns="".join(json.dumps(t) + "\n" for t in turns))
    assert result.exit_code == 1
    assert [task["target"] for task in workspace.routing()["tasks"]] == ["supplier"]
    assert not re.search(r"[\0\x1b]|^\s*::", result.output + workspace.markdown(), re.MULTILINE)


def test_a_bearer_token_is_in_no_output(workspace):
    token = "mF9B5f41JqM" * 3
    said = f"401 for Authorization: Bearer {token}"
    result = workspace.run(turns=healthy(supplier={"error": said, "answer": said, "state": held(warehouse=said)}))
    assert result.exit_code == 1
    assert token[:16] not in result.output + b"".join(workspace.reports().values()).decode()


def test_many_failures_make_no_longer_a_report(judge):
    failures = [turn("stock", conversation=str(n), error=f"timeout {n}") for n in range(500)]
    assert len(judge(healthy() + failures).markdown()) < 1.1 * len(judge(healthy() + failures[:2]).markdown())


def test_the_terminal_shows_the_verdict_and_what_to_fix(workspace):
    output = workspace.run(turns=LOST_DATE).stdout
    assert re.search(r"not.accepted", output, re.IGNORECASE)
    assert re.search(r"stock->supplier.*colloquial.*date.*2020-03-31", output)
    assert len(output.splitlines()) < 25


def test_a_slot_that_no_turn_holds_is_warned_of(workspace):
    workspace.write(workspace.TREE, tree({PICK: {"scope_if_set": ["organisation"]}}))
    result = workspace.run(turns=healthy())
    assert result.exit_code == 0
    assert "organisation" in result.output


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n" + text.replace("\n", "\n \n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("Acme bought", "Acme\u2028\x85bought"),
    ],
    ids=["BOM", "CRLF", "blank lines", "no last newline", "U+2028"],
)
def test_results_are_read_as_users_save_them(workspace, save):
    assert workspace.run(turns=save(jsonl(LOST_DATE))).exit_code == 1
    assert workspace.markdown() == workspace.judge(LOST_DATE).markdown()


def test_every_result_file_is_read_but_hidden_ones(workspace):
    workspace.write("reports/turns/.DS_Store", b"\xff\0")
    workspace.write("reports/turns/first.log", healthy()[:8])
    assert workspace.run(turns=healthy()[8:]).exit_code == 0


def test_folders_can_be_named(workspace):
    workspace.write("a/tree.yaml", tree(id="other"))
    workspace.write("b/words.yaml", {"scenario": "other", "wordings": {"aging": {"voice": "um age"}}})
    workspace.write("c.jsonl", healthy())
    assert workspace.run("c.jsonl", "--trees", "a", "--families", "b", "--out", "d/e").exit_code == 0
    [found] = workspace.matrix("d/e")["scenarios"]
    assert (found["id"], found["score"], workspace.reports()) == ("other", 98, {})
    assert sorted(os.listdir("d/e")) == sorted(REPORTS)


def test_one_scenario_can_be_judged_alone(workspace):
    workspace.write("trees/sales.yaml", tree(id="sales"))
    turns = [t | {"scenario": "inventory"} for t in healthy()]
    turns += [t | {"scenario": "sales"} for t in conversation(name="sale")]
    assert workspace.run("--scenario", "inventory", turns=turns).exit_code == 0
    assert workspace.run("--scenario", "inventory", "--scenario", "sales").exit_code == 1
    assert workspace.reports() == {}
    assert workspace.run("--scenario", "inventory", "--out", "one").exit_code == 0
    assert [found["id"] for found in workspace.matrix("one")["scenarios"]] == ["inventory"]


def test_reports_hold_no_absolute_path(workspace):
    path = workspace.write(workspace.TURNS, LOST_DATE)
    assert workspace.run(path, "--trees", workspace.root / "trees").exit_code == 1
    assert str(workspace.root).encode() not in b"".join(workspace.reports().values())


@pytest.mark.parametrize(
    "environment",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONHASHSEED": "1"},
        {"PYTHONIOENCODING": "cp1252", "PYTHONHASHSEED": "2"},
    ],
    ids=["C locale", "Windows console"],
)
def test_any_locale_gives_the_same_bytes(workspace, environment):
    workspace.write(workspace.TREE, tree(title="Остатки"))
    workspace.run(turns=healthy(supplier={"state": held(warehouse="Склад 北京", date=None)}, aging={"error": "сбой"}))
    command = [sys.executable, "-m", "treeaccept", "run", "--out", "again"]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, check=False)
    assert (done.returncode, b"Traceback" in done.stderr, b"\x1b" in done.stdout) == (1, False, False)
    assert workspace.reports("again") == workspace.reports()
    assert "Склад 北京" in workspace.markdown()


def test_the_matrix_as_a_dataframe(judge):
    result = judge(LOST_DATE)
    frame = result.matrix.to_dataframe()
    assert len(frame) == len(scenario(result).rows)
    assert frame["status"].value_counts().to_dict() == {"pass": 19, "fail": 1}


@pytest.mark.parametrize("name", ["007", "1e3", "1,000", "True"])
def test_a_name_that_looks_like_a_number_stays_text_in_every_table(workspace, cli, name):
    workspace.write(workspace.TREE, tree(id=name))
    workspace.run("--out", "base", turns=healthy())
    workspace.run(turns=LOST_DATE)
    assert {row["scenario id"] for row in matrix_rows(workspace.markdown()).values()} == {name}
    assert f"\n  {name:8}  accepted, 100  not accepted, 94\n" in cli("diff", "base").output
    assert f"\n| {name} | accepted, 100 | not accepted, 94 |\n" in cli("diff", "base", "--format", "md").output
