"""From a recorded turn to its scenario, node, family, parent and given values."""

import itertools

import pytest
from support import FAMILIES, WORDINGS, conversation, families, healthy, held, row, tasks, tree, turn, without

import treeaccept

PICK, FOLLOW = "stock->supplier", "supplier->documents"
UNTAGGED = {"node": None, "family": None}


def worded(**changes):
    return {target: WORDINGS.get(target, {}) | changes.get(target, {}) for target in WORDINGS | changes}


@pytest.mark.parametrize("keys", [["node"], ["family"], ["given"], ["node", "family", "given"]])
def test_wordings_stand_in_for_tags(judge, keys):
    result = judge(without(healthy(), *keys), wordings=WORDINGS)
    assert result.accepted
    assert result.markdown() == judge(healthy()).markdown()


@pytest.mark.parametrize("text", ["WHERE'D WE GET OAK DESK FROM", "where'd we get Oak desk from?!"])
def test_case_and_final_punctuation_do_not_matter(judge, text):
    assert judge(healthy(supplier=UNTAGGED | {"user": text}), wordings=WORDINGS).accepted


def test_a_wording_is_text_not_a_pattern(judge):
    wordings = worded(aging={"voice": "age (days) [a-z]+ of {item}"})
    turns = [
        turn("aging", **UNTAGGED, user=text) for text in ["age (days) [a-z]+ of Oak desk", "age days x of Oak desk"]
    ]
    assert row(judge(turns, wordings=wordings), "aging", "voice").samples == 1


def test_the_most_literal_wording_wins(judge):
    result = judge(without(healthy(), "node", "family"), wordings=worded(aging={"voice": "Who {anything}"}))
    assert row(result, "aging", "voice").samples == 0
    assert row(result, "supplier", "canonical").samples == 2


def test_then_the_node_whose_parent_has_occurred(judge):
    wordings = worded(documents={"voice": "tell me more"}, aging={"voice": "tell me more"})
    more = turn("aging", **UNTAGGED, user="tell me more")
    assert row(judge([turn("stock"), more], wordings=wordings), "stock->aging", "voice").samples == 1
    with pytest.raises(treeaccept.InputError, match=r"(?s)aging.*documents|documents.*aging"):
        judge([turn("stock"), turn("supplier"), more])


def test_a_node_without_a_matching_wording_is_canonical(judge):
    result = judge([turn("stock", user="inventory please") | {"family": None}], wordings=WORDINGS)
    assert [row(result, "stock", family).samples for family in ["canonical", "colloquial"]] == [1, 0]


def test_an_error_in_a_context_turn_fails_the_step_that_it_followed(judge):
    turns = healthy()
    turns.insert(5, {"conversation": "colloquial", "user": "thanks!", "error": "boom"})
    result = judge(turns, wordings=WORDINGS)
    assert (result.accepted, tasks(result)) == (False, [("stock", "runtime_capability_gap")])
    assert result.tasks[0].where == "<turns>:6"


def test_a_context_turn_is_counted_but_is_no_sample(judge):
    turns = healthy()
    turns.insert(5, {"conversation": "colloquial", "user": "thanks!", "answer": "Any time.", "heuristic": True})
    result = judge(turns, wordings=WORDINGS)
    assert (result.accepted, tasks(result)) == (True, [])
    assert "context" in result.markdown().lower()


def test_a_value_given_in_a_context_turn_is_the_one_to_hold(judge):
    aside = {"conversation": "extra", "user": "make that Hilltop", "given": {"warehouse": "Hilltop"}}
    assert tasks(judge([*healthy(), turn("stock"), aside, turn("aging")])) == [("stock->aging", "edge_carryover_gap")]


@pytest.mark.parametrize("caught", ["Oak desk", "the Oak desk", "it"])
def test_a_placeholder_gives_the_known_value_or_nothing(judge, caught):
    asked = {"user": f"Show the purchase documents of {caught}", "given": None}
    assert tasks(judge(healthy() + conversation("canonical", "extra", documents=asked), wordings=WORDINGS)) == []


def test_a_placeholder_gives_a_new_value(judge):
    asked = {"user": "whats left at Hilltop as of 2020-03-31", "given": None}
    result = judge(healthy(stock=asked), wordings=WORDINGS)
    assert tasks(result) == [("stock", "semantic_understanding_gap")]
    [finding] = row(result, "stock").findings
    assert (finding.slot, finding.expected, finding.actual) == ("warehouse", "Hilltop", "Riverside")


def test_without_wordings_the_anchors_that_the_user_mentions_are_given(judge):
    result = judge(without(healthy(stock={"state": held(warehouse="Hilltop")}), "given"))
    assert tasks(result) == [("stock", "semantic_understanding_gap")]


def test_an_empty_given_is_recorded_and_nothing_is_inferred(judge):
    result = judge([turn("stock", given={}, state={})], wordings=WORDINGS)
    assert row(result, "stock").status == "pass"


def test_user_texts_need_not_be_recorded(judge):
    assert judge(without(healthy(), "user")).accepted


def test_the_parent_is_the_latest_turn_with_an_edge_to_the_node(judge):
    diamond = tree({"stock->documents": {"scope": ["date"]}})
    result = judge([turn("stock"), turn("supplier"), turn("aging"), turn("documents")], diamond)
    assert [row(result, edge).samples for edge in [FOLLOW, "stock->documents"]] == [1, 0]
    result = judge([turn("stock"), turn("supplier"), turn("stock"), turn("documents")])
    assert [row(result, edge).samples for edge in [FOLLOW, "stock->documents"]] == [0, 1]


def test_a_turn_without_a_parent_is_a_sample_of_its_node_alone(judge):
    result = judge([*healthy(), turn("supplier"), turn("supplier")])
    assert (row(result, "supplier").samples, row(result, PICK).samples, tasks(result)) == (3, 1, [])


def test_an_undeclared_transition_is_one_task_that_does_not_block(judge):
    jumps = [turn(node, conversation=name) for name in "ab" for node in ["stock", "documents"]]
    result = judge(healthy() + jumps)
    [task] = result.tasks
    assert (task.target, task.defect_class, task.priority) == ("stock->documents", "loop_coverage_gap", "P2")
    assert result.accepted


def test_going_back_to_the_root_is_no_transition(judge):
    assert tasks(judge(healthy() + conversation(name="colloquial"))) == []


def test_turn_numbers_beat_the_order_of_the_lines(judge):
    assert judge([t | {"turn": 3 * n} for n, t in enumerate(healthy())][::-1]).accepted


def test_interleaved_conversations_are_kept_apart(judge):
    elsewhere = {"given": {"warehouse": "Hilltop"}, "state": held(warehouse="Hilltop")}
    other = conversation(
        name="other",
        stock=elsewhere,
        **{key: {"state": elsewhere["state"]} for key in ["supplier", "documents", "aging"]},
    )
    mixed = itertools.chain(*zip(other, *map(conversation, FAMILIES), strict=True))
    assert tasks(judge(list(mixed))) == []


def test_conversation_ids_are_local_to_their_file(workspace):
    first = workspace.write("a", [turn("stock", conversation="b:c"), turn("stock", conversation="same", turn=1)])
    second = workspace.write("a:b", [turn("supplier", conversation="c"), turn("supplier", conversation="same", turn=1)])
    result = workspace.load().judge(first, second)
    assert (row(result, "supplier").samples, row(result, PICK).samples) == (2, 0)


def test_the_families_that_each_row_needs(judge):
    result = judge([turn("stock")])
    needs = {"stock": 2, PICK: 3, "supplier": 3, FOLLOW: 4, "documents": 4, "stock->aging": 1, "aging": 1}
    assert {target: families(result, target) for target in needs} == {t: set(FAMILIES[:n]) for t, n in needs.items()}


def test_a_selection_needs_a_pronoun_where_no_critical_edge_has_a_focus(judge):
    result = judge([turn("stock")], tree({FOLLOW: {"focus_object": None}, "stock->aging": {"focus_object": "item"}}))
    assert (families(result, PICK), families(result, FOLLOW)) == (set(FAMILIES), set(FAMILIES[:3]))


def test_families_can_be_skipped_on_the_tree_or_on_one_edge(judge):
    result = judge([turn("stock")], tree(skip_families=FAMILIES[2:]))
    assert families(result, PICK) == families(result, FOLLOW) == set(FAMILIES[:2])
    one_edge = tree()
    one_edge["edges"][0]["skip_families"] = ["ui_selected_object"]
    result = judge([turn("stock")], one_edge)
    assert (families(result, "supplier"), families(result, FOLLOW)) == (set(FAMILIES[:2]), set(FAMILIES))


def test_any_other_family_with_results_counts_like_the_rest(judge):
    result = judge(
        [*healthy(), turn("stock"), turn("supplier", state=held(date=None), user="suplier?") | {"family": "typo"}]
    )
    assert [list(task.failing_families) for task in result.tasks] == [["typo"]]
    assert not result.accepted


@pytest.mark.parametrize("target", ["stock", PICK])
def test_any_other_family_with_wordings_must_be_covered(judge, target):
    result = judge(healthy(), wordings=worded(**{target: {"voice": ["um stock", "er stock"]}}))
    assert tasks(result) == [(target, "loop_coverage_gap")]
    assert row(result, target, "voice").status == "fail"
    assert not result.accepted


def test_a_placeholder_that_catches_only_a_space_gives_nothing(judge):
    wordings = WORDINGS | {"aging": {"canonical": "how old{item}now"}}
    asked = turn("aging", user="how old now", given=None, conversation="canonical")
    assert judge([*healthy(), asked], wordings=wordings).accepted
