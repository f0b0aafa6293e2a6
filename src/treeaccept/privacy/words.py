"""Telling what is said about a secret ("the password is wrong") from the secret ("the password is swordfish")."""

from treeaccept.text.pattern import lazy

_ORDINARY = frozenset(
    """a an the this that these those it its my your his her our their not no yes now still also just only too very so
    quite always never already again all any both either one same different at in on of for from to with without under
    over about between as by like less more up out off here there what which where when how why something anything
    nothing somewhere being been due good bad fine ok okay right wrong correct incorrect valid invalid weak strong short
    long simple easy hard difficult safe unsafe secure insecure new old empty blank set unset reset sent lost gone known
    unknown hidden shown stolen forgotten broken chosen given taken written kept ready private public personal
    confidential secret important necessary unnecessary mandatory temporary unique common similar identical visible
    current fresh stale below above inside part case none null true false success failure error basic bearer oauth
    email sms guest anonymous optional must will can should
    это не нет да ваш мой тот такой уже еще ещё тоже очень слишком должен нужен верен неверен изменен изменён сброшен
    истек истёк устарел отправлен принят обновлен обновлён""".split()
)
_INFLECTED = lazy(r".{3,}(?:ed|ing|ly|[ai]ble|ive|ant|less)|.{2,}(?:ый|ий|ой|ая|ое|ть|тся)")


def is_ordinary_word(word: str) -> bool:
    """Whether a word tells a state or only links others, as "wrong", "expired" and "your" do."""
    word = word.lower()
    return word in _ORDINARY or word.isdigit() or (word.replace("-", "").isalpha() and bool(_INFLECTED.fullmatch(word)))
