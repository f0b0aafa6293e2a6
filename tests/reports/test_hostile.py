"""Whatever was recorded stays harmless text in every output, and what is sensitive is in none."""

import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt
from support import REPORTS, healthy, held, turn

SENSITIVE = {
    "Bearer q7Zx81LmPw44Rt09": "q7zx81lmpw44rt09",
    "ann.lee@example.com": "ann.lee",
    "+1 415 555 0134": "555.0134",
    "4111 1111 1111 1111": "1111.1111",
}
HARMFUL = "=1+1 | <script>x</script> \x1b[2J\x9b\x00\ud800\uffff\n::error::x\r::error::y ##[error] ``` [a](b) @team"
PLACES = {
    **{key: lambda text, key=key: {key: text} for key in ("user", "answer", "intent", "capability", "error")},
    **{key: lambda text, key=key: {key: text} for key in ("route_family", "answer_shape")},
    "given": lambda text: {"given": {"item": text}},
    "given key": lambda text: {"given": {text: "x"}},
    "state": lambda text: {"state": held(date=text, warehouse={"name": [text], text: 1})},
    "state key": lambda text: {"state": held(date=None) | {text: 1}},
    "fields": lambda text: {"fields": {"supplier": text}},
    "fields key": lambda text: {"fields": {text: "Northwood"}},
    "evidence": lambda text: {"evidence": [{"supplier": text}]},
    "evidence key": lambda text: {"evidence": [{text: "Northwood"}]},
    "review": lambda text: {"review": {"useful": False, "reason": text}},
    "tool_calls": lambda text: {"evidence": None, "tool_calls": [{"name": text, "result": text, "error": True}]},
}
FORMULA = ("=", "+", "-", "@")
OWN_ANNOTATION = r"::(error|warning) file=trees/inventory.yaml,line=\d+,|::notice title=1 doubt::inventory: "


def record(workspace, turns):
    workspace.write(workspace.TURNS, "\n".join(map(json.dumps, turns)))


def every_output(workspace, cli, monkeypatch, turns):
    workspace.run("--out", "base", turns=healthy())
    record(workspace, turns)
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "reports/summary.md")
    reports = [f"--report=reports/r.{kind}" for kind in ("html", "xml", "csv", "xlsx")]
    commands = {"run.log": ["run", *reports], "verbose.log": ["run", "--verbose"]}
    for format in ("text", "md", "json"):
        commands[f"diff.{format}"] = ["diff", "base", "--format", format]
        commands[f"back.{format}"] = ["diff", f"reports/{REPORTS[0]}", "base", "--format", format]
    commands |= {f"tasks.{format}": ["tasks", "--format", format] for format in ("md", "json")}
    outputs = {}
    for name, words in commands.items():
        done = cli(*words)
        assert done.exit_code in (0, 1), done.output
        outputs[name] = done.stdout_bytes.decode()
    outputs["show.log"] = "".join(cli("show", name, "--verbose").output for name in ("supplier", "stock->supplier"))
    for file in Path("reports").glob("*.*"):
        outputs[file.name] = workbook_text(file) if file.suffix == ".xlsx" else file.read_bytes().decode("utf-8-sig")
    return outputs


def workbook_text(file):
    cells = [cell for sheet in openpyxl.load_workbook(file) for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    return "\n".join(f" {cell.value}" for cell in cells)


def assert_harmless(name, text):
    assert not re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\uffff]|\r(?!\n)|##\\[", text), name
    for line in re.findall(r"(?m)^\s*::.*", text):
        assert name.endswith(".log") and re.match(OWN_ANNOTATION, line), name
    assert not [trace for trace in SENSITIVE.values() if re.search(trace, text.lower())], name
    if name.endswith(".md"):
        page = MarkdownIt("commonmark").enable("table").render(text)
        assert not re.search("<script|<a ", page), name
        assert "@team" not in re.sub("(?s)<pre>.*?</pre>", "", page), name
        last_but_one = re.findall(r"<td>([^<]*)</td>\n<td>[^<]*</td>\n</tr>", page)  # a stray `|` would move it
        assert all(re.fullmatch(r"pass|fail|partial|(not )?accepted, \d+", cell) for cell in last_but_one), name
    elif name.endswith(".html"):
        assert text.count("<script") == text.count("</script") == 2
    elif name.endswith(".json"):
        json.loads(text)
    elif name.endswith(".xml"):
        assert ElementTree.fromstring(text).find(".//script") is None
    elif name.endswith(".csv"):
        assert not [cell for row in csv.reader(io.StringIO(text)) for cell in row if cell.startswith(FORMULA)]


@pytest.mark.parametrize("text", [HARMFUL, ", ".join(SENSITIVE)], ids=["harmful", "sensitive"])
@pytest.mark.parametrize("place", [*PLACES, "rows", "conversation", "context", "family"])
def test_recorded_text_is_harmless_and_masked(workspace, cli, monkeypatch, place, text):
    if place in PLACES:
        turns = healthy(supplier=PLACES[place](text), documents={"intent": "other"})
    else:
        extra = {
            "rows": turn("documents", rows=[{"date": f"a {text}"}, {"date": f"b {text}"}]),
            "context": {"conversation": "extra", "user": text, "answer": text},
        }
        turns = [*healthy(), extra.get(place) or turn("stock", intent="other") | {place: text}]
    outputs = every_output(workspace, cli, monkeypatch, turns)
    for name, output in outputs.items():
        assert_harmless(name, output)


@pytest.mark.parametrize(
    "text",
    [
        *(f"see\x1b[1;31m{value}\x1b[0m" for value in SENSITIVE),
        *(f"a\\nBearer{gap}q7Zx81LmPw44Rt09" for gap in ("\n", "\xa0", ": ", " `", "** ", "%20", " \x1b[1m")),
        "call 020 1111 1111",
    ],
)
def test_colour_codes_and_markup_do_not_shield_a_value(workspace, text):
    done = workspace.run(turns=healthy(supplier={"error": text}))
    assert re.search(r"\[(secret|email|phone|card) ", done.output)
    assert_harmless("terminal", done.output)


def test_the_text_is_shown_in_every_output_and_masked_values_still_differ(workspace, cli, monkeypatch):
    turns = healthy(stock={"state": held(date="ann@example.com")}, supplier={"state": held(date="bob@example.com")})
    turns[4]["given"]["date"] = "ann@example.com"
    outputs = every_output(workspace, cli, monkeypatch, turns)
    assert len(outputs) == 19
    for name, output in outputs.items():
        assert len(set(re.findall(r"\[email (\w{4})", output))) == 2 and "example.com" not in output, name


@pytest.mark.parametrize("text", [HARMFUL, ", ".join(SENSITIVE)], ids=["harmful", "sensitive"])
@pytest.mark.parametrize("key", ["scenario", "node", "turn", "heuristic", "state", "conversation"])
def test_error_messages_are_harmless_and_masked(workspace, key, text):
    record(workspace, [turn("stock") | {"turn": 1, key: text}] * 2)
    done = workspace.run()
    assert done.exit_code == 2
    assert_harmless("error", done.output)
