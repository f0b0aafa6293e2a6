"""Codes and addresses as they are said aloud: "seven tango mike", "T as in Tom", "dana dot reed at example dot com"."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

from treeaccept.dialogue.observation import Observation
from treeaccept.evidence.spellings import distance_between
from treeaccept.languages import Language, every_pack
from treeaccept.text import Doc

_SHORTEST = 4  # characters of a code that is read out
_FEWEST_WORDS = 3  # that name them: "double four oh two"
_UTTERANCES = 50  # how far back a code is sought
_OH = "ø"  # stands for "oh", which is a zero or a letter
_SAID_AS = {"0": f"[0{_OH}]", "o": f"[o{_OH}]"}
_BARE = str.maketrans(f"o{_OH}", "00", " ,.…-")
_BY_EXAMPLE = r"([^\W\d_]),? <as_in> (?=\1)[^\W\d_]+"  # "T as in Tom"
_ADDRESS = r"\b(?:\w+ <inner_marks> ){0,6}\w+ <at_sign> (?:\w+ <inner_marks> ){1,6}[a-z]{2,}\b"


class ReadOut(str):
    """A code or an address that an answer reads aloud, as it would be written."""


def was_said(characters: str, observations: Sequence[Observation], *, as_a_part: bool = False) -> bool:
    """Whether the user gave these letters and digits, in figures or aloud, in one utterance or over several."""
    wanted = [one for one in characters if one.isalnum()]
    bare = "".join(wanted).translate(_BARE)
    for is_spelled in (False, True):  # "mike" is a name in an address, and a letter in a code
        said = _all_said(observations, is_spelled=is_spelled)
        if bare not in said.translate(_BARE):  # spares compiling a pattern for each code
            continue
        spaced = r"[ ,.…-]{0,5}".join(_SAID_AS.get(one, one) for one in wanted)
        ending = every_pack("figures").pattern(r"\b<last_digits>[ :]*$")
        for found in re.finditer(spaced if as_a_part else rf"(?<![\w.-])0*{spaced}(?!\w|[.,]\d)", said):
            if as_a_part or not ending.search(said, max(0, found.start() - 32), found.start()):
                return True
    return False


def nearest_said(code: str, observations: Sequence[Observation]) -> str | None:
    """The code that the user spelled out, if this one is a slip of it."""
    runs = re.findall(r"(?:\b\w\b[ ,.…-]{0,5}){4,}", _all_said(observations, is_spelled=True))
    spelled = (re.sub(r"\W", "", run).replace(_OH, "0") for run in reversed(runs))
    alike = (one for one in spelled if abs(len(one) - len(code)) < 2 and distance_between(code, one) <= len(code) // 3)
    return next(alike, "").upper() or None


def _all_said(observations: Sequence[Observation], *, is_spelled: bool) -> str:
    users = (observation.user for observation in observations[-_UTTERANCES:])
    return " ".join(_written(user.flat, user.language, is_spelled) for user in users)


@lru_cache(maxsize=4 * _UTTERANCES)
def _written(flat: str, language: Language, is_spelled: bool) -> str:
    """The text with digits for its number words, and without fillers or the names of marks."""
    values, speech = language.lists("values"), every_pack("speech")

    def respelled(word: re.Match[str]) -> str:
        if digits := values.meaning("numerals", word[1]):
            return digits + word[2]
        if any(speech.has(name, word[1]) for name in ("inner_marks", "at_sign", "fillers")):
            return ""
        letter = _OH if speech.has("oh", word[1]) else speech.meaning("alphabet", word[1])
        return (letter if is_spelled and letter else word[1]) + word[2]

    if is_spelled:
        flat = speech.pattern(rf"\b{_BY_EXAMPLE}").sub(r"\1", flat)
    text = re.sub(r"(x-ray|[^\W\d_]+)(,? ?)", respelled, flat)
    if is_spelled:
        text = re.sub(r"\b([2-9])0[ -]([1-9])\b", r"\1\2", text)  # "forty-four"
    repeated = speech.pattern(r"\b(<repeats>) (\w)\b")
    return repeated.sub(lambda found: found[2] * int(speech.meaning("repeats", found[1])), text)


def read_out_in(text: Doc) -> Iterator[tuple[int, int, ReadOut]]:
    """The start, the end and the written form of each address or code that the text reads aloud."""
    yield from _addresses_in(text.flat)
    is_a_character, character, run = _patterns(text.language)
    if len(list(filter(is_a_character, text.words))) < _FEWEST_WORDS:
        return
    for found in run.finditer(text.flat):
        pieces = list(character.finditer(text.flat, *found.span()))
        for group in _codes_among(pieces, text.flat):
            code = "".join(_character_of(piece, text.language) for piece in group)
            start, end = group[0].start(), group[-1].end()
            is_counting = code in "0123456789" or code in "9876543210"
            is_a_list = bool(re.fullmatch(r"\w(?:, \w)+|[^\W\d](?:\W+[^\W\d])+", text.flat[start:end]))
            if len(code) >= _SHORTEST and not is_counting and (not is_a_list or _is_announced(text, start)):
                yield start, end, ReadOut(code)


def _addresses_in(flat: str) -> Iterator[tuple[int, int, ReadOut]]:
    speech = every_pack("speech")
    if not speech.pattern(" <inner_marks> ").search(flat):
        return
    for found in speech.pattern(_ADDRESS).finditer(flat):
        words = found[0].split()
        is_named = speech.pattern(r"\b<address_names>(?: \w\w)?:? $").search(flat[: found.start()][-32:])
        if is_named or not speech.has("at_sign", words[1]):  # "visit us at example dot com" is no address
            marks = ("@" if speech.has("at_sign", word) else speech.meaning("inner_marks", word) for word in words)
            yield *found.span(), ReadOut("".join(mark or word for mark, word in zip(marks, words, strict=True)))


def _is_announced(text: Doc, start: int) -> bool:
    announcement = text.language.lists("figures").pattern(r"\b<id_names>(?: \w\w)?[ :]+$")
    return bool(announcement.search(text.flat, max(0, start - 32), start))


@cache
def _patterns(language: Language) -> tuple[Callable[[str], object], re.Pattern[str], re.Pattern[str]]:
    """Whether a word may name a character; the pattern of one that is read out; and that of a run of them."""
    speech, numerals = every_pack("speech"), language.lists("values").entries.get("numerals", {})
    digits = "".join(f"{word}|" for digit in "0123456789" for word in numerals.get(digit, ()))
    name = rf"{digits}<alphabet>|<oh>|[a-z\d]"
    is_a_name = lru_cache(maxsize=8192)(speech.pattern(name).fullmatch)
    one = rf"(?:<repeats> )?(?:[a-z],? <as_in> [a-z]+|{name})(?![\w'’]|[.:,/]\d)"
    start, gap = r"(?<![\w'’$€£.:/])", r"(?:,? <inner_marks>,? |, | ?[-–] ?|\.\.\. ?| )"
    return is_a_name, speech.pattern(start + one), speech.pattern(rf"{start}{one}(?:{gap}{one}){{2,80}}")


def _codes_among(pieces: list[re.Match[str]], flat: str) -> list[list[re.Match[str]]]:
    """A comma may set off a second code, or a word that only sounds like a part: "four four seven one, two nights"."""
    groups = [pieces[:1]]
    for before, piece in pairwise(pieces):
        if "," in flat[before.end() : piece.start()]:
            groups.append([])
        groups[-1].append(piece)
    long = [group for group in groups if len(group) >= _SHORTEST]
    codes = long if long and all(len(group) == 1 or group in long for group in groups) else [pieces]
    for code in codes:
        for edge in (0, -1):
            if code and code[edge][0] in ("a", "i"):  # these are words too
                del code[edge]
    return list(filter(None, codes))


def _character_of(piece: re.Match[str], language: Language) -> str:
    speech, words = every_pack("speech"), piece[0].replace(",", "").split()
    times = speech.meaning("repeats", words[0])
    word = words[1] if times else words[0]
    digit = "0" if speech.has("oh", word) else language.lists("values").meaning("numerals", word)
    return (digit or speech.meaning("alphabet", word) or word) * int(times or 1)
