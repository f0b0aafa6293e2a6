"""No file or folder of results is skipped in silence, and those past a limit are refused."""

import gzip
import ntpath
import os
import zipfile
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pandas
import pytest
from openpyxl import Workbook
from support import conversation, healthy, jsonl, turn, without
from test_formats import ANSWER, ASK, CALL, OPENAI, SAY, USER, turns_in, values

import treeaccept.paths


def refusal(result):
    assert result.exit_code == 2, result.output
    return result.stderr


def test_an_unreadable_folder_is_named(workspace, monkeypatch):
    workspace.write("reports/turns/nightly/run.jsonl", healthy())
    scandir = os.scandir

    def denied(path):  # permissions do not stop a root user
        if str(path).endswith("nightly"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", denied)
    assert "reports/turns/nightly: cannot be read (Permission denied)" in refusal(workspace.run(turns=healthy()))


@pytest.mark.parametrize("command", ["run", "mutate", "turns", "draft"])
def test_with_no_results_the_ways_to_get_some_are_named(workspace, cli, command):
    message = refusal(cli(command))
    assert message.startswith("reports/turns: does not exist") and "name your log" in message


@pytest.mark.parametrize("runs", [[], ["reports/runs/run.jsonl"]])
def test_a_missing_configured_folder_is_named_whatever_else_there_is(workspace, runs):
    workspace.write("treeaccept.yaml", {"results": ["logs/day", "logs/night"]})
    (workspace.root / "reports/runs").mkdir(parents=True)
    for name in ["logs/day/run.jsonl", *runs]:
        workspace.write(name, healthy())
    assert refusal(workspace.run()).startswith("logs/night: ")


@pytest.mark.parametrize(("name", "text"), [("none.jsonl", ""), ("none.json", "[]"), ("none.csv", "dialog,user\n")])
def test_an_empty_file_that_was_asked_for_is_named(workspace, name, text):
    result = workspace.run(workspace.write("run.jsonl", healthy()), workspace.write(name, text), "--jobs", 2)
    assert refusal(result).startswith(f"{name}:1: has no turn results")


def test_links_that_lead_back_add_nothing(workspace):
    workspace.run(turns=healthy())
    reports = workspace.reports()
    for name in "ab":
        (workspace.root / "reports/turns" / name).symlink_to(".")
    assert workspace.run().exit_code == 0
    assert workspace.reports() == reports


def numbered(turns):
    return [one | {"turn": number} for number, one in enumerate(turns, 1)]


SESSION = "0df975b0-883c-46d2-82a4-304de81718ea"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("older", "newer", "turns"),
    [
        ("monday/log.jsonl", "tuesday/log.jsonl", numbered(conversation(name="c7"))),
        ("bot.jsonl.1", "bot.jsonl", without(conversation(name="c7"), "turn")),
        ("bot.jsonl.2.gz", "bot.jsonl.1", without(conversation(name="c7"), "turn", "node")),
        ("bot-2020-03-30.jsonl", "bot-2020-03-31.jsonl", without(conversation(name=SESSION), "turn")),
        (
            "bot.log-20200331",
            "bot.log",
            [one | {"session_id": "c7"} for one in [USER, ANSWER, USER | {"content": "?"}]],
        ),
    ],
)
def test_a_conversation_that_rotation_split_is_refused_by_name(workspace, older, newer, turns, jobs):
    first = jsonl(turns[:2]).encode()
    workspace.write(f"logs/{older}", gzip.compress(first) if older.endswith(".gz") else first)
    workspace.write(f"logs/{newer}", turns[2:])
    told = refusal(workspace.run("logs", "--jobs", jobs))
    assert f"logs/{older}" in told and f"logs/{newer}" in told and ("`c7`" in told or SESSION in told)


@pytest.mark.parametrize(
    ("names", "second"),
    [
        (("run1.jsonl", "run2.jsonl"), [turn("aging", conversation="c1")]),
        (("stock.jsonl", "more.jsonl"), numbered(conversation("canonical", name="c1"))),
        (("bot.jsonl", "bot.jsonl.1"), conversation("canonical", name="c1")),
    ],
)
def test_ids_are_local_to_files_that_are_not_parts_of_one(workspace, names, second):
    first = conversation(name="c1")
    files = [workspace.write(name, turns) for name, turns in zip(names, (first, second), strict=True)]
    assert [one["turn"] for one in turns_in(*files)].count(1) == 2


def test_positions_and_errors_as_tables_export_them(workspace):
    turns = [turn("aging", turn=2.0, error=False), turn("stock", turn="1")]
    assert values(turns_in(workspace.write("log.jsonl", turns)), "node", "error") == [("stock", None), ("aging", None)]
    assert "turn" in refusal(workspace.run(turns=[turn("stock", turn=1.5)]))


@pytest.mark.parametrize(
    ("encoding", "question"),
    [
        ("cp1252", "Où est le café de Müller, à 5 €?"),
        ("cp1251", "Кто поставил дубовый стол?"),
        ("utf-16", "Кто поставил café?"),
        ("utf-8", "Ёж №5"),
        ("utf-8", "北京 ✓✓✓ ¿¿¿ ░▒▓ ☃☃☃ §§§ ¤¤¤ ±±±"),
    ],
)
def test_csv_as_excel_saves_it(workspace, encoding, question):
    file = workspace.write("log.csv", f"conversation;user\r\nc1;{question}\r\n".encode(encoding))
    assert values(turns_in(file), "user") == [(question,)]


@pytest.mark.parametrize("totals", ["Total,2,,,1", ",Итого:,2,2,", "Grand total (2 turns),,,,", ",2,,,"])
def test_an_error_column_and_a_totals_row(workspace, totals):
    text = f"Conversation,Turn,User,Answer,Error message\nc1,1,Total,4,False\nc1,2,Bye,,timed out\n{totals}\n"
    assert values(turns_in(workspace.write("log.csv", text)), "user", "error") == [
        ("Total", None),
        ("Bye", "timed out"),
    ]


def workbook(**sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_a_sheet_of_turns_that_lacks_a_column_is_named(workspace):
    turns = [["conversation", "user"], ["c1", "Hi"]]
    workbook(Monday=turns, Tuesday=[["Chat", "Question", "Answer"], ["c2", "Hi", "No"]]).save("log.xlsx")
    assert refusal(workspace.run("log.xlsx")).startswith("log.xlsx#Tuesday:1: this sheet has turns, but no column")


def test_a_stray_cell_far_away_is_refused_but_mere_formatting_is_not(workspace):
    book = workbook(Turns=[["conversation", "user"], ["c1", "Hi"]])
    book["Turns"]["XFD5001"].number_format = "0.0"
    book.save("log.xlsx")
    assert len(turns_in("log.xlsx")) == 1
    book["Turns"]["XFD5001"] = " "
    book.save("log.xlsx")
    assert "column XFD and row 5001" in refusal(workspace.run("log.xlsx"))


@pytest.mark.parametrize(("filling", "told"), [(b"a", ":2: this line is longer than 64 MB"), (b"\n", "500 times")])
def test_a_gzip_past_a_limit_is_refused(workspace, filling, told):
    data = gzip.compress(jsonl([turn("stock")]).encode()) + gzip.compress(filling * 10**6) * 200
    assert told in refusal(workspace.run(workspace.write("log.jsonl.gz", data)))


@pytest.mark.parametrize("name", ["log.eval", "log.parquet"])
def test_a_damaged_archive_is_named(workspace, name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("samples/1.json", "{}")
    workspace.write(name, (workspace.root / name).read_bytes()[:-9])
    assert refusal(workspace.run(name)).startswith(f"{name}:1: is not a whole")


def test_parquet_holds_the_records_of_any_format(workspace):
    workspace.run(turns=healthy())
    matrix = workspace.markdown()
    pandas.DataFrame(healthy()).to_parquet("turns.parquet")
    assert workspace.run("turns.parquet").exit_code == 0
    assert workspace.markdown() == matrix
    pandas.DataFrame([{"messages": [OPENAI[0], USER, *OPENAI[2:]]}]).to_parquet("chats.parquet")
    assert values(turns_in("chats.parquet"), "user", "answer", "tool_calls") == [(ASK, SAY, [CALL])]


@pytest.mark.parametrize(("file", "shown"), [(r"D:\logs\run.jsonl", "run.jsonl"), (r"C:\a\run.jsonl", "a/run.jsonl")])
def test_a_file_on_another_windows_drive_goes_by_its_name(monkeypatch, file, shown):
    monkeypatch.setattr(treeaccept.paths, "Path", PureWindowsPath)
    monkeypatch.setattr(treeaccept.paths, "os", SimpleNamespace(path=ntpath))
    assert treeaccept.paths.label(PureWindowsPath(file), PureWindowsPath("C:\\")) == shown


@pytest.mark.parametrize("name", ["log.json", "log.jsonl"])
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_json_as_powershell_saves_it_is_refused_for_its_encoding(workspace, name, encoding):
    done = workspace.run(workspace.write(name, '{"conversation": "c", "user": "Hi"}\n'.encode(encoding)))
    assert done.exit_code == 2 and "save it as UTF-8" in done.stderr
