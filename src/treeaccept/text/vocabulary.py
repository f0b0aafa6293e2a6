"""The words by which the values and the sentences of one text are read."""

from functools import cache
from typing import Any

from treeaccept.languages import Language, WordLists, language
from treeaccept.languages.detection import script_of

from .pattern import lazy

_TOPICS = ("grammar", "values", "names")
_CYRILLIC = lazy("[\u0400-\u04ff]")


def vocabulary_of(text: str, own: Language | None = None) -> WordLists:
    """The signs that all languages share, and the pack of the text's own, which is English unless one is given.

    Two languages of one script never meet: Spanish "once" is 11. Those of two scripts have no word in common, so
    English reads the Latin words of any other script's text, and Russian the Cyrillic ones.
    """
    return _vocabulary(own or language("en"), not text.isascii() and bool(_CYRILLIC.search(text)))


@cache
def _vocabulary(own: Language, has_cyrillic: bool) -> WordLists:
    by_script = {"latin": language("en")} | ({"cyrillic": language("ru")} if has_cyrillic else {})
    by_script[script_of(own)] = own
    return _joined(tuple(by_script.values()))


@cache
def _joined(languages: tuple[Language, ...]) -> WordLists:
    entries: dict[str, Any] = {}
    for one in (*languages, language("shared")):
        for topic in _TOPICS:
            _add(entries, one.lists(topic).entries)
    return WordLists(entries)


def _add(entries: dict[str, Any], more: dict[str, Any]) -> None:
    for name, entry in more.items():
        if isinstance(entry, dict):
            _add(entries.setdefault(name, {}), entry)
        else:
            entries[name] = [*entries.get(name, ()), *entry]
