"""The former names of what `ids.py` and `Doc.ids` give."""

from .ids import ID_WORDS, id_spans, is_id
from .ids import id_form as form_of
from .ids import id_key as plain_id

__all__ = ["ID_WORDS", "form_of", "ids_in", "is_id", "plain_id", "written_ids"]


def written_ids(text: str) -> list[str]:
    return [text[start:end] for start, end in id_spans(text)]


def ids_in(text: str) -> list[str]:
    return [plain_id(word) for word in written_ids(text)]
