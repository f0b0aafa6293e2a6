"""Pass rates, counts of conversations, and counts that belong to their statements."""

import csv
import random
from pathlib import Path

import pytest
from support import conversation, failed_gates, healthy, held, repeated, row, scenario, tasks, tree

import treeaccept

WRONG_SHAPE = {"supplier": {"answer_shape": "raw"}}
LOST_DATE = {"supplier": {"state": held(date=None)}}


@pytest.mark.parametrize("fault", [WRONG_SHAPE, LOST_DATE, {"documents": {"error": "timeout"}}])
def test_a_fault_within_the_rate_is_a_p2_task_and_shuts_no_gate(judge, fault):
    within = judge(repeated(10, 1, **fault), tree(pass_rate=0.9))
    assert (within.accepted, scenario(within).score, [task.priority for task in within.tasks]) == (True, 100, ["P2"])
    for beyond in (judge(repeated(10, 2, **fault), tree(pass_rate=0.9)), judge(repeated(10, 1, **fault), tree())):
        assert not beyond.accepted and beyond.tasks[0].priority == "P0"


def test_a_low_rate_does_not_fail_on_the_score(judge):
    turns = [t | {"answer_shape": "raw"} if t["conversation"][-1] in "0123" else t for t in repeated(10)]
    assert judge(turns, tree(pass_rate=0.6)).accepted


def test_guesses_are_held_to_the_rate_too(judge):
    guess = {"supplier": {"heuristic": True}}
    assert judge(repeated(10, 1, **guess), tree(pass_rate=0.9)).accepted
    assert "no_heuristic_masking" in failed_gates(judge(repeated(10, 2, **guess), tree(pass_rate=0.9)))


def test_an_unjudged_sample_does_not_count_as_passed(judge):
    found = row(judge(repeated(10, 2, supplier={"answer_shape": None}), tree(pass_rate=0.9)), "supplier")
    assert (found.status, found.passed, found.failed, found.unjudged) == ("partial", 8, 0, 2)


def test_the_nearest_rate_holds(judge):
    asked = tree(pass_rate=0.5, supplier={"pass_rate": 0.8})
    asked["edges"][1]["pass_rate"] = 1
    result = judge(healthy(), asked)
    targets = ["stock", "supplier", "stock->supplier", "supplier->documents", "documents"]
    assert [row(result, target).pass_rate for target in targets] == [0.5, 0.8, 0.8, 1, 0.5]


@pytest.mark.parametrize("key", [{"pass_rate": 95}, {"pass_rate": 0}, {"pass_rate": "95%"}, {"min_samples": 0}])
def test_a_rate_that_is_no_share_is_refused(workspace, key):
    workspace.write(workspace.TREE, tree(**key))
    done = workspace.run(turns=healthy())
    assert done.exit_code == 2 and done.stderr.startswith("trees/inventory.yaml:") and next(iter(key)) in done.stderr


def test_too_few_samples_are_a_gap_at_any_rate(judge):
    asked = tree(supplier={"min_samples": 5, "pass_rate": 0.5})
    result = judge(repeated(4), asked)
    assert not result.accepted and tasks(result) == [("stock->supplier", "loop_coverage_gap")]
    assert "only 4 of the 5 samples" in result.tasks[0].summary and result.tasks[0].priority == "P0"
    assert judge(repeated(5), asked).accepted


def test_no_rate_forgives_a_check_that_allows_no_failure(workspace):
    class Never(treeaccept.Check):
        name, stage, defect_class = "never", treeaccept.Stage.USEFULNESS, "business_utility_gap"
        allows_no_failure = True

        def run(self, step):
            return treeaccept.failed("it swore") if "damn" in step.observation.answer else None

    workspace.write(workspace.TREE, tree(pass_rate=0.5))
    project = treeaccept.load_project(checks=[Never])
    base = project.judge_turns(repeated(10))
    head = project.judge_turns(repeated(10, 1, aging={"answer": "It has lain for 29 days, damn."}))
    assert base.accepted and not head.accepted and head.tasks[0].priority == "P0"  # though the node is supporting
    workspace.write("head.md", head.markdown())
    assert treeaccept.diff_matrices(base.matrix, "head.md").outcome == "worse"


def test_every_output_shows_the_counts_apart(workspace):
    turns = repeated(10, 2, **WRONG_SHAPE)
    turns += [t | {"conversation": "blind"} for t in conversation(supplier={"answer_shape": None})]
    done = workspace.run("--report", "m.csv", "--report", "m.xml", turns=turns)
    line = "8 of 11 passed (73%, 95% interval 43–90%), 2 failed, 1 not judged"
    assert line in workspace.markdown() and line in Path("m.xml").read_text("utf-8")
    assert line in workspace.run("--verbose").stdout
    printed = [line.split() for line in done.stdout.splitlines()]
    assert ["supplier", "(colloquial)", "8", "2", "1", "73%", "43–90%"] in printed and "~ 73%" in done.stdout
    [partial] = [r for r in csv.DictReader(Path("m.csv").read_text("utf-8-sig").splitlines()) if r["status"] != "pass"]
    assert [partial[key] for key in ("passed", "failed", "not judged", "rate")] == ["8", "2", "1", "0.7273"]


def test_the_share_of_conversations_that_pass_in_every_repeat(judge):
    result = judge(repeated(5, 1, **WRONG_SHAPE))
    assert "19 of 20 conversations passed (95%); 3 of 4 in every one of 5 repeats (75%)" in result.markdown()


def test_a_played_repeat_that_an_error_cut_short_is_still_a_repeat(judge):
    whole = conversation(name="inventory-0123456789")
    cut = [whole[0] | {"conversation": "inventory-0123456789.2", "error": "timeout"}]
    found = scenario(judge(whole + cut)).conversations
    assert (found.distinct, found.repeats, found.always_passing) == (1, 2, 0)


def test_tasks_are_ranked_by_the_conversations_that_they_hurt_and_gaps_come_last(judge):
    turns = [t | {"answer_shape": None} if t["node"] == "stock" else t for t in repeated(3, 1, **WRONG_SHAPE)]
    turns += [t for name in "ab" for t in conversation(name=name, documents={"answer_shape": "raw"})]
    ranked = [(task.target, task.priority, task.conversations) for task in judge(turns).tasks]
    assert ranked == [("documents", "P0", 2), ("supplier", "P0", 1), ("stock", "P0", 12)]


def test_free_users_who_all_say_yes_still_have_their_own_words(judge):
    def turns(requests):
        for name, request in enumerate(requests, 1):
            yield {"conversation": name, "user": request, "answer": "Hello."}
            yield conversation(name=name)[0] | {"family": None, "user": "Yes"}

    for requests, status in (("abc", "pass"), ("aab", "partial")):
        assert row(judge(turns(requests), tree(speech="free")), "stock", "free").status == status


def failing_with(errors):
    return [t for place, error in enumerate(errors) for t in conversation(name=f"e{place}", aging={"error": error})]


def test_a_count_belongs_to_its_statement(judge):
    result = judge(failing_with(["HTTP 402", *["not enough seats"] * 5, *["HTTP 500"] * 2]))
    found = [(one.message, one.count) for one in row(result, "aging").findings if one.check == "error"]
    said = "the assistant failed: "
    assert found == [(said + "not enough seats", 5), (said + "HTTP 500", 2), (said + "HTTP 402", 1)]
    [task] = [task for task in result.tasks if task.defect_class == "runtime_capability_gap"]
    assert "not enough seats" in task.summary and task.conversation[-1].error == "not enough seats"
    assert task.details[0] == said + "not enough seats (colloquial, 5 samples)"


def test_among_hundreds_of_statements_the_commonest_shows_in_any_order(judge):
    turns = failing_with([*(f"no order {number}" for number in range(250)), *["the payment gateway timed out"] * 20])
    result = judge(turns)
    found = [one for one in row(result, "aging").findings if one.check == "error"]
    assert (found[0].message, found[0].count) == ("the assistant failed: the payment gateway timed out", 20)
    assert found[-1].message.endswith(", and the like") and sum(one.count for one in found) == 270
    conversations = [turns[start : start + 4] for start in range(0, len(turns), 4)]
    random.Random(0).shuffle(conversations)
    assert judge([t for played in conversations for t in played]).markdown() == result.markdown()
