import json
import random
import shutil
from pathlib import Path

import pytest
from support import REPORTS, WORDINGS, commit, conversation, everywhere, healthy, held, tree, turn

REPOSITORY = Path(__file__).parents[2]
MD, JSON = REPORTS[:2]
LOST_DATE = healthy(supplier={"state": held(date=None)})
INVERTED = everywhere(documents={"rows": [{"date": "2020-01-15"}, {"date": "2020-03-02"}]})


@pytest.mark.parametrize("committed", [MD, JSON])
def test_a_pull_request_on_the_example(tmp_path, monkeypatch, cli, committed):
    monkeypatch.chdir(tmp_path)
    for folder in ("trees", "paraphrase_families", "reports/turns"):
        shutil.copytree(REPOSITORY / folder, folder)
    [turns], asked = Path("reports/turns").glob("inventory.*"), Path("trees/inventory.yaml")
    sound, whole = turns.read_text("utf-8"), asked.read_text("utf-8")
    records = [json.loads(line) for line in sound.splitlines()]
    for record in records:
        if (record["node"], record["family"]) == ("aging", "colloquial"):
            del record["state"]["date"]
    faulty = "\n".join(map(json.dumps, records))

    def gate(recorded, written):
        turns.write_text(recorded, "utf-8")
        asked.write_text(written, "utf-8")
        assert cli("run").exit_code in (0, 1)
        return cli("diff", "main", "--format", "md")

    assert cli("run").exit_code == 0
    commit(f"reports/{committed}")
    broken = gate(faulty, whole)
    assert broken.exit_code == 1 and broken.output.startswith("## ❌ Worse: not accepted (was accepted)")
    assert broken.output.count("->") - broken.output.count("-->") == 1
    assert "stock->aging (colloquial)" in broken.output and "date 2020-03-31 was lost" in broken.output

    commit(f"reports/{committed}")
    assert gate(faulty, whole).exit_code == 0  # a known failure
    fixed = gate(sound, whole)
    assert fixed.exit_code == 0 and "### Fixes (1)" in fixed.output
    edge = "to: aging\n    invariants: {selected_object: item, scope: ["
    for old, new in [(edge + "date, ", edge), ("aging:\n    role: critical_child", "aging:\n    role: supporting")]:
        cheated = gate(faulty, whole.replace(old, new))
        assert cheated.exit_code == 1 and "Acceptance was weakened" in cheated.output and "Fixes" not in cheated.output
    assert cli("diff", "main~1", "main").exit_code == 1
    assert cli("diff", "main", "main~1").exit_code == 0


def without_node(name):
    asked = tree()
    del asked["nodes"][name]
    return asked | {"edges": [edge for edge in asked["edges"] if edge["to"] != name]}


WEAKER_TREES = {
    "scope: date was removed": tree({"stock->supplier": {"scope": ["warehouse"], "scope_if_set": ["date"]}}),
    "bundle: provenance was removed": tree({"supplier->documents": {"bundle": None}}),
    "route_family: true was removed": tree({"stock->supplier": {"route_family": False}}),
    "order: date desc was removed": tree(documents={"order": None}),
    "fields: supplier was removed": tree(supplier={"fields": None}),
    "intent: other was added": tree(stock={"intent": ["stock_on_date", "other"]}),
    "direct_answer: it was added": tree(supplier={"direct_answer": ["{supplier}", "it"]}),
    "demoted from critical_child": tree(documents={"role": "supporting"}),
    "shorter primary path": tree(primary_path=["stock", "supplier"]),
    "pronoun_followup is skipped": tree(skip_families=["pronoun_followup"]),
    "evidence is waived on aging": tree(aging={"evidence": False}),
    "evidence is waived in the whole tree": tree(evidence=False),
    "must_say: in stock became stock": tree(stock={"must_say": ["stock"]}),
    "must_say: {item} became invoices": tree(documents={"must_say": ["invoices"]}),
    "expected_errors: busy was added": tree(stock={"expected_errors": ["busy"]}),
    "pass_rate: 1 became 0.9 on stock->aging, aging": tree(aging={"pass_rate": 0.9}),
    "the scenario was removed": tree(id="renamed"),
}


@pytest.mark.parametrize("said", WEAKER_TREES)
def test_a_weaker_tree_fails_the_gate(compare, said):
    found = compare((healthy(), tree()), (healthy(), WEAKER_TREES[said]))
    assert found.exit_code == 1 and said in found.output.split("\n\n")[1]


REWRITTEN = {
    "order": (INVERTED, tree(documents={"order": {"by": "date", "direction": "asc"}})),
    "intent": (everywhere(documents={"intent": "other"}), tree(documents={"intent": "other"})),
    "capability": (everywhere(aging={"capability": "guess"}), tree(aging={"capability": "guess"})),
    "answer_shape": (everywhere(aging={"answer_shape": "raw"}), tree(aging={"answer_shape": "raw"})),
    "must_say": (everywhere(aging={"answer": "It is old."}), tree(aging={"must_say": ["old"]})),
    "direct_answer": (
        everywhere(supplier={"answer": "It came by road. Northwood sent it."}),
        tree(supplier={"direct_answer": "road"}),
    ),
    "fields": (
        everywhere(supplier={"fields": {"supplier": "Acme"}}),
        tree(supplier={"fields": {"supplier": "Acme"}}),
    ),
}


@pytest.mark.parametrize("key", REWRITTEN)
def test_rewriting_a_failing_check_to_fit_the_fault_fails_the_gate(compare, key):
    turns, fitted = REWRITTEN[key]
    found = compare((turns, tree()), (turns, fitted))
    assert found.exit_code == 1 and f": {key}: " in found.output and "its failure went with it" in found.output


@pytest.mark.parametrize(
    ("turns", "said"),
    [
        ([t for t in LOST_DATE if t["conversation"] != "colloquial"], "never asked"),
        ([t | {"family": "canonical"} if t["conversation"] == "colloquial" else t for t in LOST_DATE], "Worse"),
        (healthy(supplier={"state": None}), "failed in colloquial, and is now not judged"),
        ([t for t in LOST_DATE if t["node"] != "aging"], "aging"),
    ],
)
def test_hiding_results_fails_the_gate(compare, turns, said):
    found = compare((LOST_DATE, tree()), (turns, tree()))
    assert found.exit_code == 1 and said in found.output


def test_asking_so_that_a_check_is_never_tested_fails_the_gate(compare):
    one_row = everywhere(documents={"rows": [{"date": "2020-01-15"}]})
    assert compare((INVERTED, tree()), (one_row, tree())).exit_code == 1


def test_a_fix_that_uncovers_a_known_gap_passes(compare):
    gap = {"route_family": None}
    base = [t for t in everywhere(supplier=gap) if t["conversation"] != "colloquial"]
    base += conversation(supplier=gap | {"state": held(date=None)})
    assert compare((base, tree()), (everywhere(supplier=gap), tree())).exit_code == 0


def test_a_supporting_node_may_go_only_if_it_hides_no_fault(compare):
    head = [t for t in healthy() if t["node"] != "aging"], without_node("aging")
    assert compare((healthy(), tree()), head).exit_code == 0
    assert compare((healthy(aging={"intent": "other"}), tree()), head).exit_code == 1


def test_allow_weakening_never_lets_a_regression_through(compare):
    weaker = tree(documents={"order": None})
    assert compare((healthy(), tree()), (healthy(), weaker), "--allow-weakening").exit_code == 0
    assert compare((healthy(), tree()), (LOST_DATE, weaker), "--allow-weakening").exit_code == 1


def test_other_changes_are_shown_and_pass(compare):
    asked = tree(aging={"intent": "age", "must_not_say": ["sorry"]}, anchors=held(item="Pine shelf"))
    turns = [*everywhere(aging={"intent": "age"}), turn("stock", user="stok?") | {"family": "typo"}]
    found = compare((LOST_DATE, tree()), (turns, asked))
    assert found.exit_code == 0
    for said in (
        "stock_aging became age",
        "sorry was added",
        "Pine shelf",
        "typo: pass",
        "not accepted, 94  accepted, 100",
        "Fixes",
    ):
        assert said in found.output


def test_a_failing_row_can_get_worse_or_change_its_class(compare):
    sound = conversation(name="sound")
    assert compare((LOST_DATE + sound, tree()), (LOST_DATE, tree())).exit_code == 1
    both = healthy(supplier={"state": held(date=None, warehouse=None)})
    assert compare((LOST_DATE, tree()), (both, tree())).exit_code == 1
    other = compare((healthy(aging={"intent": "x"}), tree()), (healthy(aging={"answer_shape": "x"}), tree()))
    assert other.exit_code == 0 and "semantic_understanding_gap → answer_shape_mismatch" in other.output


PIECES = [
    *",|:\\*_`#@&<>[]~$\"' \n\t×→\u2060\xa0\x85\u2028\x1b",
    ", ",
    ": ",
    " → ",
    "<br>",
    "&amp;",
    "&#124;",
    "я",
    "a",
]
PIECES += ["*list 1*", "scope: ", "and 2 more", "1 of 2 passed", "*caused by x*", "www.a", "http://a", "\n## ", " = "]


@pytest.mark.parametrize("seed", range(25))
def test_awkward_texts_give_the_same_diff_from_either_form(compare, cli, seed):
    chance = random.Random(seed)

    def text():
        pieces = [*chance.choices(PIECES, k=chance.randint(0, 4)), "w"]
        return "".join(chance.sample(pieces, len(pieces)))

    def texts():
        return [text() for _ in range(chance.choice([1, 2, 12]))]

    name, leaf, family = (text().replace(">", "") for _ in range(3))

    def side():
        keys = ["intent", "capability", "direct_answer", "must_say", "must_not_say", "fields"]
        asked = tree(
            {
                "stock->aging": {
                    "scope": [f"{slot}{place}" for place, slot in enumerate(texts())],
                    "answer_mentions": texts(),
                }
            },
            aging={"meaning": text(), "usefulness": text(), **{key: texts() for key in chance.sample(keys, 4)}},
            id=name,
            title=text(),
            anchors=held(note=text()),
        )
        asked["nodes"][leaf] = {"role": "critical_child", "meaning": text(), "evidence": chance.random() < 0.5}
        asked["edges"].append({"from": "documents", "to": leaf, "invariants": {"scope": ["date"]}})
        asked["primary_path"] += [leaf] * chance.randint(0, 1)
        faults = [{"answer": text()}, {"error": text()}, {"intent": text()}, {"state": held(date=text())}, {}]
        turns = []
        for number in range(4):
            turns += conversation(name=f"c{number}", **{node: chance.choice(faults) for node in WORDINGS})
            turns.append(turn("documents", conversation=f"c{number}", **chance.choice(faults)) | {"node": leaf})
            turns[-1]["family"] = family
        return turns, asked

    assert compare(side(), side()).exit_code in (0, 1)
    assert len(cli("diff", f"base/{MD}", f"base/{JSON}").output.splitlines()) == 1


def test_a_base_with_no_matrix_is_no_error(workspace, cli):
    commit("trees")
    workspace.run(turns=LOST_DATE)
    found = cli("diff", "main")
    assert found.exit_code == 0 and "the base has no matrix" in found.output and "Added rows" in found.output
    assert cli("diff", "reports", "main").exit_code == 2


def test_the_base_cannot_be_hidden(workspace, cli):
    workspace.run(turns=healthy())
    commit(".")
    workspace.write("main", "")
    workspace.write("treeaccept.yaml", {"out": "moved"})
    workspace.run(turns=LOST_DATE)
    assert cli("diff", "main").exit_code == 1


def test_edits_that_no_matrix_shows_are_named_for_review(workspace, cli):
    workspace.load(wordings=WORDINGS | {"aging": {"canonical": ["How old is this stock?", "Its age?"]}})
    workspace.run(turns=healthy())
    commit(".")
    assert "review" not in cli("diff", "main").output
    workspace.load(wordings=WORDINGS)
    workspace.write("treeaccept.yaml", {"read": {"error": "nothing"}})
    workspace.run()
    commit(".")
    for found in (cli("diff", "main~1"), cli("diff", "main~1", "main")):
        assert found.exit_code == 0
        assert f"{workspace.WORDINGS}: was edited" in found.output and "treeaccept.yaml: was edited" in found.output


def test_a_project_in_a_subfolder_saved_on_windows(workspace, cli, monkeypatch):
    workspace.run("--out", "bot/reports", turns=healthy())
    matrix = workspace.root / "bot/reports" / MD
    matrix.write_bytes(b"\xef\xbb\xbf" + matrix.read_bytes().replace(b"\n", b"\r\n"))
    commit(matrix)
    workspace.run("--out", "bot/reports", turns=LOST_DATE)
    assert cli("diff", "main", "--out", "bot/reports").exit_code == 1
    monkeypatch.chdir("bot")
    assert cli("diff", "main").exit_code == 1


@pytest.mark.parametrize(
    ("form", "damage", "said"),
    [
        (MD, lambda text: text[:-30], "cut off"),
        (MD, lambda text: text.replace("### Matrix", "<<<<<<< ours"), "merge conflict"),
        (MD, lambda text: text.replace("format 3", "format 9"), "upgrade"),
        (MD, lambda text: "", "is empty"),
        (MD, lambda text: "# Notes", "is not a matrix"),
        (JSON, lambda text: text[:-30], "cut off"),
        (JSON, lambda text: text.replace('"format": 3', '"format": 9'), "upgrade"),
        (JSON, lambda text: "[1]", "treeaccept run"),
    ],
)
def test_a_damaged_matrix_cannot_be_compared(workspace, cli, form, damage, said):
    workspace.run(turns=healthy())
    workspace.write("damaged", damage(workspace.reports()[form].decode()))
    found = cli("diff", "damaged")
    assert found.exit_code == 2 and found.stderr.startswith("damaged:") and said in found.stderr


def test_a_bad_revision_or_no_present_reports_cannot_be_compared(workspace, cli):
    commit("trees")
    assert "treeaccept run" in cli("diff", "main").stderr
    workspace.run(turns=healthy())
    for name in ("mian", "main~5", "missing.json", "trees", "", "--output=x"):
        found = cli("diff", "--", name)
        assert (found.exit_code, found.stdout) == (2, "") and "git revision" in found.stderr


def test_thousands_of_failures_fit_a_comment(workspace, cli):
    workspace.run(turns=healthy())
    matrix = workspace.matrix()
    [scenario] = matrix["scenarios"]
    scenario["rows"] = [scenario["rows"][0] | {"id": f"узел_{number}"} for number in range(5000)]
    workspace.write("base.json", json.dumps(matrix))
    finding = {"check": "error", "slot": None, "outcome": "cause", "caused_by": None, "count": 1, "message": "<|>" * 40}
    for row in scenario["rows"]:
        row.update(status="fail", passed=0, defect_class="runtime_capability_gap", findings=[finding])
    workspace.write("head.json", json.dumps(matrix | {"verdict": "not_accepted"}))
    comment = cli("diff", "base.json", "head.json", "--format", "md").output
    assert comment.startswith("## ❌ Worse") and 50_000 < len(comment) <= 65_536
    assert f"{5000 - comment.count('узел'):,} more left out" in comment
