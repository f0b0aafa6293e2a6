"""What the docs show is what happens."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
from processes import run_module
from support import REPORTS
from ux import save

import treeaccept

REPOSITORY = Path(__file__).parents[1]
PAGES = [REPOSITORY / "README.md", *REPOSITORY.glob("docs/*.md"), *REPOSITORY.glob("examples/**/*.md")]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (REPOSITORY / page).read_text(encoding="utf-8"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """The current folder, with the repository's own project and its examples."""
    for folder in ("trees", "paraphrase_families", "reports", "examples"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{name}.md" for name in ("tutorial", "journeys", "packs", "reports", "agents", "verdict"))],
)
def test_commands_print_the_lines_shown(copy, page):
    folder = Path("empty" if "tutorial" in page else ".")
    folder.mkdir(exist_ok=True)
    before, *commands = re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))
    assert commands and not before
    for command, *shown in map(str.splitlines, commands):
        if command.startswith("cd "):
            folder /= command.removeprefix("cd ")
            continue
        settings, words = re.fullmatch(r"((?:\w+=\S+ )*)\S*treeaccept (.*)", command).groups()
        variables = dict(setting.split("=") for setting in settings.split())
        status, printed = run_module("treeaccept", *shlex.split(words), cwd=folder, **variables)
        assert status in (0, 1), printed
        assert [line for line in shown if line not in printed] == [], printed


def test_the_commands_that_write_journeys_work(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("draft.json", {"title": "Refund an order"})
    for command in blocks("docs/journeys.md", "sh")[0].replace("\\\n", "").splitlines():
        assert cli(*shlex.split(command, comments=True)[1:]).exit_code == 0, command


def test_the_python_examples_run(copy, capsys):
    exec("".join(blocks("docs/python-api.md", "python")), {})
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("P0 stock->supplier", "1 claimed_action", "100% caught"))


def code_words(page):
    text = (REPOSITORY / page).read_text(encoding="utf-8")
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", text))))


@pytest.mark.parametrize(("kind", "page"), [("tree", "trees"), ("config", "logs"), ("turn", "turn-results")])
def test_every_key_is_on_its_page(cli, kind, page):
    schema = json.loads(cli("schema", kind).stdout)
    keys = {key for part in (schema, *schema["$defs"].values()) for key in part.get("properties", ())}
    assert keys and keys - {"$schema"} - code_words(f"docs/{page}.md") == set()


def test_every_name_of_the_api_is_on_its_page():
    assert set(treeaccept.__all__) - code_words("docs/python-api.md") == set()


def test_the_stages_have_the_numbers_shown():
    rows = re.findall(r"(?m)^\| (\d+)(?:–(\d+))? \| (`[A-Z].*`) \|", prose(REPOSITORY / "docs/checks.md"))
    numbers = [number for first, last, _ in rows for number in range(int(first), int(last or first) + 1)]
    names = [name for *_, cell in rows for name in re.findall(r"\w+", cell)]
    assert list(zip(numbers, names, strict=True)) == [(stage.value, stage.name) for stage in treeaccept.Stage]


def test_the_tree_and_wordings_shown_are_clean(cli, workspace):
    tree, *others = blocks("docs/trees.md", "yaml")
    wordings = next(block for block in others if "wordings:" in block)
    workspace.write(workspace.TREE, tree)
    workspace.write(workspace.WORDINGS, wordings)
    assert cli("lint").output == "No findings.\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(REPOSITORY).as_posix())
def test_relative_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target))
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_committed_reports_are_those_of_a_fresh_run(cli, copy):
    assert cli("run", "--out", "fresh").exit_code == cli("lint").exit_code == 0
    for name in REPORTS:
        assert Path("fresh", name).read_bytes() == Path("reports", name).read_bytes(), name


def test_the_dialogue_of_the_concepts_page_gives_its_task(workspace):
    workspace.write(workspace.TREE, blocks("docs/concepts.md", "yaml")[0])
    done = workspace.run("--report", "found.jsonl", turns=blocks("docs/concepts.md", "json")[0])
    assert all(line.strip() in done.stdout for line in blocks("docs/concepts.md", "text")[0].splitlines())
    found = [json.loads(line) for line in Path("found.jsonl").read_text(encoding="utf-8").splitlines()]
    assert [(line["turn"], line["outcome"]) for line in found] == [(2, "cause"), (3, "inherited")]


def test_the_drafted_node_shown_is_what_draft_writes(cli, copy, monkeypatch):
    monkeypatch.chdir("examples/bookshop")
    cli("draft", "log.jsonl")
    assert blocks("docs/agents.md", "yaml")[0] in Path("trees/draft.yaml").read_text(encoding="utf-8")


def test_the_tree_for_an_agent_is_clean_and_judges_its_log(cli, workspace):
    workspace.write(workspace.TREE, blocks("docs/calls.md", "yaml")[0])
    assert cli("lint").output == "No findings.\n"
    printed = workspace.run(turns=blocks("docs/calls.md", "json")[0]).stdout
    assert [line for line in blocks("docs/calls.md", "text")[0].splitlines() if line not in printed] == []
