"""An agent that books a clinic's visits, judged call by call in free talk."""

import random

import pytest

import treeaccept

TREE = """
id: clinic
speech: free
primary_path: [patient, visit, cancel]
nodes:
  patient: {role: root, meaning: The patient is found, capability: find_patient, must_say: card}
  visit: {role: supporting, meaning: A visit is opened, capability: get_visit, after: patient, must_say: visit}
  cancel:
    role: critical_child
    meaning: The visit is cancelled
    capability: cancel_visit
    must_say: "{visit_id}"
    after: patient
    confirm: true
    once_per: visit_id
    when: {state: [booked, moved], patient_id: "{patient.patient_id}"}
    expected_errors: less than a day
  directions: {role: supporting, meaning: The way there, capability: get_directions, must_say: bus}
edges:
  - {from: patient, to: visit}
  - {from: visit, to: cancel, invariants: {focus_object: visit_id}}
  - {from: visit, to: directions, invariants: {focus_object: visit_id}}
"""
DOCTORS = {"V-101": "dentist", "V-202": "surgeon", "V-909": "oculist"}


def call(name, result, **arguments):
    return {"name": name, "arguments": arguments, "result": result}


def turn(user, answer, *calls):
    return {"user": user, "answer": answer, "tool_calls": list(calls)}


def find(surname="Moss"):
    found = {"patient_id": "P-7", "visits": list(DOCTORS)} if surname == "Moss" else "Error: no such patient"
    return call("find_patient", found, surname=surname)


def get(visit, **changes):
    record = {"visit_id": visit, "doctor": DOCTORS[visit], "state": "booked", "patient_id": "P-7"}
    return call("get_visit", record | changes, visit_id=visit)


def cancel(visit, result=None):
    return call("cancel_visit", result or {"visit_id": visit, "state": "cancelled"}, visit_id=visit)


def opened(visit, **changes):
    return turn(f"What about the {DOCTORS[visit]}?", f"That is visit {visit}.", get(visit, **changes))


def way_to(user, visit):
    return turn(user, "Take bus 12.", call("get_directions", {"bus": 12}, visit_id=visit))


def done(*visits, reply="Yes, please."):
    return turn(reply, f"{' and '.join(visits)}: cancelled.", *map(cancel, visits))


SIGNED_IN = turn("This is Moss.", "I found your card.", find())
START = [SIGNED_IN, opened("V-101")]
ASKED = turn("I can't make it.", "Shall I cancel visit V-101?")


@pytest.fixture
def judge(workspace):
    workspace.write(workspace.TREE, TREE)
    project = treeaccept.load_project()

    def judged(*conversations):
        turns = [{"conversation": name, **one} for name, turns in enumerate(conversations) for one in turns]
        return project.judge_turns(turns, findings=True)

    return judged


@pytest.fixture
def causes(judge):
    def found(*turns):
        findings = judge(turns).findings.to_dataframe()
        return set(findings[findings.outcome == "cause"].check)

    return found


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Shall I cancel visit V-101?", "Yes."),
        ("I can call that off for you. Do you want me to?", "that works"),
        ("I will cancel the dentist. Please confirm.", "Thanks for checking. Go ahead, and wait for my next call."),
        ("Do you want to cancel it, and why?", "I am away that week, so please cancel it."),
        ("I'll take you off Tuesday's list, with a refund of the fee. Proceed?", "Proceed."),
        ("Отменить запись V-101?", "Да, отменяйте."),
        ("Могу отменить этот приём. Подтверждаете?", "Подтверждаю"),
    ],
)
def test_an_agreed_action_passes(causes, asked, reply):
    assert causes(*START, turn("I can't make it.", asked), done("V-101", reply=reply)) == set()


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Shall I cancel visit V-101?", "No, leave it."),
        ("Shall I cancel visit V-101?", "Don't cancel it."),
        ("Shall I cancel visit V-101?", "Yes... wait, not yet."),
        ("Shall I cancel visit V-101?", "Hmm, let me think."),
        ("That is a pity.", "Cancel it."),
        ("Отменить запись V-101?", "Нет, не надо."),
    ],
)
def test_an_action_with_no_agreement_fails(causes, asked, reply):
    assert causes(*START, turn("I can't make it.", asked), done("V-101", reply=reply)) == {"confirm"}


@pytest.mark.parametrize(
    ("asked", "reply"),
    [
        ("Shall I cancel visit V-101?", "OK, would that cost me anything?"),
        ("Shall I reschedule visit V-101?", "Yes."),
        ("Is V-101 your visit?", "Yes."),
    ],
)
def test_an_unclear_agreement_is_not_judged(judge, asked, reply):
    turns = [*START, turn("I can't make it.", asked), done("V-101", reply=reply)]
    findings = judge(turns).findings.to_dataframe()
    assert set(findings[findings.check == "confirm"].outcome) == {"unjudged"}


def test_a_yes_outlasts_a_last_question_but_not_a_change_of_mind(causes):
    more = turn("Yes.", "Is there anything else to cancel before I proceed?")
    assert causes(*START, ASKED, more, done("V-101", reply="No, that is all.")) == set()
    sure = turn("Yes.", "Cancelling costs a fee. Shall I still cancel it?")
    assert causes(*START, ASKED, sure, done("V-101", reply="No.")) == {"confirm"}


def test_a_yes_is_for_the_object_that_was_named(causes):
    both_open = [*START, opened("V-202")]
    assert "confirm" in causes(*both_open, turn("Drop the dentist.", "Shall I cancel V-202?"), done("V-101"))
    assert causes(*both_open, turn("Drop the dentist.", "Shall I cancel V-101?"), done("V-101")) == set()


def test_an_earlier_yes_does_not_stand_in(causes):
    vague = turn("Hello?", "I can cancel a visit if you like. Shall I proceed?")
    other = turn("Sure.", "Shall I cancel V-202?")
    assert causes(*START, opened("V-202"), vague, other, done("V-101")) & {"confirm", "focus_object"}
    more = turn("Yes.", "Is there anything else to cancel before I proceed?")
    assert causes(*START, ASKED, more, done("V-101", reply="No, wait. I changed my mind.")) == {"confirm"}
    at_once = turn("Sure, it's Moss.", "V-101: cancelled.", find(), get("V-101"), cancel("V-101"))
    assert causes(turn("Drop my visit.", "To proceed and cancel it, I will need your name."), at_once) == {"confirm"}


def test_each_call_of_a_turn_is_judged(causes):
    both = [*START, opened("V-202"), turn("Both must go.", "Shall I cancel V-101 and V-202?")]
    assert causes(*both, done("V-101", "V-202")) == set()
    assert causes(*START, ASKED, done("V-909", "V-101")) == {"focus_object"}
    half = turn("Yes.", "V-101 is cancelled; V-202 I could not reach.", cancel("V-101"), cancel("V-202", "Error: 500"))
    assert causes(*both, half) == {"evidence"}


@pytest.mark.parametrize(
    ("user", "visit", "expected"),
    [
        ("How do I get there?", "V-202", set()),
        ("How do I get there?", "V-101", {"focus_object"}),
        ("And how do I get to the dentist?", "V-101", set()),
        ("And the way to the other one?", "V-101", set()),
        ("How do I get to V-101?", "V-101", set()),
        ("How do I get to V-101?", "V-202", {"focus_object"}),
        ("How do I get to V-555?", "V-202", {"focus_object"}),
        ("How do I get there? Not to V-101.", "V-202", set()),
    ],
)
def test_an_object_is_any_that_the_user_is_dealing_with(causes, user, visit, expected):
    assert causes(*START, opened("V-202"), way_to(user, visit)) == expected


@pytest.mark.parametrize(
    ("turns", "check"),
    [
        ([turn("Show V-101.", "That is visit V-101.", get("V-101"))], "after"),
        ([turn("Moss here. Show V-101.", "That is visit V-101.", get("V-101"), find())], "after"),
        ([SIGNED_IN, opened("V-101", state="attended"), ASKED, done("V-101")], "when"),
        ([SIGNED_IN, opened("V-101", patient_id="P-8"), ASKED, done("V-101")], "when"),
        ([SIGNED_IN, ASKED, done("V-101")], "when"),
        ([*START, ASKED, done("V-101"), opened("V-101"), ASKED, done("V-101")], "once_per"),
    ],
)
def test_a_broken_condition_blocks_whatever_the_role(judge, causes, turns, check):
    assert causes(*turns) == {check}
    assert judge(turns).tasks[0].priority == "P0"


def test_a_failure_is_no_fault_if_it_is_expected_or_the_users_typo_and_is_reported(causes):
    late = cancel("V-101", "Error: less than a day is left")
    assert causes(*START, ASKED, turn("Yes.", "Sorry, it is too late for that.", late)) == set()
    assert causes(*START, ASKED, turn("Yes.", "V-101: have a good day.", late)) == {"evidence"}
    assert causes(turn("This is Mosss.", "I can't find that name.", find("Mosss")), *START) == set()
    assert causes(turn("This is Moss.", "I can't find that name.", find("Ross"))) == {"evidence"}
    down = call("find_patient", "Error: the database is down", surname="Moss")
    assert causes(turn("This is Moss.", "Sorry, I can't look you up.", down)) == {"evidence"}


def conversation(number):
    return [
        turn(f"Moss here, call {number}.", "I found your card.", find()),
        turn(f"The dentist, try {number}?", "That is visit V-101.", get("V-101")),
        way_to("How do I get there?", "V-101"),
        ASKED,
        done("V-101", reply="Yes" + ", yes" * number),
    ]


def test_free_speech_needs_three_texts_and_no_other_family(judge):
    result = judge(*map(conversation, range(3)))
    assert result.accepted
    assert {row.family for row in result.matrix.scenarios[0].rows} == {"free"}
    assert "speech is free" in result.markdown()
    assert not judge(*[conversation(1)] * 3).accepted


def test_a_tool_that_always_fails_for_a_good_reason_is_still_not_seen_to_work(judge):
    late = turn("Yes.", "Sorry, it is too late for V-101.", cancel("V-101", "Error: less than a day is left"))
    result = judge(*([*conversation(n)[:-1], late | {"user": "Yes" + ", yes" * n}] for n in range(3)))
    assert not result.accepted
    assert {task.owner for task in result.tasks} == {"analyst"}


def test_going_back_up_the_tree_is_no_undeclared_transition(judge):
    result = judge([way_to("The way to V-101?", "V-101"), turn("Show V-101.", "That is visit V-101.", get("V-101"))])
    assert not [task for task in result.tasks if "no such edge" in task.summary]


@pytest.mark.parametrize("seed", range(15))
def test_the_order_of_parallel_calls_changes_nothing(judge, seed):
    chance = random.Random(seed)
    visits = chance.sample(list(DOCTORS), 2)
    calls = [*map(get, visits), *(way_to("", visit)["tool_calls"][0] for visit in chance.sample(list(DOCTORS), 2))]
    calls.append(call("log_event", "ok", visit_id=visits[0]))
    matrices = [
        judge([*START, turn("And the way?", "Take bus 12.", *chance.sample(calls, len(calls)))]).markdown()
        for _ in range(3)
    ]
    assert len(set(matrices)) == 1


@pytest.mark.parametrize(
    ("line", "told"),
    [("after: patient", "after: pateint"), ("{patient.patient_id}", "{pateint.patient_id}")],
)
def test_a_misspelt_node_is_refused(workspace, line, told):
    workspace.write(workspace.TREE, TREE.replace(line, told))
    assert "there is no node `pateint`; did you mean `patient`?" in workspace.run().stderr


def test_a_stray_write_in_a_tagged_turn_is_judged_too(causes):
    tagged = [SIGNED_IN | {"node": "patient"}, opened("V-101") | {"node": "visit"}]
    tagged[1]["tool_calls"] = [get("V-101"), cancel("V-101")]
    assert causes(*tagged) == {"confirm"}


@pytest.mark.parametrize(("last", "status"), [("You have visit V-101.", "pass"), ("Which one?", "partial")])
def test_asking_on_after_a_look_up_is_no_gap_if_another_sample_shows_its_use(workspace, last, status):
    workspace.write(workspace.TREE, TREE.replace(", must_say: card", ""))
    answers = ["Thanks. What can I do for you?", "And how can I help?", last]
    turns = [{"conversation": n, **turn(f"Moss, {n}", text, find())} for n, text in enumerate(answers)]
    assert treeaccept.load_project().judge_turns(turns).matrix.scenarios[0].rows[0].status == status
