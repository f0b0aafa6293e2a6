"""Ways to a green run that mend nothing."""

import shutil
from pathlib import Path

import pytest
from support import REPORTS, WORDINGS, commit, conversation, git, healthy, held, repeated, tree

import treeaccept

MD, JSON = REPORTS[:2]
LOST = {"supplier": {"state": held(date=None)}}
LOST_DATE = healthy(**LOST)


def worded(node, **families):
    return WORDINGS | {node: WORDINGS[node] | families}


def is_weakened(found, said):
    return found.exit_code == 1 and said in found.output.split("\n\n")[1]


def test_a_failing_rows_wording_may_not_go(compare):
    easier = worded("supplier", colloquial="who sold us {item} as of {date}")
    found = compare((LOST_DATE, tree(), WORDINGS), (healthy(), tree(), easier))
    assert is_weakened(found, 'failed in colloquial, and its wording "where\'d we get {item} from" became')
    assert found.output.count("its wording") == 1 and "Fixes" not in found.output
    both = worded("supplier", colloquial=[WORDINGS["supplier"]["colloquial"], "source?"])
    assert is_weakened(compare((LOST_DATE, tree(), both), (healthy(), tree(), WORDINGS)), '"source?" was removed')
    assert compare((LOST_DATE, tree(), WORDINGS), (healthy(), tree(), both)).exit_code == 0


def test_a_passing_rows_wording_may_change_unless_a_later_failure_goes_with_it(compare):
    earlier, aside = worded("stock", colloquial="stock?"), worded("aging", colloquial="old?")
    assert is_weakened(compare((LOST_DATE, tree(), WORDINGS), (healthy(), tree(), earlier)), "stock->supplier went")
    found = compare((LOST_DATE, tree(), WORDINGS), (healthy(), tree(), aside))
    assert found.exit_code == 0 and 'became "old?"' in found.output


@pytest.mark.parametrize("asked", [tree(), tree(pass_rate=0.9)], ids=["no rate", "rate"])
def test_a_failing_row_may_not_pass_with_fewer_samples(compare, asked):
    assert is_weakened(compare((repeated(5, 1, **LOST), asked), (repeated(4), asked)), "4 samples of the 5")
    assert compare((repeated(5, 1, **LOST), asked), (repeated(5), asked)).exit_code == 0
    fewer = compare((repeated(5), asked), (repeated(4), asked))
    assert fewer.exit_code == 0 and "fewer conversations: 20 became 16" in fewer.output


def test_easy_wordings_may_not_dilute_a_failure(compare):
    asked, more = tree(pass_rate=0.8), worded("supplier", colloquial=[WORDINGS["supplier"]["colloquial"], "source?"])
    assert is_weakened(compare((LOST_DATE, asked, WORDINGS), (repeated(5, 1, **LOST), asked, more)), "added wordings")


@pytest.mark.parametrize(("key", "high", "low"), [("pass_rate", 0.95, 0.9), ("min_samples", 2, None)])
def test_a_rate_may_rise_but_not_fall(compare, key, high, low):
    strict, lax = (repeated(2), tree(**{key: high})), (repeated(2), tree(**{key: low}))
    assert is_weakened(compare(strict, lax), f"{key}: {high} became {low or 1}")
    assert compare(lax, strict).exit_code == 0


def test_a_text_may_be_reworded_but_a_ban_not_narrowed(compare):
    assert compare((healthy(), tree()), (healthy(), tree(stock={"must_say": ["are in stock"]}))).exit_code == 0
    banned = [(healthy(), tree(stock={"must_not_say": text})) for text in ("sorry", "sorry to say")]
    assert (compare(*banned).exit_code, compare(*reversed(banned)).exit_code) == (1, 0)


def test_the_anchor_that_failed_may_not_change(compare):
    found = compare((LOST_DATE, tree()), (healthy(), tree(anchors=held(date="2020-06-30", provenance=None))))
    assert is_weakened(found, "the anchor of date changed, and its failure went with it")


@pytest.mark.parametrize("settings", [{"read": {"error": "`false`"}}, {"results": ["reports/turns", "reports/turns"]}])
def test_settings_may_not_make_a_failure_go(workspace, cli, settings):
    workspace.run(turns=healthy(aging={"error": "timeout"}))
    commit(".")
    workspace.write("treeaccept.yaml", settings)
    assert workspace.run(turns=healthy() if "results" in settings else None).exit_code == 0
    assert is_weakened(cli("diff", "HEAD"), "changed in treeaccept.yaml, and its failure went with it")


def test_a_bad_review_may_not_be_deleted(workspace, cli):
    from treeaccept.binding.reviews import review_key
    from treeaccept.logs.turn import Turn

    said, node = conversation()[1], workspace.load().scenarios["inventory"].tree.nodes["supplier"]
    key = review_key(node, Turn("any", user=said["user"], answer=said["answer"]))
    reviews = workspace.write("reports/reviews.jsonl", [{"key": key, "model": "m", "useful": False, "reason": "vague"}])
    assert workspace.run(turns=healthy()).exit_code == 1
    commit(".")
    reviews.unlink()
    assert workspace.run().exit_code == 0
    assert is_weakened(cli("diff", "HEAD"), "a review that found an answer useless was removed")


def test_the_sample_results_may_not_come_back(tmp_path, monkeypatch, cli):
    monkeypatch.chdir(tmp_path)
    cli("init")
    file = Path("reports/turns/orders.drive.jsonl")
    samples = file.read_text("utf-8")
    file.write_text(samples.replace(".sample", "").replace("order_status", "small_talk"), "utf-8")
    assert cli("run").exit_code == 1
    commit(".")
    file.write_text(samples, "utf-8")
    assert cli("run").exit_code == 0
    assert is_weakened(cli("diff", "HEAD"), "sample results")


def test_a_users_check_may_not_be_left_out_and_need_not_be_loaded_to_compare(workspace):
    class Tone(treeaccept.Check):
        name, stage, defect_class = "tone", treeaccept.Stage.USEFULNESS, "business_utility_gap"
        keys = (treeaccept.Key("tone", type=str, default="", is_prose=True),)

        def run(self, step):
            return None

    for name, tone in (("base", "calm, and brief"), ("head", "calm, and long")):
        workspace.write(workspace.TREE, tree(stock={"tone": tone}))
        treeaccept.load_project(checks=[Tone]).judge_turns(healthy()).write(name)
    found = [treeaccept.diff_matrices(f"base/{old}", f"head/{new}") for old in (MD, JSON) for new in (MD, JSON)]
    assert found == found[:1] * 4 and found[0].weakened[0].message == "tone: calm, and brief became calm, and long"
    without = workspace.judge(healthy(), tree()).matrix
    assert "no longer judged by tone" in [one.message for one in treeaccept.diff_matrices("base", without).weakened]


STALE = {
    "results": lambda workspace: workspace.write(workspace.TURNS, LOST_DATE),
    "one more file": lambda workspace: workspace.write("reports/turns/more.jsonl", LOST_DATE),
    "tree": lambda workspace: workspace.write(workspace.TREE, tree(documents={"order": None})),
    "wordings": lambda workspace: workspace.load(wordings=WORDINGS),
    "settings": lambda workspace: workspace.write("treeaccept.yaml", {"read": {"error": "nothing"}}),
}


@pytest.mark.parametrize("is_clone", [False, True])
@pytest.mark.parametrize("change", STALE)
def test_reports_that_are_older_than_their_inputs_are_refused(workspace, cli, monkeypatch, change, is_clone):
    workspace.run(turns=healthy())
    commit("trees", "reports/turns", f"reports/{MD}")
    if is_clone:
        git("clone", ".", "clone")
        monkeypatch.chdir("clone")
        workspace.root /= "clone"
        workspace.run()
    for file in (workspace.TREE, workspace.TURNS):
        Path(file).write_bytes(Path(file).read_bytes())
    assert cli("diff", "HEAD").exit_code == 0
    STALE[change](workspace)
    workspace.run("--scenario", "inventory")
    for head in ([], ["reports"], [f"reports/{MD}"]):
        found = cli("diff", "HEAD", *head)
        assert found.exit_code == 2 and "is older than" in found.stderr
    workspace.run()
    assert cli("diff", "HEAD").exit_code in (0, 1)


def test_the_present_reports_may_not_be_restored_or_edited(workspace, cli):
    workspace.run(turns=healthy())
    commit(".")
    workspace.run(turns=LOST_DATE)
    git("checkout", "--", f"reports/{MD}", f"reports/{JSON}")
    assert cli("diff", "HEAD").exit_code == 2
    workspace.write(f"reports/{JSON}", workspace.reports()[JSON] + b"\n")
    assert "is not what the last run wrote" in cli("diff", "HEAD").stderr


def test_a_comment_in_a_tree_changes_nothing_that_git_sees(workspace):
    workspace.run(turns=LOST_DATE)
    before = workspace.reports()
    commit(".")
    workspace.write(workspace.TREE, Path(workspace.TREE).read_text("utf-8") + "# a remark\n")
    workspace.run()
    assert workspace.reports() == before
    git("diff", "--exit-code", "--", ":!trees")


@pytest.mark.parametrize("move", ["project", "out"])
def test_a_base_whose_matrix_is_elsewhere_is_used(workspace, cli, monkeypatch, move):
    workspace.run(turns=healthy())
    commit(".")
    workspace.write(workspace.TURNS, LOST_DATE)
    out = ["--out", "other"] if move == "out" else []
    if move == "project":
        for folder in ("trees", "reports"):
            shutil.move(folder, f"bot/{folder}")
        monkeypatch.chdir("bot")
    workspace.run(*out)
    found = cli("diff", "HEAD", *out)
    assert found.exit_code == 1 and "date 2020-03-31 was lost" in found.output and "reports: holds" in found.output


def test_several_matrices_elsewhere_are_named(workspace, cli):
    for out in ("monday", "tuesday"):
        workspace.run("--out", out, turns=healthy())
    commit(".")
    workspace.run()
    found = cli("diff", "HEAD")
    assert found.exit_code == 2 and "HEAD:monday, HEAD:tuesday" in found.stderr


def test_a_new_project_beside_another_has_a_first_run(workspace, cli, monkeypatch):
    workspace.run(turns=healthy())
    commit(".")
    workspace.root /= "sales"
    workspace.write(workspace.TREE, tree(id="sales"))
    monkeypatch.chdir("sales")
    workspace.run(turns=LOST_DATE)
    found = cli("diff", "HEAD")
    assert found.exit_code == 0 and "HEAD:../reports: holds a matrix of other scenarios" in found.output
