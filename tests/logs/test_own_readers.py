"""A user's reader, as the docs show it; and logs that are shared out among processes."""

import re
import sys
from pathlib import Path

import pytest
from support import jsonl
from test_formats import invoke, promptfoo, turns_in, values

import treeaccept

PAGE = (Path(__file__).parents[2] / "docs/extending.md").read_text(encoding="utf-8").partition("## Writing a reader")[2]
LOG, PLUGIN = (re.search(rf"(?s)```{language}\n(.*?)```", PAGE)[1] for language in ("json", "python"))
PLUGGED = ("--plugin", "my_readers")


@pytest.fixture(autouse=True)
def plugin(workspace, monkeypatch):
    workspace.write("my_readers.py", PLUGIN)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_readers", None)


def test_the_reader_in_the_docs_reads_the_log_in_the_docs(workspace):
    file = workspace.write("tickets.jsonl", LOG)
    for named in ((), ("--format", "helpdesk")):
        turns = turns_in(file, *PLUGGED, *named)
        assert values(turns, "conversation", "user", "answer") == [(7, "Who supplied Oak desk?", "Acme did.")]
    assert "did you mean `helpdesk`" in invoke("turns", file, *PLUGGED, "--format", "helpdsk").stderr


@pytest.mark.parametrize(
    ("line", "told"), [('{"ticket": 8, "from": "bot"}', "follows no question"), ('{"ticket": 8}', "KeyError('from')")]
)
def test_its_faults_name_the_record(workspace, line, told):
    result = invoke("turns", workspace.write("tickets.jsonl", LOG + line), *PLUGGED)
    assert result.exit_code == 2 and result.stderr.startswith("tickets.jsonl:3: ") and told in result.stderr


def test_a_reader_of_text_is_given_through_the_api(workspace):
    class Script(treeaccept.Reader):
        name, suffixes = "script", (".chat",)

        def read(self, log):
            pairs = [(line, line.value.split(" -> ")) for line in log.lines()]
            yield log.conversation("play", [(line, {"user": user, "answer": said}) for line, (user, said) in pairs])

    file = workspace.write("log.chat", "Hi -> Hello\r\n\r\nBye -> See you\r\n")
    turns = treeaccept.load_project(readers=[Script]).turns(file)
    assert values(turns, "turn", "user", "answer") == [(1, "Hi", "Hello"), (2, "Bye", "See you")]


def tickets(turn):
    said = {"customer": turn["user"], "bot": turn["answer"]}
    return [{"ticket": turn["conversation"], "from": speaker, "body": body} for speaker, body in said.items()]


def messages(turn):
    return [{"role": "user", "content": turn["user"]}, {"role": "assistant", "content": turn["answer"]}]


RECORDS = {
    "own": tickets,
    "messages": lambda turn: [one | {"session_id": turn["conversation"]} for one in messages(turn)],
    "named transcripts": lambda turn: [{"session_id": turn["conversation"], "messages": messages(turn)}],
    "unnamed transcripts": lambda turn: [{"messages": messages(turn)}],
    "promptfoo": lambda turn: [
        promptfoo(turn["turn"], turn["conversation"], {"output": turn["answer"]}, vars={"message": turn["user"]})
    ],
}


@pytest.mark.parametrize("shape", RECORDS)
def test_any_number_of_processes_gives_the_same_reports(workspace, shape):
    workspace.load(wordings={"stock": {"canonical": "What was in stock at {warehouse} on {date}?"}})
    questions = ["What was in stock at Riverside on 2020-03-31?", "Who supplied it?", "Thanks"]
    turns = [
        {"conversation": f"c{name}", "turn": position, "user": question, "answer": f"It is in stock at {name}."}
        for position, question in enumerate(questions)
        for name in range(9)
    ]
    file = workspace.write("log.jsonl", jsonl([record for turn in turns for record in RECORDS[shape](turn)]))
    reports = []
    for jobs in (1, 3):
        result = workspace.run(file, *PLUGGED, "--jobs", jobs)
        assert result.exit_code == 1 and f"{len(turns)} turns" in result.output
        reports.append(workspace.reports())
    assert reports[0] == reports[1]
