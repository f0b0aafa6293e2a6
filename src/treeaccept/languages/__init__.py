"""Language packs. A pack is a folder of word lists, loaded alone, in which every entry may be left out."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

_NEVER = "(?!)"


class WordLists:
    """One file of a pack. An entry is a list of words or phrases, each a regular expression in lower case."""

    def __init__(self, entries: dict[str, Any]) -> None:
        self.entries = entries
        self.words, self.pattern = cache(self._words), cache(self._pattern)

    def __contains__(self, name: str) -> bool:
        return name in self.entries

    def source(self, name: str) -> str:
        """The entry as part of a pattern. One that is left out matches nothing."""
        return f"(?:{'|'.join(self.entries.get(name) or [_NEVER])})"

    def _words(self, name: str) -> frozenset[str]:
        return frozenset(self.entries.get(name, ()))

    def _pattern(self, template: str) -> re.Pattern[str]:
        """`<name>` in the template stands for that entry."""
        return re.compile(re.sub(r"(?<!\?P)<(\w+)>", lambda name: self.source(name[1]), template))


class Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.lists = cache(self._lists)

    @cached_property
    def has_pack(self) -> bool:
        return bool(self.code) and (Path(__file__).parent / self.code).is_dir()

    def _lists(self, topic: str) -> WordLists:
        file = Path(__file__).parent / self.code / f"{topic}.toml"
        return WordLists(tomllib.loads(file.read_text("utf-8")) if file.exists() else {})


language = cache(Language)


def language_of(words: Sequence[str]) -> Language:
    return language("ru" if any("а" <= word[0] <= "я" for word in words) else "en")
