"""The lead of an answer: its first sentence that is neither a heading nor a greeting."""

from .abbreviations import abbreviation_ends
from .pattern import lazy

_REACH = 4000  # characters of an answer that are looked at

_HELLO = (
    "hello(?: there)?|hi(?: there)?|hey(?: there)?|greetings|good (?:morning|afternoon|evening|day)"
    "|привет|приветствую|здравствуй(?:те)?|добрый (?:день|вечер)|доброе утро"
)
_COURTESY = (
    "sure(?: thing)?|of course|certainly|absolutely|ok(?:ay)?|al+ ?right|great|perfect|got it|understood"
    "|no problem|gladly|my pleasure|(?:good|great|excellent) question"
    "|(?:i(?: am|.m|.d be| would be) )?(?:happy|glad) to help(?: you)?(?: with that)?"
    "|i can help(?: you)? with that|thank(?:s| you)(?: for (?:asking|waiting|(?:your|the) (?:question|patience)))?"
    "|конечно|разумеется|хорошо|отлично|ладно|ок(?:ей)?|понял[а]?|понятно|принято|без проблем|с удовольствием"
    "|(?:хороший|отличный) вопрос|спасибо(?: за (?:вопрос|ожидание|обращение))?|рада? помочь"
)
_EMOJI = "[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"
_PHRASE = rf"(?:(?i:{_HELLO})(?:,?(?: [A-ZА-Я][a-zа-яё]+){{1,3}}(?= ?[!,\n]))?|(?i:{_COURTESY}))"
_GREETING = rf"[*_]{{0,2}}{_PHRASE}(?:,? {_PHRASE}){{0,3}} ?(?:[.!…]++[*_]*+(?!\S)|[,:*_]*+ *+(?=[\r\n]|$)|{_EMOJI})"
_HEADING = r"#{1,6}[ \t][^\n]*+|(?<![^\n])[^\n]++\n(?:={3,}+|-{3,}+)[ \t\r]*+(?![^\n])"
_RULE = r"(?:[-*_=]{3,}+[ \t\r]*+|```[\w+-]*+\r?)(?![^\n])"
_PREAMBLE = lazy(rf"(?:[\s\ufeff\u200b]++|{_HEADING}|{_RULE}|{_GREETING}(?: ?{_EMOJI})*+|> )*+")

_MARKER = r"(?:[-*+•–—]|\d{1,3}[.)])[ \t]++"
_ITEM = lazy(_MARKER)
_SEVERAL_ITEMS = lazy(rf"\s*?^([ \t]*+){_MARKER}.*+(?:\n(?:\1[ \t].*+|\r?))*?\n\1{_MARKER}".join(("(?m:", ")")))
_TABLE = lazy(r"(.*\|.*+)\n[ \t|:]*+-[-\t |:]*+\r?(?:\n(.*\|.*+))?(\n.*\|)?")
_BOLD_LINE = lazy(r"(\*\*|__)(?:(?!\1).)++(?<![:.])\1(?=[ \t\r]*+\n)")
_STOP = lazy(r"[.!?…\n。！？](?:(?<=[\n。！？])|[.!?]*+[*_\"'»”)\]]*+(?!\S))")


def lead(answer: str) -> str:
    """The first sentence. A line that ends in a colon runs on, unless several items follow; so does a bold line."""
    text, parts, end = answer[:_REACH], [], 0
    while True:
        preamble = _PREAMBLE.match(text, end)
        start = preamble.end() if preamble else end
        if "|" in text and (table := _TABLE.match(text, start)):
            header, row, more_rows = table.groups("")
            parts += [header] if more_rows else [header, row]
            break
        if not text[start : start + 1].isalpha():
            if bold := _BOLD_LINE.match(text, start):
                parts.append(bold[0])
                end = bold.end()
                continue
            if (item := _ITEM.match(text, start)) and (parts or "\n" in text or not text[start].isdigit()):
                start = item.end()
        end = _sentence_end(text, start)
        sentence = text[start:end].rstrip()
        parts.append(sentence)
        if not sentence.rstrip("*_").endswith((":", "：")) or _SEVERAL_ITEMS.match(text, end):
            break
    return "\n".join(parts).strip()


def _sentence_end(text: str, start: int) -> int:
    at = start
    while stop := _STOP.search(text, at):
        at = stop.end()
        if stop[0] == "\n":
            if not _is_wrapped(text, start, at):
                return at - 1
        elif not (stop[0][0] == "." and abbreviation_ends(text, stop.start())) and not _goes_on(text, start, at):
            return at
    return len(text)


def _is_wrapped(text: str, start: int, line: int) -> bool:
    return text[line : line + 1].islower() and text[start].isupper() and text[line - 2] not in ":"


def _goes_on(text: str, start: int, at: int) -> bool:
    """A writer who starts sentences with a capital has not started one with a small letter."""
    following = text[at : at + 3]
    return following[1:2].islower() and following.islower() and following[0] == " " and text[start].isupper()
