"""The diff tells a regression from chance."""

import json
import runpy
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest
import yaml
from support import everywhere, healthy, held, repeated, tree

from treeaccept.diff.exact import beyond_chance
from treeaccept.diff.pairs import Table

REPOSITORY = Path(__file__).parents[2]
AIRLINE = REPOSITORY.parent / "shared/data/logs/tau_bench"
RATED = tree(pass_rate=0.9)
WRONG = {"supplier": {"answer_shape": "raw"}}


def section(found, title):
    return next((block for block in found.output.split("\n\n") if block.startswith(title)), "")


def test_a_rise_that_chance_explains_is_listed_apart(compare):
    found = compare((repeated(10), RATED), (repeated(10, 2, **WRONG), RATED))
    assert found.output.startswith("Nothing got worse beyond chance: ")
    noise = section(found, "May be noise")
    assert found.exit_code == 0 and "10 of 10 (100%) → 8 of 10 (80%)" in noise and "repeats on each side" in noise


def test_the_repeats_that_it_names_do_settle_it(compare, cli):
    compare((repeated(5), RATED), (repeated(5, 2, **WRONG), RATED))
    [noise] = json.loads(cli("diff", "base", "head", "--format", "json").stdout)["noise"]
    repeats = noise["repeats_to_settle"]
    assert compare((repeated(repeats), RATED), (repeated(repeats, repeats * 2 // 5, **WRONG), RATED)).exit_code == 1


def test_a_rise_beyond_chance_is_a_regression_and_a_fall_a_fix(compare):
    sides = (repeated(10, 1, **WRONG), RATED), (repeated(10, 9, **WRONG), RATED)
    found = compare(*sides)
    assert found.exit_code == 1 and "failed 1 (10%) → 9 (90%)" in section(found, "Regressions")
    assert "supplier (colloquial)" in section(compare(*reversed(sides)), "Fixes")


def test_small_rises_in_every_family_add_up(compare):
    def is_hit(t):
        return t["node"] == "documents" and t["conversation"][-1] in "01"

    head = [t | {"answer_shape": "raw"} if is_hit(t) else t for t in repeated(10)]
    assert compare((repeated(10), RATED), (head, RATED)).exit_code == 1


@pytest.mark.parametrize("asked", [tree(), RATED], ids=["no rate", "rate"])
def test_failures_are_compared_where_nothing_passes(compare, asked):
    unjudged = repeated(10, 10, supplier={"answer_shape": None})
    assert compare((unjudged, asked), (repeated(10, 10, **WRONG), asked)).exit_code == 1


@pytest.mark.parametrize("asked", [tree(), RATED], ids=["no rate", "rate"])
def test_a_new_cause_on_a_row_that_failed_already(compare, asked):
    base = repeated(10, 10, supplier={"state": held(date=None)})
    found = compare((base, asked), (repeated(10, 10, supplier={"state": held(warehouse=None)}), asked))
    assert found.exit_code == 1 and "warehouse Riverside was lost" in section(found, "Regressions")
    earlier = repeated(10, 10, supplier={"answer_shape": "raw", "capability": "guess"})
    assert compare((repeated(10, 10, **WRONG), asked), (earlier, asked)).exit_code == 1
    assert compare((earlier, asked), (repeated(10, 10, **WRONG), asked)).exit_code == 0


def test_without_a_rate_a_flaky_row_points_to_one(compare):
    flaky = compare((repeated(10), tree()), (repeated(10, 1, **WRONG), tree()))
    broken = compare((healthy(), tree()), (everywhere(**WRONG), tree()))
    assert (flaky.exit_code, broken.exit_code) == (1, 1)
    assert "pass_rate" in flaky.output and "pass_rate" not in broken.output


def test_the_same_failure_among_fewer_samples_is_no_regression(compare):
    assert compare((repeated(10, 1, **WRONG), tree()), (repeated(9, 1, **WRONG), tree())).exit_code == 0
    assert compare((repeated(5, 1, **WRONG), tree()), (repeated(10, 2, **WRONG), tree())).exit_code == 0


def test_a_rare_error_that_leaves_a_later_row_short_is_noise_too(compare):
    asked = tree(pass_rate=0.9, min_samples=10)
    head = repeated(10, 1, supplier={"error": "timeout"})
    head = [t for t in head if t["conversation"] != "colloquial-0" or t["node"] in ("stock", "supplier")]
    assert compare((repeated(10), asked), (head, asked)).exit_code == 0
    assert compare((head, asked), (repeated(10), asked)).exit_code == 0
    assert compare((repeated(10), asked), (repeated(9), asked)).exit_code == 1


def freely(conversations, with_aging):
    """Users who each say something else, and of whom only some ask the last question."""
    return [
        t | {"conversation": number, "family": None, "user": f"{t['user']} {'please ' * number}"}
        for number in range(conversations)
        for t in healthy()[:4]
        if t["node"] != "aging" or number < with_aging
    ]


@pytest.mark.parametrize("rate", [None, 0.9])
def test_a_free_step_that_did_not_occur(compare, rate):
    asked = tree(speech="free", pass_rate=rate)
    rare = compare((freely(30, 2), asked), (freely(30, 0), asked))
    assert rare.exit_code == 0 and "occurred in 0 of 30 conversations, was 2 of 30" in section(rare, "Not exercised")
    common = compare((freely(30, 20), asked), (freely(30, 2), asked))
    assert common.exit_code == 1 and "occurred in 2 of 30" in section(common, "Regressions")


def test_a_critical_free_step_with_too_few_texts_is_only_not_exercised(compare, workspace):
    asked = tree(speech="free", aging={"role": "critical_child"})
    assert compare((freely(30, 3), asked), (freely(30, 2), asked)).exit_code == 0
    assert [workspace.matrix(side)["verdict"] for side in ("base", "head")] == ["accepted", "not_accepted"]


@pytest.mark.parametrize("samples", [3, 10, 41])
def test_one_table_is_fishers_test(samples):
    for base in range(samples):
        for head in range(base + 1, samples + 1):
            ways = sum(comb(samples, k) * comb(samples, base + head - k) for k in range(head, base + head + 1))
            is_rare = Fraction(ways, comb(2 * samples, base + head)) < Fraction(1, 20)
            if Fraction(ways, comb(2 * samples, base + head)) != Fraction(1, 20):
                assert beyond_chance([[Table(base, samples, head, samples)]]) == [is_rare]


def test_a_million_samples():
    rises = [[Table(50_000, 10**6, head, 10**6)] for head in (50_200, 52_000, 900_000)]
    assert beyond_chance(rises) == [False, True, True]


def test_the_simulation_of_the_benchmark():
    simulation = runpy.run_path(REPOSITORY / "benchmarks/noise.py")
    failed = simulation["share_failed"]
    assert failed(simulation["unchanged"], runs=6) <= 0.15  # so few runs show no finer bound
    assert failed(simulation["one_step_falls"], runs=4) >= 0.9
    assert failed(simulation["one_wording_breaks"], runs=4) >= 0.9


@pytest.mark.skipif(not AIRLINE.exists(), reason="the real logs are not here")
def test_two_real_trials_of_one_model(workspace, cli):
    asked = yaml.safe_load((REPOSITORY / "examples/airline/trees/reservation.yaml").read_text("utf-8"))
    for node in asked["nodes"].values():  # the second trial acts without leave, which no rate would forgive
        node.pop("confirm", None)
        node.pop("require", None)
    workspace.write(workspace.TREE, asked | {"pass_rate": 0.9})
    records = [json.loads(line) for line in (AIRLINE / "airline_trial1.jsonl").read_text("utf-8").splitlines()]
    for message in (message for record in records for message in record["traj"]):
        if message.get("name") == "cancel_reservation":
            message["content"] = "Error: the service is down"
    logs = [AIRLINE / "airline.jsonl", AIRLINE / "airline_trial1.jsonl", workspace.write("broken.jsonl", records)]
    for name, log in zip(("first", "second", "broken"), logs, strict=True):
        assert workspace.run(log, "--out", name).exit_code == 1
    assert [cli("diff", *sides).exit_code for sides in (("first", "second"), ("second", "first"))] == [0, 0]
    for base in ("first", "second"):
        found = cli("diff", base, "broken")
        assert found.exit_code == 1 and "cancel (free)" in section(found, "Regressions")
