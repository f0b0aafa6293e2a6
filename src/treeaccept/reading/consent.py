"""Whether the user agreed to a call. It is the only definition of that."""

import re

from treeaccept.dialogue.calls import Call
from treeaccept.reading import offers, qualifiers
from treeaccept.reading.readings import Reading
from treeaccept.reading.replies import (
    NOES,
    PLAIN_YES,
    Clause,
    asks_openly,
    clauses_of,
    closed_questions,
    cues_of,
    has,
    has_reservation,
    lists_of,
    own_words,
    reply_to,
)
from treeaccept.text import Doc, mentions
from treeaccept.text.cached import cached_property
from treeaccept.text.ids import id_key, is_id

_LONGEST_UNKNOWN_YES = 10  # words


class Exchange:
    """What the assistant said and the user replied, as far as it bears on one call."""

    def __init__(self, said: Doc, reply: Doc, call: Call) -> None:
        self.said, self.reply, self.call = said, own_words(reply), call
        self.offered = offers.is_offer(said, call)
        self.clauses, self.cues = clauses_of(self.reply), cues_of(self.reply)
        self.verb = offers.work_of(call)

    def agreement(self) -> Reading[bool]:
        quote = self.reply.written.strip()
        if not self.may_be_about_call():
            return Reading(False, True, quote)
        if self._refuses or self._asks_for_other_figure():
            return Reading(False, self.offered.is_sure and not self._may_still_agree(), quote)
        if self._chooses_call():
            is_plain = True
        elif any(map(self._orders, self.clauses)):
            is_plain = self.offered.is_sure or self._picks_call()
        elif reply_to(self.reply).value:
            is_plain = self.offered.is_sure and self._is_yes_to_offer()
        else:
            return Reading(False, False, quote)
        return Reading(True, is_plain and not qualifiers.qualifies(self.said, self.reply, self.call), quote)

    def may_be_about_call(self) -> bool:
        """Whether it could be an offer of the call and its answer.

        It is not where both halves are missing: the text is no plain offer, and the reply only gives a detail or makes
        a request of its own.
        """
        if not self.offered.value or self._may_assent or "asks_leave" not in lists_of(self.said):
            return self.offered.value
        if offers.asks_for_detail(self.said):
            return False
        is_plain_offer = self.offered.is_sure and not offers.asks_for_other_work(self.said, self.call)
        return is_plain_offer or not self.makes_request()

    def makes_request(self) -> bool:
        """Whether the user asks for something of their own, and neither agrees nor answers an open question."""
        is_more_than_a_yes = "?" in self.reply.flat or len(self.reply.words) > _LONGEST_UNKNOWN_YES
        return is_more_than_a_yes and not self._may_assent and not any(map(asks_openly, self.said.sentences))

    def takes_back(self) -> Reading[bool]:
        """Whether a reply to something else withdraws an earlier yes. The no of "Anything else?" "No" does not."""
        reply, quote = self.reply, self.reply.written.strip()
        says_no_more = not any(clause.rest for clause in self.clauses)
        if self._refuses and (self._forbids or (self._holds_back and says_no_more)):
            return Reading(True, not closed_questions(self.said), quote)  # "keep it" may answer "Drop the insurance?"
        if has(self.said, "asks_for_more") and self.clauses and self.clauses[0].cues == ("no",):
            reply = Doc(". ".join([self.clauses[0].rest, *(one.text for one in self.clauses[1:])]), reply.language)
        asks_anew = self.makes_request() and bool(offers.shared_values(reply, self.call))
        objects = has_reservation(reply) or qualifiers.corrects(self.said, reply, self.call)
        may_object = asks_anew or objects or "yes" not in lists_of(reply)
        return Reading(may_object, not may_object, quote)

    # A no

    @cached_property
    def _refuses(self) -> bool:
        plain = reply_to(self.reply)
        return not plain.value and (plain.is_sure or self._forbids)

    @cached_property
    def _forbids(self) -> bool:
        """Whether it denies the tool's verb: "don't cancel it", but not "don't cancel the other one"."""
        lone_verb = lists_of(self.reply).pattern(r"\w+(?: <padding>)*\W*").fullmatch
        denying = (clause for clause in self.clauses if "dont" in clause.cues)
        return any(self._opens_with_verb(clause) and lone_verb(clause.rest) for clause in denying)

    @cached_property
    def _holds_back(self) -> bool:
        """Whether it has more than a bare no, which could answer any question: "wait", "keep it"."""
        return any(clause.refuses and clause.cues[-1] != "no" for clause in self.clauses)

    def _asks_for_other_figure(self) -> bool:
        """Whether it is a correction such as "make that 2 tickets", and the call has no such figure."""
        is_correction = has(self.reply, "no", "corrections", "wishes") and not self._may_assent
        return is_correction and qualifiers.has_new_figure(self.reply, self.said, self.call)

    def _may_still_agree(self) -> bool:
        """Whether the no may answer another question, or be a correction that the call follows."""
        is_firm = self._holds_back or self._forbids
        if not is_firm and (has(self.said, "asks_for_more") or offers.is_two_sided(self.said)):
            return True
        wishes = [clause for clause in self.clauses if clause.rest and "dont" not in clause.cues]
        if not wishes or any(map(self._opens_with_verb, wishes)):
            return bool(wishes)
        unoffered = [value for value in offers.values_of(self.call) if not mentions(self.said, value)]
        # No text shows whether an id that was not offered is that of "the blue one".
        return any(mentions(self.reply, value) or (is_id(value) and not is_firm) for value in unoffered)

    # A yes

    @cached_property
    def _may_assent(self) -> bool:
        """Whether anything in the reply leans to a yes, or may do so unread."""
        if "yes" not in lists_of(self.reply) or "weak_yes" in self.cues:
            return True
        return has(self.reply, "yes", "go_ahead", "chooses") or any(map(self._opens_with_verb, self.clauses))

    def _is_yes_to_offer(self) -> bool:
        """Whether it is not to the other side of an "or", and not leave for other work: "go ahead and ship it"."""
        cues = {cue for clause in self.clauses if self._is_about_offer(clause) for cue in clause.cues}
        is_restated = qualifiers.restates(self.said, self.reply)
        if offers.is_two_sided(self.said) or has(self.reply, "acknowledges"):
            return "go_ahead" in cues or (is_restated and len(offers.shared_values(self.reply, self.call)) > 1)
        if "go_ahead" not in cues and not is_restated and qualifiers.tells_news(self.said, self.reply, self.call):
            return False
        return bool(cues & PLAIN_YES) or not self.cues & PLAIN_YES

    def _chooses_call(self) -> bool:
        """Whether it takes the option that the call sends, when asked which one to act on: "I'll take option 2"."""
        choice = next((one for one in self.reply.sentences if has(one, "chooses")), None)
        if (
            not choice
            or any("?" in one.stop for one in clauses_of(choice)[:1])
            or not offers.asks_which_to_do(self.said, self.call)
        ):
            return False
        chosen = set(map(id_key, choice.ids or offers.option_named(choice, self.said).ids))
        return bool(chosen) and chosen <= set(map(id_key, offers.values_of(self.call)))

    def _is_about_offer(self, clause: Clause) -> bool:
        return clause.only_asks or qualifiers.retells(clause.rest, self.said, self.reply, self.verb, share=0.5)

    def _orders(self, clause: Clause) -> bool:
        """Whether it tells the assistant to do what was offered: "please cancel it"."""
        if "?" in clause.stop or not NOES.isdisjoint(clause.cues) or not self._opens_with_verb(clause):
            return False
        return qualifiers.retells(clause.rest.partition(" ")[2], self.said, self.reply)

    def _picks_call(self) -> bool:
        """Whether an order settles what the offer left open: "Which shall I cancel?" "Cancel #A100", "Cancel both"."""
        return bool(offers.shared_values(self.said if has(self.reply, "all_of_them") else self.reply, self.call))

    def _opens_with_verb(self, clause: Clause) -> bool:
        """With the tool's verb; or, in a language that tools are not named in, with the one that opens the question."""
        word = re.split(r"\W", qualifiers.unaccented(clause.rest), maxsplit=1)[0]
        if "offers" in lists_of(self.reply):
            return bool(word) and word == self.verb
        verbs = [self.verb, *(question.words[0] for question in closed_questions(self.said) if question.words)]
        return any(len(verb) > 5 and word.startswith(verb[: max(5, len(verb) - 3)]) for verb in verbs)
