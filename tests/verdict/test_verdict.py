"""Statuses, the score, the seven gates, and the priority and order of tasks."""

import pytest
from support import everywhere, failed_gates, healthy, held, row, scenario, tasks, tree, turn

PICK, FOLLOW, ASIDE = "stock->supplier", "supplier->documents", "stock->aging"
P0, EDGES, NODES = "no_unresolved_p0", "critical_edges_pass", "critical_families_pass"
MASKING, DIRECT, USEFUL = "no_heuristic_masking", "direct_answer_ok", "business_usefulness_ok"
NO_DATE, NO_WAREHOUSE = {"state": held(date=None)}, {"state": held(warehouse=None)}
CRITICAL_AGING = tree(aging={"role": "critical_child"}, skip_families=["ui_selected_object"])


def test_a_healthy_run_passes_all_seven_gates(judge):
    found = scenario(judge(healthy()))
    assert dict(found.gates) == dict.fromkeys(["score", P0, EDGES, NODES, MASKING, DIRECT, USEFUL], True)
    assert (found.verdict, found.score) == ("accepted", 100)
    assert {(r.status, r.defect_class, r.caused_by, len(r.findings)) for r in found.rows} == {("pass", None, None, 0)}


def test_one_passing_sample_and_three_errors_is_one_of_four(judge):
    result = judge(healthy() + [turn("stock", conversation=name, error="timeout") for name in "abc"])
    found = row(result, "stock")
    assert (found.status, found.passed, found.samples) == ("partial", 1, 4)
    assert [(finding.check, finding.count) for finding in found.findings] == [("error", 3)]
    assert not result.accepted


# The healthy run has 16 critical rows and 4 supporting ones: a weight of 52.
@pytest.mark.parametrize(
    ("turns", "score"),
    [
        (healthy(supplier=NO_DATE), 94),  # 49 / 52
        (healthy(aging=NO_WAREHOUSE), 98),  # 51 / 52
        (healthy(stock={"answer_shape": None}), 94),  # an unjudged sample earns nothing
        ([*healthy(), turn("stock", error="timeout")], 97),  # 50.5 / 52
        (healthy() + [turn("stock", conversation=str(n), heuristic=n == 0) for n in range(50)], 99),  # 99.9, down
        ([turn("stock")], 6),  # 3 / 50
    ],
)
def test_score(judge, turns, score):
    assert scenario(judge(turns)).score == score


@pytest.mark.parametrize(
    ("changes", "gates"),
    [
        ({"supplier": NO_DATE}, {P0, EDGES}),
        ({"supplier": {"capability": "web_search"}}, {P0, NODES}),
        ({"supplier": {"answer": "I looked. It was Northwood."}}, {P0, NODES, DIRECT}),
        ({"supplier": {"answer": None}}, {P0, NODES, DIRECT, USEFUL}),
        ({"aging": NO_WAREHOUSE}, set()),
        ({"aging": {"intent": "other"}}, set()),
        ({"aging": {"capability": "other"}}, set()),
        ({"aging": {"answer": None}}, set()),
        ({"aging": {"heuristic": True}}, {MASKING, USEFUL}),
        ({"aging": {"evidence": []}}, {MASKING, USEFUL}),
        ({"aging": {"evidence": [], "intent": "other"}}, {USEFUL}),
        ({"aging": {"heuristic": True, "intent": "other"}}, {MASKING, USEFUL}),
        ({"aging": {"error": "timeout"}}, {USEFUL}),
        ({"aging": {"answer_shape": "table"}}, {USEFUL}),
        ({"aging": {"answer": "No idea."}}, {USEFUL}),
        ({"aging": NO_WAREHOUSE | {"answer": "No idea."}}, {USEFUL}),
    ],
)
def test_gates(judge, changes, gates):
    result = judge(healthy(**changes))
    assert failed_gates(result) == gates
    assert result.accepted is (not gates)


def test_a_buried_answer_blocks_on_a_supporting_node_too(judge):
    result = judge(
        healthy(aging={"answer": "Stock grows older every week. It is 29 days."}), tree(aging={"direct_answer": "29"})
    )
    assert failed_gates(result) == {DIRECT}


@pytest.mark.parametrize(("uncovered", "score", "gates"), [(13, 80, set()), (14, 78, {"score"})])
def test_missing_supporting_coverage_only_lowers_the_score(judge, uncovered, score, gates):
    result = judge(healthy(), wordings={"aging": {f"style{n}": f"age {n}" for n in range(uncovered)}})
    assert (scenario(result).score, failed_gates(result)) == (score, gates)


def test_a_high_score_does_not_excuse_a_broken_critical_edge(workspace):
    assert workspace.run(turns=[*healthy(), turn("stock"), turn("supplier", **NO_DATE)]).exit_code == 1
    assert workspace.matrix()["scenarios"][0]["score"] >= 95
    assert workspace.matrix()["verdict"] == workspace.routing()["verdict"] == "not_accepted"


@pytest.mark.parametrize(
    ("expects", "changes", "priority"),
    [
        (tree(), {"supplier": NO_DATE}, "P0"),
        (tree(), {"stock": {"answer_shape": None}}, "P0"),
        (tree(primary_path=["stock", "supplier"]), {"documents": NO_DATE}, "P1"),
        (CRITICAL_AGING, {"aging": {"error": "timeout"}}, "P1"),
        (tree(), {"aging": {"error": "timeout"}}, "P2"),
        (tree(), {"aging": NO_WAREHOUSE}, "P2"),
    ],
)
def test_priority(judge, expects, changes, priority):
    assert [task.priority for task in judge(healthy(**changes), expects).tasks] == [priority]


@pytest.mark.parametrize("earlier", [{}, {"intent": "other"}], ids=["itself", "explained"])
@pytest.mark.parametrize(
    ("expects", "good", "bad"),
    [
        ({"order": {"by": "n", "direction": "asc"}}, {"rows": [{"n": 1}, {"n": 2}]}, {"rows": [{"n": 2}, {"n": 1}]}),
        ({"fields": ["days"]}, {"fields": {"days": 29}}, {"fields": {"days": 30}}),
    ],
)
def test_a_wrong_order_or_value_is_p0_anywhere(judge, expects, good, bad, earlier):
    result = judge([*everywhere(aging=good), turn("stock"), turn("aging", **bad, **earlier)], tree(aging=expects))
    assert [task.priority for task in result.tasks] == ["P0"]
    assert failed_gates(result) == {P0}


def test_a_supporting_fault_that_breaks_a_critical_row_is_p1(judge):
    expects = tree(supplier={"role": "supporting"}, aging={"role": "critical_child"}, primary_path=["stock", "aging"])
    result = judge(healthy(supplier=NO_DATE, documents=NO_DATE), expects | {"skip_families": ["ui_selected_object"]})
    assert [(task.target, task.priority) for task in result.tasks] == [(PICK, "P1")]


def test_tasks_come_by_priority_then_primary_path_then_depth(judge):
    misshapen = {"answer_shape": "table"}
    turns = healthy(stock=misshapen, documents=misshapen, supplier=misshapen, aging=NO_WAREHOUSE)
    wrong_value = [turn("stock"), turn("aging", fields={"days": 30})]
    turns = [{"fields": {"days": 29}} | t for t in turns + wrong_value]
    result = judge(turns, tree(aging={"fields": ["days"]}))
    assert [target for target, _ in tasks(result)] == ["stock", "supplier", "documents", "aging", ASIDE]


@pytest.mark.parametrize(
    ("changes", "owner"),
    [
        ({"stock": {"answer": "A stool is in stock.", "rows": []}}, "analyst"),
        ({"stock": {"evidence": None}}, "analyst"),
        ({"stock": {"evidence": []}}, "coder"),
        ({"supplier": NO_DATE}, "coder"),
    ],
)
def test_owner(judge, changes, owner):
    assert [task.owner for task in judge(healthy(**changes)).tasks] == [owner]


def test_a_scenario_without_results_is_not_accepted(workspace):
    workspace.write("trees/sales.yaml", tree(id="sales"))
    result = workspace.judge([t | {"scenario": "inventory"} for t in healthy()])
    assert {s.id: s.verdict for s in result.matrix.scenarios} == {"inventory": "accepted", "sales": "not_accepted"}
    assert {(task.scenario, task.defect_class) for task in result.tasks} == {("sales", "loop_coverage_gap")}
    assert not result.accepted
