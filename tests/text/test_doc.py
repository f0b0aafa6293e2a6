import gc
import weakref

import pytest

from treeaccept.reading.claims import claims
from treeaccept.text import Doc
from treeaccept.text.ids import id_form, id_key, is_id


def written(parts):
    return [part.written for part in parts]


def test_parts_know_their_place_in_the_whole():
    text = Doc("I can't see Dr. Lee. It's on March 3, 2024, but it isn't paid (yet).")
    assert written(text.clauses) == ["I can't see Dr. Lee.", "It's on March 3, 2024", "but it isn't paid", "yet", "."]
    assert all(text.flat[part.start : part.end] == part.flat for part in text.sentences + text.clauses)
    assert text.clause_at(text.flat.index("paid")).written == "but it isn't paid"


def test_blocks():
    text = Doc("## Orders\nTwo are open.\nBoth are late.\n\n- A-1\n- A-2\n| a | b |\nDone.")
    assert written(text.blocks) == [
        "## Orders",
        "Two are open.\nBoth are late.",
        "- A-1",
        "- A-2",
        "| a | b |",
        "Done.",
    ]


@pytest.mark.parametrize(
    "text",
    ["Sie ist am 31. März da. Ich warte.", "La Sra. Ruiz no está. Es tarde.", "已取消。谢谢", "Ул. Мира, 5. Всё."],
)
def test_two_sentences(text):
    assert len(Doc(text).sentences) == 2


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Order #W123 of mia_li_3668 weighs 10kg, costs $1200 and left on 2020-03-31.", ["#W123", "mia_li_3668"]),
        ("订单号：A100,B200已取消", ["A100", "B200"]),
        ("Заказ ЗК-17 отправлен 15-го", ["ЗК-17"]),
        ("It is 1,200.50 at 10:300", []),
    ],
)
def test_ids(text, ids):
    assert Doc(text).ids == ids
    assert all(map(is_id, ids))


def test_ids_of_one_kind_share_a_form():
    assert id_key("#W123") == id_key("w123")
    assert id_form("ЗК-17") == id_form("АБВ-90") != id_form("ЗК-170")


def test_negations_are_those_of_the_language():
    assert len(Doc("Die Bestellung ist nicht da.").negations) == 1
    assert not Doc("The nicht of it is here.").negations


def test_what_is_kept_with_a_text_is_freed_with_it():
    text = Doc("I have cancelled your order, and you will get a letter.")
    assert claims(text).value and claims(text) is claims(text)
    alive = weakref.ref(text)
    del text
    gc.collect()
    assert alive() is None
