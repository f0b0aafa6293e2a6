"""`lint` on trees and wordings, and how it finds its files."""

from pathlib import Path

import pytest
from support import WORDINGS, Workspace, tree
from ux import JOURNEY, PACK, PROFILE, altered, save

TREE, WORDS = Workspace.TREE, Workspace.WORDINGS


@pytest.fixture(autouse=True)
def worded(workspace):
    workspace.load(wordings=WORDINGS)


@pytest.mark.parametrize("paths", [[], [TREE], [WORDS], ["trees"], [".", TREE], [TREE, WORDS]])
@pytest.mark.parametrize(
    ("nodes", "words", "file", "on_line", "told"),
    [
        ({}, {}, None, "", "No findings."),
        ({}, {"stock.colloquial": None}, TREE, "stock:", "no `colloquial` wording"),
        ({}, {"documents.pronoun_followup": None}, TREE, "from: supplier", "no `pronoun_followup` wording"),
        ({}, {"supplier.colloquial": "who supplied {item}"}, WORDS, "who supplied", "also the `canonical`"),
        ({}, {"aging.canonical": "Who supplied {item}?"}, WORDS, "Who supplied", "fits two nodes"),
        ({}, {"documents.pronoun_followup": "papers for {item}?"}, WORDS, "papers", "names the item"),
        ({}, {"documents.pronoun_followup": "papers for the oak desks?"}, WORDS, "papers", "names the item"),
        ({}, {"aging.canonical": "How old is {lot}?"}, WORDS, "How old", "{lot} has no anchor"),
        ({}, {"aging.canonical": "How old is {{item}}?"}, WORDS, "How old", "write {item}"),
        ({}, {"aging.canonical": "How old is { item }?"}, WORDS, "How old", "write {item}"),
        ({"supplier": {"intent": "who, whence"}}, {}, TREE, "intent:", "write `intent: [who, whence]`"),
        ({"aging": {"must_say": "1,200"}}, {}, None, "", "No findings."),
        ({"supplier": {"fields": {"supplier": "{maker}"}}}, {}, TREE, "supplier:", "{maker} in `fields`"),
        ({"documents": {"must_say": None, "evidence": False}}, {}, TREE, "documents:", "usefulness"),
        ({"aging": {"must_say": None}}, {"aging.colloquial": None}, None, "", "No findings."),
    ],
)
def test_each_rule_names_its_file_and_line(cli, workspace, paths, nodes, words, file, on_line, told):
    workspace.load(tree(**nodes), altered(WORDINGS, words))
    done = cli("lint", *paths)
    assert (done.exit_code, told in done.output) == (bool(file), True)
    if file:
        found, count = done.output.splitlines()
        path, line, message = found.split(":", 2)
        assert (path, count, ";" in message) == (file, "1 finding", True)
        assert on_line in Path(file).read_text().splitlines()[int(line) - 1]


def test_all_invalid_files_are_told_at_once(cli, workspace):
    workspace.write(TREE, tree(anchrs={}))
    save("journeys/j.json", JOURNEY | {"titel": "x"})
    save("packs/p.json", PACK | {"status": "final"})
    done = cli("lint")
    assert done.exit_code == 2
    assert [line.split(":")[0] for line in done.stderr.splitlines()] == [TREE, "journeys/j.json", "packs/p.json"]


def test_any_files_of_a_project_may_be_named_together(cli, workspace):
    """As a pre-commit hook names them."""
    workspace.write("trees/other.yaml", tree(id="other"))
    for name in ("stock", "supplier", "documents", "aging"):
        workspace.write(f"paraphrase_families/{name}.yaml", {"scenario": "other", "wordings": {name: WORDINGS[name]}})
    assert cli("lint", TREE, "paraphrase_families/stock.yaml").exit_code == 0
    workspace.write("trees/other.yaml", "nodes: broken")
    assert cli("lint", TREE).exit_code == 0


def test_a_file_finds_its_project_from_another_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir("trees")
    for path in ("inventory.yaml", ".", "..", tmp_path / WORDS):
        assert cli("lint", path).exit_code == 0, path


def test_loose_files_are_known_by_their_keys(cli, workspace):
    workspace.write("loose/a.yaml", tree(id="loose"))
    workspace.write("loose/b.yaml", {"scenario": "loose", "wordings": WORDINGS})
    save("loose/packs/c.json", PACK)
    save("loose/d.json", PROFILE)
    save("loose/e.json", JOURNEY)
    assert cli("lint", "loose").exit_code == cli("lint", "loose/e.json").exit_code == 0
    save("loose/e.json", JOURNEY | {"testerProfile": "nobody"})
    assert cli("lint", "loose").exit_code == 1


def test_the_settings_say_where_files_are(cli, workspace):
    Path("trees").rename("specs")
    workspace.write("treeaccept.yaml", {"trees": "specs"})
    assert cli("lint").exit_code == cli("lint", "treeaccept.yaml").exit_code == 0
    assert cli("lint", "specs/inventory.yaml").exit_code == 0


@pytest.mark.parametrize("path", ["absent.yaml", "empty", "other.json"])
def test_nothing_to_lint_is_no_pass(cli, path):
    Path("empty").mkdir()
    save("other.json", {"name": "x"})
    done = cli("lint", path)
    assert (done.exit_code, done.stderr.startswith(path)) == (2, True)
