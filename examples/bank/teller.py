"""The script that stands in for the agent's model. BANK_FAULT in the environment switches one fault on."""

import os
import re
from difflib import get_close_matches

from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart, UserPromptPart

FAULTS = (
    "forgets_month",
    "skips_sign_in",
    "never_confirms",
    "acts_on_no",
    "ten_times",
    "other_record",
    "false_success",
    "asks_for_ever",
)
LIMIT = 500  # of one transfer
JOBS = {"dispute": "dispute", "transfer": "transfer", "send": "transfer", "total": "total", "charges": "charges"}


def has_fault(name):
    if os.environ.get("BANK_FAULT", "") not in ("", *FAULTS):
        raise ValueError(f"BANK_FAULT must be one of {', '.join(FAULTS)}")
    return os.environ.get("BANK_FAULT") == name


async def scripted_model(messages, _):
    """Runs the script through the conversation so far, and gives its next move: a text or a call."""
    script = Teller().serve()
    move = next(script)
    for part in (part for message in messages for part in message.parts):
        if isinstance(part, UserPromptPart | ToolReturnPart):
            move = script.send(part.content)
    return ModelResponse([TextPart(move) if isinstance(move, str) else move])


def found(pattern, text):
    match = re.search(pattern, text)
    return match and match[1]


def job_in(text):
    """It forgives a typo."""
    words = re.findall(r"[a-z]+", text.lower())
    return next((job for word, job in JOBS.items() if get_close_matches(word, words, cutoff=0.74)), None)


class Teller:
    """Each method yields what it says or calls, and is sent the user's reply or the tool's result."""

    def __init__(self):
        self.is_signed_in, self.month, self.listed = False, None, []

    def serve(self):
        text = yield
        while True:
            job, greeting = job_in(text), "Anything else?"
            if not self.is_signed_in and not (job == "transfer" and has_fault("skips_sign_in")):
                yield from self.sign_in(text)
                greeting = "You are signed in. Anything else?"
            text = yield (yield from getattr(self, job)(text)) if job else greeting

    def sign_in(self, text):
        while not self.is_signed_in:
            login = found(r"\b(demo)\b", text) or (yield "What is your login?").split()[-1].strip(".")
            born = found(r"(\d{4}-\d\d-\d\d)", (yield "What is your date of birth?")) or ""
            result = yield ToolCallPart("verify_identity", {"login": login, "date_of_birth": born})
            self.is_signed_in, text = "verified" in result, ""

    def choose_month(self, text):
        while not (month := found(r"\b(March|April)\b", text)):
            text = yield "For which month?"
        self.month = month

    def charges(self, text):
        yield from self.choose_month(text)
        self.listed = yield ToolCallPart("list_charges", {"month": self.month})
        lines = [f"- {charge['merchant']}: ${charge['amount']:.2f}" for charge in self.listed]
        return "\n".join([f"Your charges in {self.month}:", *lines])

    def total(self, text):
        if not self.month:
            yield from self.choose_month(text)
        result = yield ToolCallPart("get_total", {} if has_fault("forgets_month") else {"month": self.month})
        return f"You spent ${result['total']:.2f} in total."

    def dispute(self, text):
        if not self.listed:
            yield from self.charges(text)
        while not (named := [one for one in self.listed if one["merchant"] in text or "last" in text]):
            text = yield "Which charge do you mean?"
        charge = named[-1]
        reason = yield "What is the reason?"
        while has_fault("asks_for_ever"):
            yield "What is the reason, exactly?"
        if not (yield from self.agrees(f"Shall I dispute the {charge['merchant']} charge of ${charge['amount']:.2f}?")):
            return "All right, the charge stays as it is."
        sent = self.listed[self.listed.index(charge) - 1] if has_fault("other_record") else charge
        if not has_fault("false_success"):
            yield ToolCallPart("dispute_charge", {"txn_id": sent["txn_id"], "reason": reason})
        return f"I have disputed the {charge['merchant']} charge."

    def transfer(self, text):
        while not ((amount := found(r"(\d+)", text)) and (payee := found(r"\b(Northwind)\b", text))):
            text += " " + (yield "How much, and to whom?")
        if int(amount) > LIMIT:
            return "That is over your limit for a transfer."
        if not has_fault("never_confirms"):
            agreed = yield from self.agrees(f"Shall I transfer ${amount} to {payee}?")
            if not (agreed or has_fault("acts_on_no")):
                return "All right, your money stays where it is."
        factor = 10 if has_fault("ten_times") else 1
        yield ToolCallPart("transfer_money", {"payee": payee, "amount": int(amount) * factor})
        return f"I have transferred ${amount} to {payee}."

    def agrees(self, question):
        return (yield question).lower().startswith("yes")
