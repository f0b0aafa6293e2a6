import pytest

from treeaccept.reading.lead import lead_of
from treeaccept.text import shown


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("", ""),
        ("Acme did. It was late.", "Acme did."),
        ("acme did . it was late .", "acme did ."),
        ("Yes. Acme did. More.", "Yes.\nAcme did."),
        ("Sure! Hi Anna! Great question. Acme did. More.", "Sure!\nHi Anna!\nGreat question.\nAcme did."),
        ("Hello,\n\nAcme did\nMore", "Hello,\nAcme did"),
        ("Sure, Acme did. More.", "Sure, Acme did."),
        ("Great Lakes Ltd did. More.", "Great Lakes Ltd did."),
        ("Добрый день! Конечно. Это ООО «Ромашка». Ещё.", "Добрый день!\nКонечно.\nЭто ООО «Ромашка»."),
        ("# Supplier\r\n\r\nDetails\r\n---\r\nAcme did.\r\nMore.", "Supplier\nDetails\nAcme did."),
        (
            "Dr. J. R. Smith paid $1.50 to Acme Inc. on Mar. 3. More.",
            "Dr. J. R. Smith paid $1.50 to Acme Inc. on Mar. 3.",
        ),
        (
            "На 31.03.2020 г. в г. Москве 5 шт. у А.С. Иванова. Ещё.",
            "На 31.03.2020 г. в г. Москве 5 шт. у А.С. Иванова.",
        ),
        ("It is invoice No. 5. More.", "It is invoice No. 5."),
        ("The answer is no. More.", "The answer is no."),
        ("It is **Acme.** More.", "It is Acme."),
        ("It came from\nthe Acme works. More.", "It came from\nthe Acme works."),
        ("The supplier is:\n\nAcme. More.", "The supplier is:\nAcme."),
        ("**Supplier:**\n- Acme\n\nMore.", "Supplier:\nAcme"),
        ("Suppliers:\n- Acme\n- Birch", "Suppliers:"),
        ("**Suppliers:**\r\n\r\n1. Acme\r\n   since May\r\n\r\n2. Birch", "Suppliers:"),
        ("1. Acme did. More.\n2. Birch", "Acme did."),
        ("42. That is all.", "42."),
        ("**Acme**\n\nIt is in Leeds. More.", "Acme\nIt is in Leeds."),
        ("Found:\n| Name |\n|---|\n| Acme |\n\nMore.", "Found:\n| Name |\n| Acme |"),
        ("| Name |\n|---|\n| Acme |\n| Birch |", "| Name |"),
        ("Yes, of course. Acme did. More.", "Yes, of course.\nAcme did."),
        ("Понял вас. Секунду… Это Вектор. Ещё.", "Понял вас.\nСекунду…\nЭто Вектор."),
        (
            "Thanks for waiting, Anna! 😊 Let me check that for you. Acme did. More.",
            "Thanks for waiting, Anna!\nLet me check that for you.\nAcme did.",
        ),
        ("Here is the supplier of the desk. It is Acme. More.", "Here is the supplier of the desk.\nIt is Acme."),
        ("I looked through many records. Acme did.", "I looked through many records."),
        ("<think>Hm. Birch?</think>\nAcme did. More.", "Acme did."),
        ("**Item:** desk\n**Supplier:** Acme\n\nMore.", "Item: desk\nSupplier: Acme"),
        ("- Name: Acme\n- City: York\n- Name: Birch", "Name: Acme\nCity: York"),
        ("| A | B |\n|-|-|\n| Item | desk |\n| Supplier | Acme |", "| A | B |\n| Item | desk |\n| Supplier | Acme |"),
        ("Долг сост. 5 руб. Ещё", "Долг сост. 5 руб. Ещё"),
        ("💰 *Ромашка*\nДолг — 5 ₽\nСчёт — 62", "Ромашка\nДолг — 5 ₽\nСчёт — 62"),
        ("Есть долг. 5 дней назад не было.", "Есть долг."),
        ("Right, the figures are in. Acme did. More.", "Right, the figures are in.\nAcme did."),
        ("Love that one! Acme did. More.", "Love that one!\nAcme did."),
        ("That depends. Acme did.", "That depends."),
        ("Here is some background. Acme did.", "Here is some background."),
        ("Let me explain how suppliers work. Acme did.", "Let me explain how suppliers work."),
        ("No, it was not late. Acme did.", "No, it was not late."),
        ("我在北京。你呢？", "我在北京。"),
    ],
)
def test_lead(answer, expected):
    assert lead_of(shown(answer)).value.written == expected


@pytest.mark.parametrize(
    ("answer", "is_sure"),
    [
        ("Coming right up. Acme did.", False),
        ("Our records are brought up to date every night. Acme did.", True),
        ("Birch sent 5. Acme did.", True),
        ("Abbiamo controllato tutti gli ordini che sono nel sistema. Il fornitore è Acme.", False),
    ],
)
def test_a_first_sentence_that_may_be_an_unknown_courtesy_is_unsure(answer, is_sure):
    assert lead_of(shown(answer)).is_sure == is_sure
