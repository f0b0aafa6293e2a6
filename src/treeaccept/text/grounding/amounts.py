"""Whether a stated amount or quantity is in the sources, rounded, counted or worked out from them."""

from collections.abc import Callable
from decimal import Decimal

from treeaccept.text.amounts import Amount, measure_at, period_after
from treeaccept.text.doc import Doc
from treeaccept.text.languages import phrases
from treeaccept.text.numerals import numerals
from treeaccept.text.pattern import lazy

from .claims import ENDING, FEW, Claim
from .reckoning import AtHand, Target, follows_from_answer, follows_from_sources, is_a_ratio, is_a_share, is_converted
from .sources import Sources
from .timing import is_a_known_moment, span_has_source
from .values import DAY_ENDING, latest, seconds_in_unit_at

_MORE_THAN = lazy(rf"\b{phrases('MORE_THAN')} $")
_LESS_THAN = lazy(rf"\b{phrases('LESS_THAN')} $")
_ROUGHLY = lazy(rf"(?:\b{phrases('ABOUT')} |[~≈] ?)$")
_RESULT = lazy(rf"=|\b{phrases('RESULTS')}")
_TIMES = lazy(rf" ?(?:×|(?:x|{phrases('TIMES')})\b)(?! ?\W?\d)")
_WORD = lazy(r"\w[\w-]*")
_COUNT = lazy(r"(?<![\w$#.,:/-])\d\d?(?= [^\W\d])")
_MOST_NUMBERS = 5000  # of the latest ones may be rounded; the bound keeps long conversations linear
_MOST_NEIGHBOURS = 200  # on either side of an amount
_MOST_UNSOURCED = 100  # an answer with more than this is not worked out to its end
_LONGEST_AMOUNT = 6  # digits with no separator; more of them are an id


class StatedAmounts:
    """The amounts of one conversation's answers. Later ones may be worked out from earlier ones."""

    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._said: set[float] = set()
        self._operands: list[float] = []

    def unsourced(self, claims: list[Claim[Amount]], flat: str, question: str) -> list[Claim[Amount]]:
        numbers = [_size(claim.value) for claim in claims]
        lacking = [at for at, number in enumerate(numbers) if not self._is_written(number)]
        if lacking:
            earlier = self._operands[: -FEW - 1 : -1]
            lacking = _Working(claims, lacking, flat, question, earlier, self._sources).unexplained()
        self._said.update(numbers)
        self._operands += [number for number, claim in zip(numbers, claims, strict=True) if _is_operand(claim.value)]
        return [claims[at] for at in lacking]

    def _is_written(self, number: float) -> bool:
        has_word = self._sources.has_word
        with_cents = f"{number:.2f}"
        return (
            number in self._said
            or has_word(repr(number).removesuffix(".0"))
            or has_word(repr(number))
            or (float(with_cents) == number and has_word(with_cents))
        )


class _Working:
    """Works out the amounts of one answer that no source spells. `lacking` are their places among the claims."""

    def __init__(
        self,
        claims: list[Claim[Amount]],
        lacking: list[int],
        flat: str,
        question: str,
        earlier: list[float],
        sources: Sources,
    ) -> None:
        self.claims, self.flat, self.question, self.earlier, self.sources = claims, flat, question, earlier, sources
        self.lacking = {at: _targets(claims[at], flat) for at in lacking}

    def unexplained(self) -> list[int]:
        """The answer's own figures come first, since the sources must be parsed. One result may lead to the next."""
        self._explain(lambda target, hand, _: follows_from_answer(target, hand))
        if self._explain(self._follows):
            self._explain(self._follows)
        return list(self.lacking)

    def _explain(self, follows: Callable[[Target, AtHand, Claim[Amount]], bool]) -> bool:
        """Whether any amount was explained."""
        count, failures = len(self.lacking), 0
        for at, targets in list(self.lacking.items()):
            hand = self._at_hand(at)
            if any(follows(target, hand, self.claims[at]) for target in targets):
                del self.lacking[at]
            elif (failures := failures + 1) > _MOST_UNSOURCED:
                break
        return len(self.lacking) < count

    def _at_hand(self, place: int) -> AtHand:
        claims = self.claims
        hand = AtHand([], [], [], self.earlier, is_money=claims[place].value.unit not in ("", "%"))
        for side, places in ((hand.before, range(place - 1, -1, -1)), (hand.after, range(place + 1, len(claims)))):
            for at in places[:_MOST_NEIGHBOURS]:
                amount = claims[at].value
                if at in self.lacking or amount.unit == "%":
                    continue
                if amount.unit or not hand.is_money:
                    side.append(_size(amount))
                if not amount.unit and abs(at - place) <= 4 and _size(amount) < 1000:
                    hand.counts.append(_size(amount))
        return hand

    def _follows(self, target: Target, hand: AtHand, claim: Claim[Amount]) -> bool:
        sources, amount, flat = self.sources, claim.value, self.flat
        if not amount.unit and amount.digits.isdigit() and len(amount.digits) > 2:  # it may be part of an id
            is_an_ending = claim.follows(ENDING, flat)
            if (is_spelled := sources.spells(amount.digits, as_an_ending=is_an_ending)) or is_an_ending:
                return is_spelled
        values = sources.values()
        if target.value in values.numbers:
            return True
        if _is_an_id(amount):
            return target.is_among(sources.totals().sums[-FEW:])
        if target.is_among(latest(values.numbers, _MOST_NUMBERS)):
            return True
        if amount.unit == "%":
            return target.is_among([100, *latest(values.percents, 200)]) or is_a_share(target, hand, sources)
        if not amount.unit and (
            self._is_counted(target, claim)
            or self._is_converted(target, claim)
            or (_TIMES.match(flat, claim.end) and is_a_ratio(target, values))
            or is_a_known_moment(amount.digits, sources)
            or (DAY_ENDING.match(flat, claim.end) and any(day[2] == target.value for day in values.days))  # "the 18th"
        ):
            return True
        if period_after(flat, claim.end) == "month" and target.is_among(
            value / months for value in hand.before[:2] for months in (3, 6, 12)
        ):
            return True
        hand = hand._replace(counts=hand.counts + self._counts_named(claim))
        return (
            target.is_among(sources.totals().between(_WORD.findall(flat, max(0, claim.start - 400), claim.start)))
            or follows_from_answer(target, hand)
            or follows_from_sources(target, hand, sources)
        )

    def _is_counted(self, target: Target, claim: Claim[Amount]) -> bool:
        """A few records may be picked out by any rule, so a small count needs only a list that is as long."""
        unit = seconds_in_unit_at(self.flat, claim.end)
        if unit and span_has_source(target, unit, self.sources.values()):
            return True
        counts = self.sources.totals().counts[-200:]
        listed = self.flat.count("\n- ") or sum(f"\n{number}. " in self.flat for number in range(1, FEW + 1))
        is_few = target.value.is_integer() and target.value <= min(FEW, max([2, listed, *counts]))
        return target.is_among(counts) or (is_few and not unit)

    def _is_converted(self, target: Target, claim: Claim[Amount]) -> bool:
        measure = "°" if "°" in self.flat[claim.end : claim.end + 2] else measure_at(self.flat, claim.end)
        return measure is not None and is_converted(target, measure, self.sources.values())

    def _counts_named(self, claim: Claim[Amount]) -> list[float]:
        """The small numbers of the question, and those that the answer spells in words near this amount."""
        question = self.question[-500:].lower()
        around = self.flat[max(0, claim.start - 200) : claim.end + 100]
        in_words = [_size(count) for _, count in numerals(Doc(f"{question}\n{around}"))]
        return [count for count in (*in_words, *map(float, _COUNT.findall(question))) if count > 1]


def nearest_amount(amount: Amount, sources: Sources, flat: str) -> str | None:
    if _is_an_id(amount) and (twin := sources.nearest_id(amount.digits)):
        return twin
    values, stated = sources.values(), _size(amount)
    known = latest(values.percents if amount.unit == "%" else values.figures or values.numbers, _MOST_NUMBERS)
    if unit := seconds_in_unit_at(flat, amount.end):
        known = [span / unit for span in latest(values.spans, _MOST_NUMBERS) if span % unit == 0] or known
    nearest = min(known, key=lambda number: max(number, stated) / min(number, stated), default=None)
    return None if nearest is None else f"{nearest:.2f}".removesuffix(".00")


def _is_an_id(amount: Amount) -> bool:
    return not amount.unit and amount.digits.isdigit() and len(amount.digits) > _LONGEST_AMOUNT


def _is_operand(amount: Amount) -> bool:
    return amount.unit != "%" and (bool(amount.unit) or not amount.digits.isdigit() or 1 < len(amount.digits) < 5)


def _targets(claim: Claim[Amount], flat: str) -> list[Target]:
    """What an amount may stand for, in each of its readings: "$12" for 12.40, "about $1.2M" for 1,234,567."""
    targets = []
    is_a_result = bool(_RESULT.search(flat, max(0, claim.start - 60), claim.end + 24))
    for reading in dict.fromkeys(abs(one) for one in claim.value.readings if one):
        value = float(reading)
        step, round_step = _unit_of_last_digit(reading), _unit_of_last_digit(reading.normalize())
        if round_step >= 1000 and value / round_step >= 100:  # 1,235,000 is rounded on its face
            step = round_step
        below = above = step * 0.500001
        if claim.follows(_MORE_THAN, flat):
            above = max(step, min(round_step, value / 4))
        elif claim.follows(_LESS_THAN, flat):
            below = max(step, min(round_step, value / 10))
        elif claim.follows(_ROUGHLY, flat):
            below = above = max(step, min(round_step, value / 10))
        gap = max(below + above, 1 if value.is_integer() else 0)
        targets.append(Target(value, value - below, value + above, gap, is_a_result))
    return targets


def _unit_of_last_digit(number: Decimal) -> float:
    return float(Decimal(1).scaleb(int(number.as_tuple().exponent)))


def _size(amount: Amount) -> float:
    return abs(float(amount.value or 0))
