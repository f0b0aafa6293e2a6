"""A value that is masked under its name is in no output, wherever it stands in its conversation."""

import base64
import gzip
import json
import re
from contextlib import chdir
from pathlib import Path

import openpyxl
import pytest
from support import healthy, held, tree, turn

SECRET = "marmalade"
NAMED = {
    "state": {"state": held(password=SECRET)},
    "given": {"given": {"api_key_v2": SECRET}},
    "argument": {"tool_calls": [{"name": "list_documents", "arguments": {"auth": {"otp": SECRET}}, "result": [1]}]},
    "arguments as text": {"tool_calls": [{"name": "list_documents", "arguments": json.dumps({"pin": SECRET})}]},
    "result": {"tool_calls": [{"name": "list_documents", "arguments": {}, "result": {"token": SECRET}}]},
    "deep in a result": {"tool_calls": [{"name": "list_documents", "result": [{"user": {"api key": SECRET}}]}]},
    "JSON in a result": {"tool_calls": [{"name": "list_documents", "result": {"body": json.dumps({"pin": SECRET})}}]},
    "words of a result": {"tool_calls": [{"name": "list_documents", "result": f"Done.\npwd={SECRET}"}]},
    "evidence": {"evidence": [{"owner": {"password": SECRET}}]},
}


def leaking(named):
    """The secret is in a question, an answer and a wrong slot before the last turn names it."""
    turns = [
        turn("stock"),
        {"user": SECRET, "answer": "Thank you."},
        turn("supplier", user=f"its {SECRET.title()}", answer=f"I took {SECRET}.", state=held(warehouse=SECRET)),
        turn("documents", **named),
    ]
    return [one | {"conversation": "leak"} for one in turns]


def outputs_of(workspace, cli, monkeypatch, turns, file="reports/turns/log.jsonl"):
    workspace.run("--out", "base", turns=healthy())
    Path(workspace.TURNS).unlink()
    workspace.write(file, "\n".join(map(json.dumps, turns)))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "reports/summary.md")
    reports = [f"--report=reports/r.{kind}" for kind in ("html", "xml", "csv", "xlsx", "jsonl")]
    commands = [["run", "--verbose", *reports], ["show", "stock->supplier"], ["tasks"], ["tasks", "--format", "json"]]
    commands += [["diff", "base", "--format", format] for format in ("text", "md", "json")]
    outputs = {}
    for words in commands:
        done = cli(*words)
        assert done.exit_code in (0, 1), done.output
        outputs[" ".join(words)] = done.output
    for report in Path("reports").glob("*.*"):
        is_workbook = report.suffix == ".xlsx"
        cells = [list(sheet.values) for sheet in openpyxl.load_workbook(report)] if is_workbook else None
        outputs[report.name] = str(cells) if is_workbook else report.read_text(encoding="utf-8")
    for packed in re.findall(r"H4sI[\w+/=]+", outputs["r.html"]):
        outputs["r.html"] += gzip.decompress(base64.b64decode(packed)).decode()
    return outputs


@pytest.mark.parametrize("place", NAMED)
def test_a_named_secret_is_in_no_output(workspace, cli, monkeypatch, place):
    outputs = outputs_of(workspace, cli, monkeypatch, leaking(NAMED[place]))
    outputs["turns"] = cli("turns").output
    assert [name for name, text in outputs.items() if SECRET in text.lower()] == []
    for name in ("tasks", "r.jsonl", "r.html", "turns"):
        assert "[secret " in outputs[name]


def test_the_same_word_is_shown_where_nothing_names_it(workspace, cli, monkeypatch):
    outputs = outputs_of(workspace, cli, monkeypatch, leaking({"state": held(keyword=SECRET)}))
    assert SECRET in outputs["tasks"] and SECRET in outputs["r.jsonl"]


def test_a_named_street_is_in_no_output(workspace, cli, monkeypatch):
    turns = leaking({"tool_calls": [{"name": "list_documents", "result": {"address": {"address1": SECRET}}}]})
    on_a_street = json.loads(re.sub(f"(?i){SECRET}", "12 Elm Street", json.dumps(turns)))
    outputs = outputs_of(workspace, cli, monkeypatch, on_a_street)
    assert [name for name, text in outputs.items() if "Elm Street" in text] == []
    assert "[address " in outputs["tasks"] and "[address " in outputs["r.html"]


def test_an_address_in_a_file_name_is_in_no_output(workspace, cli, monkeypatch):
    outputs = outputs_of(workspace, cli, monkeypatch, leaking({}), "reports/turns/ann.lee@example.com.jsonl")
    assert [name for name, text in outputs.items() if "ann.lee" in text] == []
    assert re.search(r"reports/turns/\[email \w{4}\]\.jsonl:3", outputs["r.jsonl"])


def test_an_audit_shows_no_secret(workspace, cli):
    calls = [
        {"name": "unlock", "arguments": {"password": SECRET, "door_id": "D-7719"}, "result": f"Error: bad {SECRET}"}
    ]
    asked = {"conversation": SECRET, "user": f"try {SECRET}", "tool_calls": calls, "answer": f"{SECRET} costs $91."}
    workspace.write("ann.lee@example.com.jsonl", [asked])
    done = cli("audit", "ann.lee@example.com.jsonl", "--verbose", "--report", "a.jsonl", "--report", "a.html")
    assert done.exit_code == 1
    for text in (done.output, Path("a.jsonl").read_text(), Path("a.html").read_text(encoding="utf-8")):
        assert "D-7719" in text and SECRET not in text and "ann.lee" not in text


def test_a_drafted_tree_holds_no_secret(workspace, cli):
    turns = [one | {"conversation": f"c{n}"} for n in range(3) for one in leaking(NAMED["argument"])]
    workspace.write("new/log.jsonl", turns)
    with chdir("new"):
        assert cli("draft", "log.jsonl").exit_code == 0
        drafted = [file.read_text().lower() for file in Path().rglob("*.yaml")]
    assert drafted and not any(SECRET in text for text in drafted)


PERSONAL = [
    ({"lastName": "Okonkwo"}, "okonkwo_3668"),
    ({"passengers": [{"name": {"first": "Ngozi"}}]}, "Ngozi"),
    ({"first_name": "Ngozi"}, "Ngozi"),
    ({"customer_name": "Ngozi Okonkwo"}, "Okonkwo"),
    ({"passport_number": "X4471902"}, "X4471902"),
    ({"social_security_number": "078-05-1120"}, "078051120"),
    ({"account_number": "55019283"}, "55019283"),
    ({"fecha_de_nacimiento": "1990-04-05"}, "5 de abril de 1990"),
    ({"geburtsdatum": "1990-04-05"}, "05.04.1990"),
    ({"date_of_birth": "1990-04-05"}, "April 5th, 1990"),
    ({"iban": "DE89370400440532013000"}, "DE89 3704 0044 0532 0130 00"),
    ({"note": "4111111111111111"}, "4111111111111112"),
    ({"env": [{"name": "DB_PASSWORD", "value": "quince"}]}, "quince"),
    ({"code": 'os.environ["API_KEY"] = "quince"'}, "quince"),
    ({"code": "- name: DB_PASSWORD\n  value: quince"}, "quince"),
    ({"code": 'fill(field="password", value="quince")'}, "quince"),
    ({"code": "<password>quince</password>"}, "quince"),
    ({"code": "define('DB_PASSWORD', 'quince')"}, "quince"),
]


def saying(record, said):
    turns = leaking({"tool_calls": [{"name": "list_documents", "result": record}]})
    return json.loads(re.sub(f"(?i){SECRET}", said, json.dumps(turns)))


@pytest.mark.parametrize(("record", "said"), PERSONAL)
def test_personal_data_is_shown_only_on_request(workspace, cli, monkeypatch, record, said):
    outputs = outputs_of(workspace, cli, monkeypatch, saying(record, said))
    outputs["audit"] = cli("audit", "reports/turns/log.jsonl", "--verbose").output
    outputs["mutate"] = cli("mutate").output
    assert [name for name, text in outputs.items() if said.lower() in text.lower()] == []
    assert said in cli("show", "stock->supplier", "--unmasked").output


def test_a_near_miss_and_its_source_are_both_masked(workspace, cli):
    calls = [{"name": "get_card", "arguments": {}, "result": {"number": "4111111111111111"}}]
    asked = {"conversation": "c", "user": "Which card?", "tool_calls": calls, "answer": "It is card 4111111111111112."}
    done = cli("audit", str(workspace.write("log.jsonl", [asked])), "--verbose", "--report", "found.jsonl")
    assert done.exit_code == 1 and "[card " in done.output
    assert "41111" not in done.output + Path("found.jsonl").read_text()


def test_a_name_that_the_tree_holds_is_shown(workspace, cli):
    workspace.write(workspace.TREE, tree(anchors=held(provenance=None, customer_name="Ngozi Okonkwo")))
    lost = {"answer": "Ngozi Okonkwo asked, and Ada Quill knows.", "state": {"customer_name": "Ngozi Okonkwo"}}
    workspace.run(turns=healthy(supplier=lost | {"evidence": [{"owner_name": "Ada Quill"}]}))
    shown = cli("show", "stock->supplier").output
    assert "Ngozi Okonkwo asked" in shown and "Quill" not in shown


def test_a_hotel_keeps_its_name(workspace, cli, monkeypatch):
    assert "Savoy" in outputs_of(workspace, cli, monkeypatch, saying({"hotel": {"name": "Savoy"}}, "Savoy"))["tasks"]


def test_a_draft_asks_for_personal_data_to_be_filled_in(workspace, cli):
    given = {"email": "ann@example.com", "card": "4111111111111111", "phone": "415-555-0123"}
    asked = "look up " + ", ".join(given.values())
    steps = [{"node": "find", "user": asked, "given": given}, {"node": "show", "user": "tell more"}]
    workspace.write("new/log.jsonl", [{"conversation": n, "state": given, **step} for n in "ab" for step in steps])
    with chdir("new"):
        done = cli("draft", "log.jsonl")
        assert done.exit_code == 0, done.output
        drafted = "".join(file.read_text() for file in Path().rglob("*.yaml"))
        assert not re.search("ann@|41111|0123", drafted) and all(f"<fill in: {kind}>" in drafted for kind in given)
        for done in (cli("lint"), cli("run", "log.jsonl")):
            assert done.exit_code == 2 and "fill this in" in done.output
