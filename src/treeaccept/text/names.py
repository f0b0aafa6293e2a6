"""The other ways in which people write the name of a company, a place or a person."""

from functools import lru_cache

from treeaccept.languages import every_pack

from .folding import CAPITAL, normalise
from .pattern import lazy

_WORDS = every_pack("names")
LEGAL_FORMS = _WORDS.words("legal_forms")
LEGAL_FORM = _WORDS.source("legal_forms")
ENDS_A_NAME = lazy(_WORDS.filled(r"(?:<legal_forms>|<name_suffixes>)\b"))  # a comma does not part these from it
_TITLES = _WORDS.words("titles")
_OPTIONAL = LEGAL_FORMS | _TITLES | _WORDS.words("kinds_of_place")

PROPER_NAME = lazy(rf"{CAPITAL}[\w'-]+(?:(?:(?<=\b\w\w)\.)? [\"«]?{CAPITAL}[\w'-]+[\"»]?){{0,3}}")
_PART = lazy(r"[^\s,.\"«»“”„]+")
_QUOTED = lazy(r"[^\W\d_][\w ]*? ?[\"«“„]([^\"«»“”„]+)[\"»”“]")
_PATRONYMIC = lazy(_WORDS.source("patronymics"))
_PERSONAL = lazy(r"[^\W\d_]{2,}(?:-[^\W\d_]+)?")


def legal_form(name: str) -> str | None:
    parts = _PART.findall(name.lower())
    return next((part for part in parts[:1] + parts[-1:] if part in LEGAL_FORMS), None) if len(parts) > 1 else None


@lru_cache(maxsize=4096)
def core_name(name: str) -> str:
    """The name without its legal form, title or kind: "Astoria" of "Hotel Astoria", "Ann Lee" of "Dr. Ann Lee"."""
    if quoted := _QUOTED.fullmatch(name):
        return quoted[1]
    parts = list(_PART.finditer(name))
    while len(parts) > 1 and parts[0][0].lower() in _OPTIONAL:
        del parts[0]
    while len(parts) > 1 and parts[-1][0].lower() in _OPTIONAL:
        del parts[-1]
    core = name[parts[0].start() : parts[-1].end()] if parts else name
    return core if core[:1].isupper() else name


def reorderings(name: str) -> list[str]:
    """A person's name with the surname at the other end, and without the patronymic."""
    parts = _PART.findall(name)
    if not 2 <= len(parts) <= 3 or not all(part[0].isupper() and _PERSONAL.fullmatch(part) for part in parts):
        return []
    short = [part for part in parts if not _PATRONYMIC.fullmatch(part)]
    if len(short) != 2:
        return []
    orders = (short, short[::-1], [*parts[1:], parts[0]], [parts[-1], *parts[:-1]])
    return [" ".join(order) for order in orders if order != parts or "," in name]


@lru_cache(maxsize=32768)
def other_names(name: str) -> tuple[str, ...]:
    """The shorter and reordered spellings that still name it."""
    name = normalise(name).strip()
    core = core_name(name)
    is_company = core != name and bool(legal_form(name)) and not _has_patronymic(core)
    names = [core, *(() if is_company else reorderings(core))]
    if len(names) > 1:
        names += _with_initials(_PART.findall(core), titled=_PART.findall(name)[0].lower() in _TITLES)
    if is_company and " " in core and core.istitle():
        names.append(core.rpartition(" ")[0])  # "Blue Heron" for "Blue Heron Logistics Ltd"
    return tuple(other for other in dict.fromkeys(names) if other != name)


def _has_patronymic(name: str) -> bool:
    return any(map(_PATRONYMIC.fullmatch, name.split()))


def _with_initials(parts: list[str], titled: bool) -> list[str]:
    """Short forms, as "I. Peters", "Peters I." and "Dr. Peters". Of two words, either may be the surname."""
    names = []
    for surname, given in ((parts[-1], parts[:-1]), (parts[0], parts[1:])):
        if _PATRONYMIC.fullmatch(surname) or _PATRONYMIC.fullmatch(given[0]):
            continue
        initials = " ".join(f"{part[0]}." for part in given)
        names += [f"{initials} {surname}", f"{surname} {initials}"]
    names.append(f"{parts[-1]}, {parts[0]}")
    return names + [f"{title.title()} {parts[-1]}" for title in sorted(_TITLES) if titled or title.isascii()]
