"""What must hold on any tree: seeded random DAGs, played by a simulated assistant."""

import json
from itertools import groupby
from operator import itemgetter

import pytest
from simulator import FLAWS, World, worlds_with
from support import scenario, tasks, without


def test_the_simulator_plants_all_twelve_classes():
    assert len({defect_class for defect_class, _, _ in FLAWS.values()}) == 12


@pytest.mark.parametrize("seed", range(25))
def test_a_healthy_run_is_accepted(judge, seed):
    world = World(seed)
    result = judge(world.play(), world.tree())
    assert (result.accepted, scenario(result).score, tasks(result)) == (True, 100, [])


@pytest.mark.parametrize("flaw", FLAWS)
def test_one_fault_gives_one_task(judge, flaw):
    for world, fault in worlds_with(flaw, 10):
        result = judge(world.play(fault), world.tree())
        assert tasks(result) == [fault.task], fault
        assert list(result.tasks[0].failing_families) == [fault.family], fault
        assert not (world.is_critical(fault.step) and result.accepted), fault


@pytest.mark.parametrize("seed", range(25))
def test_adding_a_fault_never_turns_a_verdict_to_accepted(workspace, seed):
    world = World(seed)
    project = workspace.load(world.tree())
    # Faults on supporting steps go first: only they leave a verdict near the line.
    faults = sorted((world.random_fault() for _ in range(6)), key=lambda fault: world.is_critical(fault.step))
    verdicts = [project.judge_turns(world.play(*faults[:count])).accepted for count in range(len(faults) + 1)]
    assert verdicts == sorted(verdicts, reverse=True), faults


@pytest.mark.parametrize("seed", range(15))
def test_shuffling_the_lines_changes_no_byte_of_the_markdown(workspace, seed):
    world = World(seed)
    workspace.write(workspace.TREE, world.tree())
    turns = world.play(*(world.random_fault() for _ in range(4)))
    workspace.run(turns=turns)
    before = workspace.markdown()
    world.random.shuffle(turns)
    assert workspace.run(turns=turns).exit_code in {0, 1}
    assert workspace.markdown() == before


@pytest.mark.parametrize("seed", range(10))
def test_wordings_find_the_same_rows_as_tags(workspace, seed):
    world = World(seed)
    project = workspace.load(world.tree(), world.wordings())
    turns = world.play()
    assert project.judge_turns(without(turns, "node", "family")).markdown() == project.judge_turns(turns).markdown()


@pytest.mark.parametrize("seed", range(10))
def test_a_conversation_has_the_same_findings_alone_as_among_others(workspace, seed):
    world = World(seed)
    project = workspace.load(world.tree())
    turns = world.play(*(world.random_fault() for _ in range(6)))

    def findings(turns):
        lines = map(json.loads, project.judge_turns(turns, findings=True).findings.lines())
        return [line | {"where": None} for line in lines]

    conversations = (list(group) for _, group in groupby(turns, itemgetter("conversation")))
    assert findings(turns) == [finding for one in conversations for finding in findings(one)] != []
