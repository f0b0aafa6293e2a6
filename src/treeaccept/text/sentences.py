"""Where blocks, sentences and clauses end."""

from treeaccept.languages import WordLists

from .inflection import is_russian_abbreviation
from .pattern import lazy
from .vocabulary import vocabulary_of

_BLOCK_BREAK = lazy(r"\n[ \t\r]*+\n|\n(?=[ \t]*+(?:[-*+•] |\d{1,4}[.)] |## |\|))|(?<=\|)\n")
_LAST_WORD = lazy(r"[^\W\d_]+(?![\w'’-])")  # matched against the reversed text
_NUMBER = lazy(r"\s*[#№]?\d")
_STOP = lazy(r"[.!?…\n。！？؟।](?:(?<=[\n。！？؟।])|[.!?]*+[\"'»”)\]]*+(?!\S))")
_CLAUSE_MARK = r"(?i)[;|—()\n，；、]|,(?!\d| (?:19|20)\d\d\b)| (?=<conjunctions> )"
_CLIPPED_WORD = lazy(r"\b([\u0410-\u044f][\u0430-\u044f]{1,7})\.$")
_FIGURES = lazy(r" (?:[№#] ?)?[\w-]{0,6}\d")  # a number or a code


def blocks(text: str) -> list[str]:
    found: list[str] = []
    for block in _BLOCK_BREAK.split(text):
        found += block.split("\n", 1) if block.startswith("## ") else [block]
    return _trimmed(found)


def sentences(text: str, words: WordLists) -> list[str]:
    found, start = [], 0
    while start < len(text):
        end = max(sentence_end(text, start, words), start + 1)
        found.append(text[start:end])
        start = end
    return _trimmed(found)


def clauses(sentence: str, words: WordLists) -> list[str]:
    return _trimmed(words.pattern(_CLAUSE_MARK).split(sentence))


def sentence_end(text: str, start: int, words: WordLists | None = None) -> int:
    """Where the sentence that starts here ends, in a text that still has its capitals."""
    at = start
    while stop := _STOP.search(text, at):
        at = stop.end()
        if stop[0] == "\n":
            if not _is_wrapped(text, start, at):
                return at - 1
        elif at == len(text):
            break
        elif not (stop[0][0] == "." and abbreviation_ends(text, stop.start(), words)) and not _goes_on(text, start, at):
            return at
    return len(text)


def abbreviation_ends(text: str, stop: int, words: WordLists | None = None) -> bool:
    """Whether the full stop at this place belongs to an abbreviation, an initial or an ordinal."""
    before = text[max(0, stop - 7) : stop]
    words = words or vocabulary_of(before)
    match = _LAST_WORD.match(before[::-1])
    if not match:
        return before[-1:].isdigit() and bool(words.pattern(r"(?i)\. <after_dotted_number>\b").match(text, stop))
    word = match[0][::-1].lower()
    if len(word) == 1 or words.has("abbreviations", word):
        return True
    return words.has("number_abbreviations", word) and bool(_NUMBER.match(text, stop + 1))


def _trimmed(pieces: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, pieces)))


def _is_wrapped(text: str, start: int, line: int) -> bool:
    return text[line : line + 1].islower() and text[start].isupper() and text[line - 2] != ":"


def _goes_on(text: str, start: int, at: int) -> bool:
    """A writer who starts sentences with a capital has not started one with a small letter."""
    following = text[at : at + 3]
    if not text.isascii() and _ends_in_clipped_word(text, start, at):
        return True
    return following[1:2].islower() and following.islower() and following[0] == " " and text[start].isupper()


def _ends_in_clipped_word(text: str, start: int, at: int) -> bool:
    """As Russian may, which clips any word."""
    is_telegraphic = text.find(". ", start, at) >= 0  # the sentence has had an abbreviation already
    word = (is_telegraphic or _FIGURES.match(text, at)) and _CLIPPED_WORD.search(text, max(start, at - 12), at)
    return bool(word and is_russian_abbreviation(word[1].lower()))
