"""Which language a speaker uses, where the script or the commonest words make it plain."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from treeaccept.languages import Language
from treeaccept.languages.detection import guess_language
from treeaccept.text import Doc
from treeaccept.text.pattern import lazy

_ENOUGH_WORDS = 3  # to tell a script
_ENOUGH_NAMES = 20
_QUOTE_OR_ROW = lazy(r"\"[^\"\n]*\"|«[^»\n]*»|“[^”\n]*”|\n\|.*")


class Spoken(NamedTuple):
    script: str
    languages: frozenset[Language] = frozenset()  # where the words tell one that has a pack: it, and its close rivals

    def may_be(self, other: "Spoken") -> bool:
        is_told = self.languages and other.languages
        return self.script == other.script and not (is_told and self.languages.isdisjoint(other.languages))


def spoken_in(text: str, quoted: frozenset[str] = frozenset()) -> Spoken | None:
    """None for a text that is too short or too mixed. Names, quotes and tables keep their script in any language."""
    first, *rest = _QUOTE_OR_ROW.sub(" ", text).split() or [""]
    words = [first, *(word for word in rest if not word[0].isupper())]
    words = [word for word in words if word.lower().strip(".,!?") not in quoted]
    guess = guess_language(" ".join(words))
    if not guess.is_sure:
        return Spoken(guess.script) if guess.languages and sum(map(str.isalpha, words)) >= _ENOUGH_WORDS else None
    best, *rivals = guess.languages
    is_told = best.has_pack and not any(rival.has_pack for rival in rivals)
    return Spoken(guess.script, frozenset(guess.languages if is_told else ()))


def spoken_in_names(values: Iterable[object]) -> Spoken | None:
    """What the script of some records' values tells."""
    script = guess_language(" ".join(map(str, islice(values, _ENOUGH_NAMES)))).script
    return Spoken(script) if script else None


def speaks_of_languages(text: Doc) -> bool | None:
    """Whether the text names a language or asks for a translation. None where its pack cannot tell."""
    lists = text.language.lists("answers")
    return bool(lists.pattern(r"\b<languages>\b").search(text.flat)) if "languages" in lists else None
