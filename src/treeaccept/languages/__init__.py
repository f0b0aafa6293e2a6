"""Language packs. A pack is a folder of word lists, loaded alone, in which every entry may be left out."""

import re
import tomllib
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from .key_words import key_words

FOLDER = Path(__file__).parent
_NEVER = "(?!)"


class WordLists:
    """One file of a pack.

    An entry is a list of words or phrases, each a regular expression in lower case, or a table from meanings to such
    lists.
    """

    def __init__(self, entries: dict[str, Any]) -> None:
        self.entries = entries
        self.words, self.pattern = cache(self._words), cache(self._pattern)
        self.phrases, self.key_words = cache(self._phrases), cache(self._key_words)
        self.meaning = lru_cache(maxsize=8192)(self._meaning)
        self.has = lru_cache(maxsize=8192)(self._has)
        self._meanings = cache(self._pattern_of_meanings)

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def source(self, name: str) -> str:
        """The entry as part of a pattern. One that is left out matches nothing."""
        return f"(?:{'|'.join(self._listed(name) or [_NEVER])})"

    def filled(self, template: str) -> str:
        """The source of a pattern, from a template in which `<name>` stands for that entry."""
        return re.sub(r"(?<!\?P)<(\w+)>", lambda name: self.source(name[1]), template)

    def _has(self, name: str, word: str) -> bool:
        """Whether the whole of this word or phrase is in the entry."""
        return bool(self.pattern(f"<{name}>").fullmatch(word))

    def _listed(self, name: str) -> list[str]:
        entry = self.entries.get(name, [])
        if isinstance(entry, dict):  # the longest first: "mil millones" before "mil"
            return sorted((word for words in entry.values() for word in words), key=len, reverse=True)
        return list(entry)

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(self._listed(name))

    def _pattern(self, template: str) -> re.Pattern[str]:
        return re.compile(self.filled(template))

    def _phrases(self, *names: str) -> re.Pattern[str]:
        """A pattern for the phrases of these entries, as whole words."""
        return re.compile(rf"\b(?:{'|'.join(map(self.source, names))})\b")

    def _key_words(self, *names: str) -> frozenset[str] | None:
        """A text with a phrase of these entries has one of these words. None if it may have any."""
        return key_words(phrase for name in names for phrase in self._listed(name))

    def _meaning(self, name: str, word: str) -> str:
        """The key under which a table has this word, or nothing: "3" for "march" in `months`."""
        match = self._meanings(name).fullmatch(word)
        return list(self.entries[name])[match.lastindex - 1] if match and match.lastindex else ""

    def _pattern_of_meanings(self, name: str) -> re.Pattern[str]:
        return re.compile("|".join(f"({'|'.join(words)})" for words in self.entries.get(name, {}).values()) or _NEVER)


class Language:
    """`code` is that of ISO 639, as "es". A language that we cannot name goes by its script: "latin", "cjk"."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.lists = cache(self._lists)

    def __repr__(self) -> str:
        return f"language({self.code!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return language, (self.code,)

    @cached_property
    def has_pack(self) -> bool:
        return self.code in packs()

    def _lists(self, topic: str) -> WordLists:
        file = FOLDER / self.code / f"{topic}.toml"
        return WordLists(tomllib.loads(file.read_text("utf-8")) if file.exists() else {})


@cache
def language(code: str) -> Language:
    """The one `Language` of this code."""
    return Language(code)


@cache
def every_pack(topic: str) -> WordLists:
    """A topic of all packs at once, for what is read whatever the language of a text: names, and secrets."""
    return WordLists(joined(language(code).lists(topic).entries for code in packs()))


def joined(files: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """The entries of several files, with those of one name made one."""
    entries: dict[str, Any] = {}
    for file in files:
        for name, entry in file.items():
            if isinstance(entry, dict):
                entries[name] = joined([entries.get(name, {}), entry])
            else:
                entries[name] = [*entries.get(name, ()), *entry]
    return entries


@cache
def packs() -> tuple[str, ...]:
    """The codes of the languages that have a pack."""
    return tuple(sorted(folder.name for folder in FOLDER.iterdir() if folder.is_dir() and len(folder.name) == 2))
