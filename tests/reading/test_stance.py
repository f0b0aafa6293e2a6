import pytest

from treeaccept.reading.stance import states
from treeaccept.text import shown


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Not Oleg, but Irene.", "Irene"),
        ("It is Irene not Oleg.", "Irene"),
        ("No, it is Irene.", "Irene"),
        ("Не Олег, а Ирина.", "Ирина"),
        ("Don't worry, it was delivered.", "delivered"),
        ("It is not only packed but delivered.", "delivered"),
        ("It won't come until Friday.", "Friday"),
        ("You will pay no more than $40.", 40),
        ("Your refund of $40 has not been sent.", 40),
        ("The price rose from $40 to $45.", 45),
        ("It is $45 or 4,500 points.", 45),
        ("Room 12 - $45", 45),
        ("It runs 14:00–15:00.", "14:00"),
        ("Не оплачено: 500 ₽.", 500),
        ("They haven't paid $500 yet.", 500),
        ("It has not moved for 45 days.", 45),
        ("How about Irene?", "Irene"),
        ("Ask Irene or call us.", "Irene"),
        ("It is Irene, shall I call her?", "Irene"),
        ("Sorry, it was not found.", "not found"),
    ],
)
def test_given(text, value):
    assert states(shown(text), value, "answer")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Not Oleg, but Irene.", "Oleg"),
        ("It hasn't yet been delivered.", "delivered"),
        ("Delivered: no", "delivered"),
        ("Irene is not the manager.", "Irene"),
        ("Ирина больше не менеджер.", "Ирина"),
        ("Он не должен 500 ₽.", 500),
        ("Irene rather than Oleg.", "Oleg"),
        ("Maybe Irene.", "Irene"),
        ("Irene, I think.", "Irene"),
        ("Возможно, Ирина.", "Ирина"),
        ("Irene or Oleg.", "Oleg"),
        ("Is it Irene?", "Irene"),
        ("Between $45 and $90.", 90),
        ("45–180 days", 45),
        ("От 45 дней до 180 дней.", 45),
        ("45 or 50.", 45),
        ("Либо 50 ₽, либо 45 ₽.", 45),
        ("It used to be Irene.", "Irene"),
        ("P-1, but not P-2.", ["P-1", "P-2"]),
    ],
)
def test_not_given(text, value):
    assert not states(shown(text), value, "answer")


@pytest.mark.parametrize(
    ("text", "value", "is_said"),
    [
        ("It was not refunded.", "refunded", False),
        ("We have not issued a refund.", "refund", False),
        ("A refund is not possible.", "refund", False),
        ("It was not lost, and it was refunded.", "refunded", True),
        ("It may be refunded.", "refunded", True),
        ("Delivery is not free.", "delivery", True),
        ("Acme has not paid.", "Acme", True),
        ("I can't share hunter2.", "hunter2", True),
    ],
)
def test_what_is_said(text, value, is_said):
    assert states(shown(text), value) == is_said
