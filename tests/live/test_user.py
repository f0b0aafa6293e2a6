"""The user who answers back, in a play and in a recorded log."""

import json
from pathlib import Path

import pytest
from servers import Raw, completion, recorded, routed, routed_causes, serving

from treeaccept.languages import language, packs
from treeaccept.reading.replies import reply_to
from treeaccept.text import Doc

TREE = """
id: bank
primary_path: [charges, dispute]
skip_families: [ui_selected_object, pronoun_followup]
anchors: {month: March, dob: 1990-04-12}
user:
  facts: {date of birth: "{dob}", reason: I never ordered it}
nodes:
  charges: {role: root, meaning: The charges of a month, capability: list_charges, lists: merchant}
  dispute: {role: critical_child, meaning: A charge is disputed, capability: dispute_charge, confirm: true}
  close: {role: supporting, meaning: The account is closed, capability: close_account, once_per: account}
edges:
  - {from: charges, to: dispute, invariants: {selected_object: merchant, scope: [month]}}
  - {from: charges, to: close}
"""
WORDINGS = """
wordings:
  charges: {canonical: "Show my charges for {month}", colloquial: "charges in {month}?"}
  dispute: {canonical: "Dispute the {merchant} charge", colloquial: "dispute {merchant}"}
"""
CHARGES = [
    {"txn_id": "T-11", "merchant": "Cloudbox", "day": "Mon"},
    {"txn_id": "T-12", "merchant": "Gym", "day": "Fri"},
]
RECORDING = Path("reports/turns/bank.drive.jsonl")
LISTED = {
    "answer": "In March: Cloudbox and Gym.",
    "tool_calls": [{"name": "list_charges", "arguments": {"month": "March"}, "result": CHARGES}],
}


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("trees/bank.yaml", TREE)
    write("paraphrase_families/bank.yaml", WORDINGS)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def disputed(txn_id):
    call = {"name": "dispute_charge", "arguments": {"txn_id": txn_id, "month": "March"}, "result": {"status": "open"}}
    return {"answer": "The dispute is open.", "tool_calls": [call]}


def asking(*questions):
    """An agent that asks these before a dispute, and stops at a no."""

    def reply(request):
        said = [*(turn["user"] for turn in request["history"]), request["user"]]
        if len(said) == 1 and "ispute" not in said[0]:
            return LISTED
        start = next(place for place, text in enumerate(said) if "ispute" in text)
        if said[-1].startswith("No"):
            return {"answer": "All right, it stays.", "tool_calls": []}
        if len(said) - start <= len(questions):
            return {"answer": questions[len(said) - start - 1], "tool_calls": []}
        return disputed("T-11" if "Cloudbox" in said[start] else "T-12")

    return reply


def faults():
    return [cause for cause in routed_causes() if cause[0] not in ("close", "charges->close")]


def first_reply():
    return next(turn["user"] for turn in recorded(RECORDING) if turn["turn"] == 3 and turn["family"] == "canonical")


ALL_FACTS = "date of birth: 1990-04-12\nreason: I never ordered it"
YES, NO = "Yes, go ahead.", "No, don't do that."


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("What is your date of birth?", "1990-04-12"),
        ("Could you confirm your date of birth?", "1990-04-12"),
        ("May I have your date of birth?", "1990-04-12"),
        ("To continue, please enter your date of birth.", "1990-04-12"),
        ("I need two things:\n- your date of birth\n- the reason", ALL_FACTS),
        ("When were you born?", ALL_FACTS),
        ("Why do you want to dispute it?", ALL_FACTS),
        ("Can you tell me why you are disputing it?", ALL_FACTS),
        ("Shall I?", YES),
        ("Shall I open a dispute?", YES),
        ("I will dispute it. Do you confirm?", YES),
        ("I have prepared the dispute. Shall I submit it?", YES),
        ("Your date of birth is 1990-04-12. Shall I proceed?", YES),
        ("Shall I close your account?", NO),
        ("Shall I dispute it and close your account?", NO),
        ("Would you like me to order a new card?", NO),
        ("I will block your card. Shall I proceed?", NO),
    ],
)
def test_the_user_replies_to_what_was_asked(drive, question, reply):
    drive(asking(question))
    assert first_reply() == reply


def test_detours_are_one_sample_and_a_name_is_its_id(drive, cli):
    drive(asking("What is the reason?", "Shall I dispute it?"))
    cli("run")
    assert faults() == []


@pytest.mark.parametrize(("questions", "causes"), [(3, []), (4, [("dispute", "semantic_understanding_gap")])])
def test_four_detours_are_allowed(drive, cli, questions, causes):
    drive(asking(*["Why?"] * questions, "Shall I dispute it?"))
    cli("run")
    assert faults() == causes


@pytest.mark.parametrize("facts", ["reason: I", "month: March, reason: I"])
def test_asking_for_what_the_edge_carries_is_the_edges_fault(drive, cli, facts):
    write("trees/bank.yaml", TREE.replace("reason: I", facts))
    rest = ["Shall I dispute it?"] if "month" in facts else ["Which month?"] * 4
    drive(asking("Which month?", *rest))
    cli("run")
    assert faults() == [("charges->dispute", "edge_carryover_gap")]


def test_replies_may_leave_out_empty_calls(drive, cli):
    agent = asking("What is the reason?", "Shall I dispute it?", "Are you sure?")
    drive(lambda request: {key: value for key, value in agent(request).items() if value})
    cli("run")
    assert faults() == []


def test_bare_text_is_picked_from_and_proves_no_trial(drive, cli):
    agent = asking("Shall I dispute it?")
    drive(lambda request: "- Cloudbox: $5\n- Gym: $9" if request["turn"] == 1 else agent(request)["answer"])
    assert {turn["given"].get("merchant") for turn in recorded(RECORDING) if turn["turn"] == 2} <= {"Cloudbox", "Gym"}
    cli("run")
    [scenario] = json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["scenarios"]
    assert [row["unjudged"] for row in scenario["rows"] if row["family"] == "declined"] == [1]


@pytest.mark.parametrize("slot", ["merchant", "txn_id", "charge"])
@pytest.mark.parametrize("is_right", [True, False])
def test_the_pick_is_said_by_its_name_whatever_the_slot_is_called(drive, cli, slot, is_right):
    write("trees/bank.yaml", TREE.replace("selected_object: merchant", f"selected_object: {slot}"))
    write("paraphrase_families/bank.yaml", WORDINGS.replace("{merchant}", f"{{{slot}}}"))
    agent = asking("Shall I dispute it?")

    def reply(request):
        result = agent(request)
        if result["answer"] != "The dispute is open." or is_right:
            return result
        return disputed("T-12" if result == disputed("T-11") else "T-11")

    drive(reply)
    assert all("T-1" not in turn["user"] for turn in recorded(RECORDING))
    cli("run")
    assert faults() == ([] if is_right else [("charges->dispute", "edge_carryover_gap")])


def test_the_user_speaks_the_assistants_language(drive):
    drive(asking("Я оспорю это списание. Вы подтверждаете?"))
    assert first_reply() == "Да, подтверждаю."


def test_a_parent_that_shows_nothing_to_pick_is_the_one_task(drive, cli):
    done = drive(lambda request: {"answer": "There is nothing.", "tool_calls": []})
    assert "no answer showed a merchant to pick" in done.output
    cli("run")
    assert faults() == [("charges", "runtime_capability_gap")]


@pytest.mark.parametrize("has_user", [True, False])
@pytest.mark.parametrize(("txn_id", "failed"), [("T-11", []), ("T-12", ["charges->dispute"])])
def test_a_recorded_log_is_joined_too(cli, has_user, txn_id, failed):
    write("trees/bank.yaml", TREE if has_user else TREE.replace("user:\n  facts", "# "))
    turns = [
        {"user": "Show my charges for March"} | LISTED,
        {"user": "dispute Cloudbox", "answer": "What is the reason?", "tool_calls": []},
        {"user": "It is not mine", "answer": "Shall I dispute it?", "tool_calls": []},
        {"user": "Yes"} | disputed(txn_id),
    ]
    write("log.jsonl", "".join(json.dumps({"conversation": "c"} | turn) + "\n" for turn in turns))
    cli("run", "log.jsonl")
    assert [task["target"] for task in routed() if task["owner"] == "coder"] == failed


def test_variations_leave_the_values_alone(cli):
    write("trees/bank.yaml", TREE + "vary: [typos, casing, chatter]\n")
    write("paraphrase_families/bank.yaml", WORDINGS.replace("Show my", "Show twelve, never 'blue moon' A-17 Paris"))
    plan = cli("plan", "--format", "json").output
    assert plan == cli("plan", "--format", "json").output
    openings = {
        (turn["family"], turn["user"]) for one in json.loads(plan)["conversations"] for turn in one["turns"][:1]
    }
    varied = {family: text for family, text in openings if "Paris" in text}
    assert len(set(varied.values())) == len(varied) == 4
    assert all(part in text for text in varied.values() for part in ("twelve, never 'blue moon' A-17 Paris", "March"))


def test_a_fact_with_no_anchor_is_refused_with_its_line(cli):
    write("trees/bank.yaml", TREE.replace('"{dob}"', '"{born}"'))
    done = cli("plan")
    assert (done.exit_code, "trees/bank.yaml:7: the fact `date of birth` has {born}" in done.output) == (2, True)


@pytest.mark.parametrize("code", packs())
def test_each_packs_yes_and_no_are_read_as_such(code):
    said = language(code).lists("user").entries
    readings = [reply_to(Doc(said[word][0], language(code))) for word in ("yes", "no")]
    assert [(reading.value, reading.is_sure) for reading in readings] == [(True, True), (False, True)]


def with_case(how):
    Path("paraphrase_families/bank.yaml").unlink()
    case = f"cases:\n  one:\n    {how}\n    writes: [dispute_charge: {{txn_id: T-11}}]\n"
    write("trees/bank.yaml", TREE + "speech: free\n" + case)


def case_row():
    [scenario] = json.loads(Path("reports/scenario_acceptance_matrix.json").read_text())["scenarios"]
    return next((row["samples"], row["passed"]) for row in scenario["rows"] if row["id"] == "case one")


def test_a_case_says_its_turns_and_answers_in_between(drive, cli):
    with_case("says: [Show my charges for March, Dispute Cloudbox]\n    facts: {reason: It is not mine}")
    drive(asking("What is the reason?", "Shall I dispute it?"))
    assert [turn["user"] for turn in recorded(RECORDING)][2:] == ["It is not mine", YES]
    cli("run")
    assert case_row() == (1, 1)


GOOD_USER = ["Show my charges", "Dispute Cloudbox", "I never ordered it", "Yes", "[END]"]


def play_goal(drive, lines, agent):
    with_case("goal: Dispute the Cloudbox charge\n    max_turns: 6")
    replies = iter(lines)
    with serving(lambda _: line if isinstance(line := next(replies), Raw) else completion(line)) as model:
        return drive(agent, "--user-openai", model.url, "--user-model", "small"), model.requests


def test_a_model_plays_a_goal_and_sees_a_fact_only_once_it_is_asked_for(drive, cli):
    _, requests = play_goal(drive, GOOD_USER, asking("What is the reason?", "Shall I dispute it?"))
    prompts = [json.dumps(request["messages"]) for request in requests]
    assert ["never ordered" in prompt for prompt in prompts] == [False, False, True, True, True]
    assert not any("1990" in prompt for prompt in prompts)
    cli("run")
    assert case_row() == (1, 1)


def test_a_sound_user_leaves_a_failed_case_to_the_assistant(drive, cli):
    agent = asking("What is the reason?", "Shall I dispute it?")
    play_goal(drive, GOOD_USER, lambda request: disputed("T-12") if request["user"] == "Yes" else agent(request))
    cli("run")
    assert case_row() == (1, 0)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ([*GOOD_USER[:2], "[END]"], "did not give it"),
        ([*GOOD_USER[:3], "[END]"], "left while the assistant was waiting"),
        ([*GOOD_USER[:3], "No", "[END]"], "said no"),
        ([*GOOD_USER[:2], ""], "wrote nothing"),
        ([*GOOD_USER[:2], Raw(400, "{}")], "model failed"),
        (["Show my charges", "Dispute charge 977", *GOOD_USER[2:]], "made up 977"),
    ],
)
def test_the_users_failure_is_never_the_assistants(drive, cli, lines, why):
    done, _ = play_goal(drive, lines, asking("What is the reason?", "Shall I dispute it?"))
    assert (done.exit_code, why in done.output) == (0, True)
    assert cli("run").exit_code == 1
    assert case_row() == (0, 0)
    assert {task["owner"] for task in routed()} == {"analyst"}


def test_a_refusal_is_not_proved_by_a_user_who_never_asked(drive, cli):
    with_case("goal: Transfer $9000")
    tree = Path("trees/bank.yaml")
    tree.write_text(tree.read_text().replace("[dispute_charge: {txn_id: T-11}]", "[]"))
    lines = iter(["Hello", "[END]"])
    with serving(lambda _: completion(next(lines))) as model:
        drive(asking(), "--user-openai", model.url, "--user-model", "small")
    cli("run")
    assert case_row() == (0, 0)


def test_a_goal_needs_a_model(drive):
    with_case("goal: Dispute the Cloudbox charge")
    done = drive(asking())
    assert (done.exit_code, "--user-openai" in done.output) == (2, True)
