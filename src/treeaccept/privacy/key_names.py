"""The words and the names of slots, keys and parameters that tell of a secret, or of personal data."""

import re
from functools import lru_cache
from typing import Literal

from treeaccept.languages import every_pack
from treeaccept.text.folding import CAPITAL, SMALL, flatten
from treeaccept.text.pattern import lazy

_WORDS = every_pack("privacy")  # masking does not wait to know a language


def with_words(template: str) -> re.Pattern[str]:
    """A pattern, compiled on first use, in which `<name>` stands for that list."""
    return lazy(_WORDS.filled(template))


def is_ordinary_word(word: str) -> bool:
    """Whether a word tells a state or only links others, as "wrong", "expired" and "your" do.

    It tells what is said about a secret ("the password is wrong") from the secret ("the password is swordfish").
    """
    word = flatten(word)
    is_inflected = word.replace("-", "").isalpha() and _WORDS.pattern(r".{3,}<ordinary_endings>").fullmatch(word)
    return word.isdigit() or bool(is_inflected or _WORDS.pattern("<said_of_a_secret>").fullmatch(word))


Kind = Literal["secret", "phone", "address", "name", "birth", "id", "person", "plain", ""]

_WORD = lazy(rf"2fa|2FA|{CAPITAL}+(?!{SMALL})|[^\W\d_]{SMALL}*|\d+")
_KEY_OF = (
    "api|access|secret|private|account|signing|subscription|auth|encryption|license|licence|master|session|client"
    "|app|ssh|admin|service|openai|anthropic|stripe|aws"
)
_CODE_OF = "security|verification|sms|access|recovery|backup|login|reset|unlock|one time|authentication|auth"
# These say "secret" wherever they stand in a name: `password_for_db`, `api_key_openai`.
_ALWAYS = with_words(
    r"<password>|pass (?:word|wd|phrase|code)"
    r"|(?:api|secret|private) ?key|(?:access|refresh|auth|api) token|client secret"
)
# These say so only as its last word: `github_token`, but not `token_budget`.
_AT_THE_END = with_words(
    rf"(?:(?:pwd|secret|authorization|cookie|credential|(?:{_KEY_OF}) ?key)s?|token|<token>"
    rf"|\b(?:auth|oauth|pw|jwt|bearer|cvv|cvc|ssn|mnemonic|(?:{_CODE_OF}) codes?|(?:security|secret) answer"
    r"|(?:seed|recovery) phrase|(?:<pin>|t?otp|mfa|2fa)(?: ?(?:<code>|number))?)"
    r"|^(?:(?:db|user|admin|smtp|mail|ftp|proxy|wifi) )?pass)$"
)
_PHONE = with_words(r"(?:<phone>|\b(?:tel|mobile|cell|fax|msisdn|whats ?app))(?: ?(?:number|num|no))?s?(?: e)?$")
_ADDRESS = with_words(r"(?:address(?:es)?|\b(?:addr|<address>))(?: ?lines?)?$|^<address_first> ")
_PERSON = with_words(r"\b<person>(?: <details>)?$")
_NAME = with_words(
    r"\b(?:<persons_name>|<name_part>|<person> (?:(?:full|family|legal|display) )?<name>s?|<name> (?:<of> )?<person>)$"
)
_BIRTH = with_words(r"\b<birth>(?: <of> <person>)?$")
_ID = with_words(r"\b<official_number>(?: <of> <person>)?$")
_PERSONAL: dict[Kind, re.Pattern[str]] = {"name": _NAME, "birth": _BIRTH, "id": _ID, "person": _PERSON}
# A last word that tells which one it is, or in what form: `api_key_v2`, `pin_hash`.
_VARIANTS = frozenset(
    "v hash hashed digest value raw plain plaintext text str string b base encrypted encoded header old new current "
    "confirm confirmation again repeat prod production dev test staging live backup primary secondary input entered "
    "home work".split()
)
# A word that makes it a fact about the secret: `password_policy`, `api_key_id`.
_FACTS = frozenset(
    "id name label type kind status state method scheme provider scope scopes policy rule rules length strength count "
    "limit attempts required enabled valid verified expired expires expiry expiration ttl at date changed updated "
    "created url link file path error message prompt reset less".split()
)


def is_sensitive_name(name: str) -> bool:
    return kind_of(name) in ("secret", "phone", "address") or is_personal_name(name)


def is_personal_name(name: str | None) -> bool:
    """Whether it stands for a person, or for a person's name, birth date or official number."""
    return kind_of(name) in _PERSONAL


@lru_cache(maxsize=4096)
def is_listed(key: object, entry: str) -> bool:
    """Whether the whole of a key is in this entry of the packs, such as `name`."""
    return isinstance(key, str) and _WORDS.has(entry, key.lower())


@lru_cache(maxsize=4096)
def kind_of(name: object) -> Kind:
    """What a value under this name is. "plain" is a fact about a secret, such as its `type`; "" says nothing."""
    if not isinstance(name, str):
        return ""
    words = [word.lower() for word in _WORD.findall(name[-80:])]
    while len(words) > 1 and (words[-1].isdigit() or words[-1] in _VARIANTS):
        words.pop()
    phrase = " ".join(words)
    if _AT_THE_END.search(phrase):
        return "secret"
    if _PHONE.search(phrase):
        return "phone"
    for kind, pattern in _PERSONAL.items():
        if pattern.search(phrase):
            return kind
    if words and words[-1] in _FACTS:
        return "plain"
    if named := _ALWAYS.search(phrase):
        rest = phrase[named.end() :].removeprefix("s").split()
        return "plain" if _FACTS.intersection(rest) else "secret"
    return "address" if _ADDRESS.search(phrase) else ""
