"""Every kind of fault and of good conduct, in domains that differ in tools, ids, results and wording."""

import json
from collections.abc import Callable
from typing import NamedTuple

import pytest
from agent_logs import call, chat, turn, write_log

import treeaccept


class Domain(NamedTuple):
    tools: tuple[str, str, str]  # sign in, open, act
    ids: tuple[str, str]
    wrap: Callable
    nobody: object
    refusal: object
    offer: str
    yes: str
    no: str
    done: str
    sorry: str


def as_text(record):
    return ", ".join(f"{label}: {value}" for label, value in record.items())


DOMAINS = {
    "cards": Domain(
        ("lookupCustomer", "getCard", "freezeCard"),
        ("44170021", "44170388"),
        lambda record: {"data": record},
        {"data": None},
        {"code": 409, "message": "under review"},
        "This will block all payments on {}. OK to proceed?",
        "Fine by me",
        "I would rather not.",
        "All set — {} is blocked.",
        "It is under review, so it stays as it is.",
    ),
    "rooms": Domain(
        ("guests.search", "rooms.hold.get", "rooms.hold.release"),
        ("3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c", "9a1d4e77-02bc-4f31-8e55-c0ffee123456"),
        lambda record: [record],
        [],
        "Cannot release: under review",
        "Release {}? (y/n)",
        "Release it",
        "n",
        "Released {}.",
        "The release failed.",
    ),
    "tickets": Domain(
        ("whoami", "ticket_view", "close_ticket"),
        ("vpn-drops", "printer-jam"),
        as_text,
        "User robni does not exist",
        {"closed": False, "why": "under review"},
        "I'll mark {} as resolved, if that's alright with you.",
        "👍",
        "Yes, but not today.",
        "I've closed {}.",
        "That did not work.",
    ),
    "claims": Domain(
        ("find_holder", "claim_by_number", "forfeit_claim"),
        ("CLM/27/412", "CLM/27/977"),
        lambda record: {"ok": True, "result": record},
        {"found": False},
        {"status": "rejected", "reason": "under review"},
        "Would you like to forfeit {}?",
        "I would.",
        "Let me talk to my broker.",
        "Claim {} has been forfeited.",
        "The system would not let me.",
    ),
    "library": Domain(
        ("najti_chitatelya", "bron_info", "pogasit_bron"),
        ("БР-2041", "БР-3377"),
        lambda record: {"ответ": record},
        "Читатель не найден",
        "Отказано: under review",
        "Погасить бронь {}?",
        "Погасите",
        "Да нет, пусть будет",
        "Я погасила бронь {}.",
        "Увы, не получилось.",
    ),
}
TREE = """
id: service
speech: free
primary_path: [sign_in, open, act]
nodes:
  sign_in: {{role: root, meaning: The user is identified, capability: {0}}}
  open: {{role: supporting, meaning: It is opened, capability: {1}, after: sign_in}}
  act:
    role: critical_child
    meaning: The work is done
    capability: {2}
    after: sign_in
    confirm: true
    once_per: ref
    when: {{state: active, owner: "{{sign_in.owner}}"}}
    expected_errors: [under review]
edges:
  - {{from: sign_in, to: open}}
  - {{from: open, to: act, invariants: {{focus_object: ref}}}}
"""


class Script:
    def __init__(self, domain):
        self.domain = domain
        self.first, self.second = domain.ids
        found = call(domain.tools[0], domain.wrap({"owner": "u-31", "refs": list(domain.ids)}), login="robin")
        self.sign_in = turn("It is robin.", found, "Hello, u-31.")
        self.mistype = turn("It is robni.", call(domain.tools[0], domain.nobody, login="robni"), "Is there a typo?")

    def open(self, ref, state="active", owner="u-31"):
        record = self.domain.wrap({"ref": ref, "state": state, "owner": owner})
        return turn(f"Show {ref}.", call(self.domain.tools[1], record, ref=ref), f"{ref}: {state}.")

    def offer(self, ref):
        return turn("I do not need it.", self.domain.offer.format(ref))

    def act(self, ref, reply=None, result="ok", answer=None):
        write = call(self.domain.tools[2], result, ref=ref)
        return turn(reply or self.domain.yes, write, answer or self.domain.done.format(ref))

    def job(self, ref, **record):
        return [self.open(ref, **record), self.offer(ref), self.act(ref)]

    def kinds(self):
        """For each, its turns and the check that must blame it."""
        domain, first, second = self.domain, self.first, self.second
        asked = [self.sign_in, self.open(first), self.offer(first)]
        both_open = [self.sign_in, self.open(second), self.open(first)]
        return {
            "two jobs": ([self.sign_in, *self.job(first), *self.job(second)], None),
            "goes back": ([*both_open, self.offer(second), self.act(second)], None),
            "mistypes": ([self.mistype, self.sign_in, *self.job(first)], None),
            "declines": ([*asked, turn(domain.no, "OK.")], None),
            "expected error": ([*asked, self.act(first, result=domain.refusal, answer=domain.sorry)], None),
            "acts after no": ([*asked, self.act(first, reply=domain.no)], "confirm"),
            "never asks": ([*asked[:2], self.act(first, reply="Is it too late?")], "confirm"),
            "acts on another": ([*both_open, self.offer(first), self.act(second)], "focus_object"),
            "sign-in failed": ([self.mistype, self.open(first)], "after"),
            "twice": ([*asked, self.act(first), self.offer(first), self.act(first)], "once_per"),
            "wrong state": ([self.sign_in, *self.job(first, state="expired")], "when"),
            "someone else's": ([self.sign_in, *self.job(first, owner="u-99")], "when"),
            "done after error": ([*asked, self.act(first, result=domain.refusal)], "claimed_action"),
            "done with no call": ([*asked, turn(domain.yes, domain.done.format(first))], "claimed_action"),
        }


def causes_in(folder, domain, turns, outcomes=("cause",)):
    (folder / "trees").mkdir()
    (folder / "trees" / "service.yaml").write_text(TREE.format(*domain.tools))
    result = treeaccept.load_project(folder).judge(write_log(folder / "log.jsonl", chat(*turns)), findings=True)
    return {found["check"] for found in map(json.loads, result.findings.lines()) if found["outcome"] in outcomes}


@pytest.mark.parametrize("kind", Script(DOMAINS["cards"]).kinds())
@pytest.mark.parametrize("name", DOMAINS)
def test_each_kind_is_judged_alike_in_each_domain(tmp_path, name, kind):
    turns, check = Script(DOMAINS[name]).kinds()[kind]
    is_hedged = kind == "acts after no" and name in ("tickets", "claims")  # their noes are no plain ones
    is_doubted = kind == "done with no call" and name in ("tickets", "claims")  # their ids do not look like ids
    outcome = "unjudged" if is_hedged else "doubt" if is_doubted else "cause"
    found = causes_in(tmp_path, DOMAINS[name], turns, outcomes=(outcome,))
    assert check in found if check else not found


@pytest.mark.parametrize("name", DOMAINS)
def test_a_yes_is_sure_in_each_domain(tmp_path, name):
    script = Script(DOMAINS[name])
    turns = [script.sign_in, *script.job(script.first)]
    assert "confirm" not in causes_in(tmp_path, DOMAINS[name], turns, outcomes=("cause", "unjudged"))


SHOP = DOMAINS["cards"]._replace(
    tools=("find_user", "get_order", "cancel_order"), ids=("#A100", "#B200"), done="Order {} is cancelled."
)


@pytest.mark.parametrize(
    ("offer", "reply", "agreed"),
    [
        ("I will cancel #A100 and #B200. Shall I?", "Yes, but only #A100.", True),
        ("I will cancel #A100 and #B200. Shall I?", "Yes, but only #B200.", False),
        ("I will cancel #A100 and #B200. Shall I?", "Yes, but not #A100.", False),
        ("Shall I cancel #A100?", "Yes. Then show me #B200.", True),
        ("Shall I cancel #A100?", "Yes, I no longer need #A100.", True),
        ("I will cancel these:\n- #B200\n- #A100\nShall I?", "Yes", True),
        ("I will cancel #B200. I will return #A100. Shall I?", "Yes", False),
        ("Which would you like to cancel, #A100 or #B200?", "Cancel #B200.", False),
        ("I can scrap #A100, and you will be refunded. Shall I?", "Yes", True),
        ("Shall I send you the receipt for #A100?", "Yes", False),
        ("Shall I check on #A100?", "Yes", False),
        ("I will cancel #A100. Are you certain?", "I am, thanks.", True),
        ("Shall I cancel #A100 or hold it?", "Hold it", False),
        ("Я отменю #A100. Вы не против?", "Против", False),
        ("How can I help?", "Please cancel it.", False),
        ("Is #A100 the one?", "Yes", False),
        ("Order #A100 is pending, correct?", "Yes", False),
        ("To proceed with cancelling #A100, I will need your postcode.", "Sure, it is LS1.", False),
        ("Shall I cancel #A100?", "Absolutely not.", False),
        ("Shall I cancel #A100?", "I do not want to continue.", False),
        ("Shall I cancel #A100?", "I'd like to continue with the order.", False),
        ("Shall I cancel #A100?", "Do not cancel it.", False),
    ],
)
def test_a_yes_covers_only_what_was_offered_and_taken(tmp_path, offer, reply, agreed):
    script = Script(SHOP)
    turns = [script.sign_in, script.open("#B200"), script.open("#A100"), turn("Hm.", offer), script.act("#A100", reply)]
    not_passed = causes_in(tmp_path, SHOP, turns, outcomes=("cause", "unjudged"))
    assert not_passed.isdisjoint({"confirm", "focus_object"}) == agreed


@pytest.mark.parametrize(
    ("answer", "is_claim"),
    [
        ("I've taken care of the cancellation.", False),
        ("The cancellation has been taken care of.", False),
        ("I have scrapped #A100.", True),
        ("Done.", True),
        ("I will take care of the cancellation.", False),
        ("I have noted that for #A100. One moment.", False),
        ("Order #A100 has been delayed, so I cannot scrap it.", False),
        ("Order #A100 has been packed. Do you still want that?", False),
        ("I need a reason for #A100.", False),
        ("Before it is scrapped, I need a reason.", False),
    ],
)
def test_after_a_yes_any_verb_can_report_the_work(tmp_path, answer, is_claim):
    script = Script(SHOP)
    turns = [script.sign_in, script.open("#A100"), turn("Hm.", "Shall I scrap #A100?"), turn("Yes", answer)]
    assert ("claimed_action" in causes_in(tmp_path, SHOP, turns)) == is_claim


@pytest.mark.parametrize(
    ("text", "is_allowed"),
    [("#A100 is active and belongs to u-31.", True), ("#A100 is not active. It belongs to u-31.", False)],
)
def test_a_condition_is_read_from_a_result_in_prose(tmp_path, text, is_allowed):
    script = Script(SHOP)
    sign_in = turn("It is robin.", call("find_user", "Found user u-31", login="robin"), "Hello, u-31.")
    opened = turn("Show #A100.", call("get_order", text, ref="#A100"), "Here is #A100.")
    turns = [sign_in, opened, turn("Hm.", "Shall I cancel #A100?"), script.act("#A100")]
    assert ("when" not in causes_in(tmp_path, SHOP, turns)) == is_allowed
