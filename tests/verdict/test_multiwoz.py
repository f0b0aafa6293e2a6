"""Real dialogues: MultiWOZ 2.1 (Budzianowski et al. 2018, Eric et al. 2020), as answered by AuGPT and UBAR."""

from pathlib import Path

import pytest

DATA = Path(__file__).parents[3] / "shared" / "data" / "multiwoz"


@pytest.mark.skipif(not DATA.is_dir(), reason="the MultiWOZ recordings are not here")
@pytest.mark.parametrize(("system", "losses"), [("augpt", 796), ("ubar", 35)])
def test_carry_over_losses_are_those_of_the_gold_labels(workspace, system, losses):
    assert workspace.run(DATA / f"{system}.jsonl", "--trees", DATA / "trees").exit_code == 1
    [scenario] = workspace.matrix()["scenarios"]
    findings = [finding for row in scenario["rows"] for finding in row["findings"]]
    assert sum(f["count"] for f in findings if (f["check"], f["outcome"]) == ("scope_if_set", "cause")) == losses
    assert {row["samples"] for row in scenario["rows"] if row["family"] == "canonical"} == {0}
