"""`treeaccept review`, against a stand-in model on loopback."""

import json
import signal
import socket
import threading
from pathlib import Path

import pytest
from servers import Raw, completion, process, recorded, routed_causes, serving
from support import conversation, everywhere, healthy, tree, without

REVIEWS = Path("reports/reviews.jsonl")
USEFUL = completion('{"useful": true, "reason": "fine"}')
USELESS = completion('<think>{hm}</think>```json\n{"useful": false, "reason": "too vague"}\n```')
DISTINCT = 11  # questions with their answers in `healthy()`


@pytest.fixture
def review(workspace, cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plainwords")
    workspace.write(workspace.TURNS, healthy())

    def review(response, *options, model="critic"):
        with serving(lambda _: response) as server:
            done = cli("review", "--openai", server.url, "--model", model, *options)
        done.asked = [json.loads(request["messages"][-1]["content"]) for request in server.requests]
        return done

    return review


def test_each_answer_is_asked_about_once_for_each_model(review, workspace):
    before = Path(workspace.TURNS).read_bytes()
    assert [len(review(USEFUL).asked), len(review(USEFUL).asked)] == [DISTINCT, 0]
    assert len(review(USEFUL, model="other").asked) == DISTINCT
    assert Path(workspace.TURNS).read_bytes() == before


def test_the_cap_holds_and_the_next_run_goes_on(review):
    capped = review(USEFUL, "--max-calls", 3)
    assert (len(capped.asked), f"{DISTINCT - 3} more are beyond" in capped.output) == (3, True)
    assert len(review(USEFUL).asked) == DISTINCT - 3


@pytest.mark.parametrize(
    "response",
    [*map(completion, ["Yes!", None, '{"useful": "yes"}', '{"useful": null}', "{}"]), {}, Raw(500, "plainwords")],
)
def test_an_unusable_reply_leaves_the_turn_unreviewed(review, response):
    done = review(response)
    assert (f"{DISTINCT} stay unreviewed" in done.output, "plainwords" in done.output) == (True, False)
    assert (done.exit_code, REVIEWS.exists()) == (2, False)


def test_run_reads_the_opinion_offline_and_says_whose_it_is(review, workspace, monkeypatch):
    review(USELESS)
    assert {(line["model"], line["useful"]) for line in recorded(REVIEWS)} == {("critic", False)}
    monkeypatch.setattr(socket, "socket", None)
    assert workspace.run().exit_code == 1
    assert all(word in workspace.markdown() for word in ("too vague", "critic"))


def test_a_review_is_a_positive_sign_until_the_answer_changes(review, workspace):
    workspace.write(workspace.TREE, tree(stock={"must_say": None, "evidence": False}))
    unbacked = {"evidence": None}  # a value from the evidence would be a positive sign too
    assert workspace.run(turns=everywhere(stock=unbacked)).exit_code == 1
    review(USEFUL)
    assert workspace.run().exit_code == 0
    assert workspace.run(turns=healthy(stock=unbacked | {"answer": "Oak desk, I guess."})).exit_code == 1
    assert [asked["answer"] for asked in review(USEFUL).asked] == ["Oak desk, I guess."]


@pytest.mark.parametrize("fault", [{"answer": "Oak desk."}, {"evidence": []}, {"review": {"useful": False}}])
def test_a_review_never_overrules_a_failed_check(review, workspace, fault):
    workspace.run(turns=healthy(stock=fault))
    before = workspace.routing()
    review(USEFUL)
    assert (workspace.run().exit_code, workspace.routing()) == (1, before)


@pytest.mark.parametrize(
    ("own", "spared"), [({"useful": True}, 2), ({"useful": True, "model": "theirs"}, 2), ({"reason": "later"}, 0)]
)
def test_a_turn_with_its_own_opinion_is_not_asked_about(review, workspace, own, spared):
    workspace.write(workspace.TURNS, everywhere(stock={"review": own}))
    assert len(review(USEFUL).asked) == DISTINCT - spared


def test_the_model_sees_masked_text(review, workspace):
    workspace.write(workspace.TURNS, healthy(stock={"answer": "Ask sales@example.com, password=hunter22"}))
    shown = json.dumps(review(USEFUL).asked)
    assert ("[email" in shown, "sales@" in shown, "hunter22" in shown) == (True, False, False)


def test_sigterm_keeps_the_opinions_so_far(review):
    def reply(_):
        if len(server.requests) > 2:
            reviewing.send_signal(signal.SIGTERM)
            over.wait(30)
        return USEFUL

    over = threading.Event()
    with serving(reply) as server:
        reviewing = process("review", "--openai", server.url, "--model", "critic", "--concurrency", 1)
        reviewing.communicate(timeout=20)
        over.set()
    assert (reviewing.returncode, len(recorded(REVIEWS))) == (130, 2)


def test_a_useless_answer_that_changes_is_unjudged_until_it_is_reviewed(review, workspace):
    def reworded(ending):
        return everywhere(stock={"answer": f"Oak desk and Pine shelf are in stock{ending}"})

    with serving(
        lambda request: USELESS if '"Stock positions' in request["messages"][1]["content"] else USEFUL
    ) as model:
        process("review", "--openai", model.url, "--model", "critic").communicate(timeout=60)
    assert workspace.run(turns=reworded("!")).exit_code == 1
    assert routed_causes() == [("stock", "loop_coverage_gap")]
    review(USEFUL, "--max-calls", 0)
    assert workspace.run().exit_code == 1
    review(USEFUL)
    assert workspace.run().exit_code == workspace.run(turns=reworded(" now.")).exit_code == 0


def test_reviews_of_the_first_release_still_open(review, workspace):
    review(USELESS)
    workspace.write(REVIEWS, without(recorded(REVIEWS), "doubts"))
    assert workspace.run().exit_code == 1


def test_the_model_sees_the_history_and_the_evidence_masked_and_cut(review, workspace):
    calls = [{"name": "snapshot", "arguments": {"token": "abc123def"}, "result": ["Oak desk"] * 5000}]
    changes = {"evidence": [{"supplier": "Northwood", "contact": "sales@example.com"}]}
    workspace.write(workspace.TURNS, conversation(stock={"evidence": None, "tool_calls": calls}, supplier=changes))
    first, second = review(USEFUL, "--concurrency", 1).asked[:2]
    assert (first["history"], len(first["evidence"]) <= 20_000) == ([], True)
    assert [turn["answer"] for turn in second["history"]] == [first["answer"]]
    assert second["evidence"][0]["supplier"] == "Northwood"
    assert not [secret for secret in ("sales@", "abc123def") if secret in json.dumps([first, second])]


def test_a_node_that_requires_a_review_is_unjudged_without_one(review, workspace, cli):
    workspace.write(workspace.TREE, tree(supplier={"review": "required", "direct_answer": None, "evidence": False}))
    assert "usefulness" not in cli("lint").output
    workspace.write(workspace.TREE, tree(supplier={"review": "required"}))
    assert (workspace.run().exit_code, routed_causes()) == (1, [("supplier", "loop_coverage_gap")])
    assert workspace.run(turns=everywhere(supplier={"review": {"useful": True}})).exit_code == 0
    workspace.write(workspace.TURNS, healthy())
    review(USEFUL)
    assert workspace.run().exit_code == 0

    base = workspace.write("base.json", Path("reports/scenario_acceptance_matrix.json").read_bytes())
    workspace.write(workspace.TREE, tree())
    workspace.run()
    done = cli("diff", base)
    assert (done.exit_code, "review" in done.output) == (1, True)
