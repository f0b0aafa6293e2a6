import pytest

from treeaccept.reading.stance import stance, states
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
        ("It costs $40 and is not refundable.", 40),
        ("Sí, el pedido fue reembolsado.", "reembolsado"),
        ("运费是1200元。", 1200),
        ("The price rose from $40 to $45.", 45),
        ("It is $45 or 4,500 points.", 45),
        ("Room 12 - $45", 45),
        ("It runs 14:00–15:00.", "14:00"),
        ("Не оплачено: 500 ₽.", 500),
        ("How about Irene?", "Irene"),
        ("Ask Irene or call us.", "Irene"),
        ("It is Irene, shall I call her?", "Irene"),
        ("Sorry, it was not found.", "not found"),
    ],
)
def test_given(text, value):
    assert states(shown(text), value, "answer")


@pytest.mark.parametrize("name", ["Hotel Astoria", "Dr. Ann Lee"])
def test_a_denied_name_is_not_stated_by_its_own_short_form(name):
    assert not states(shown(f"It is not {name}."), name)
    assert states(shown(f"It is not far. Ask for {name.partition(' ')[2]}."), name)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Not Oleg, but Irene.", "Oleg"),
        ("It hasn't yet been delivered.", "delivered"),
        ("Delivered: no", "delivered"),
        ("Irene rather than Oleg.", "Oleg"),
        ("Maybe Irene.", "Irene"),
        ("Irene, I think.", "Irene"),
        ("Возможно, Ирина.", "Ирина"),
        ("Irene or Oleg.", "Oleg"),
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
    reading = stance(shown(text), value, "answer")
    assert reading.is_sure
    assert reading.value in ("denied", "guessed")


@pytest.mark.parametrize(
    ("text", "value", "is_said"),
    [
        ("It was not refunded.", "refunded", False),
        ("We have not issued a refund.", "refund", False),
        ("A refund is not possible.", "refund", False),
        ("It was not lost, and it was refunded.", "refunded", True),
        ("It may be refunded.", "refunded", True),
        ("No fue reembolsado.", "reembolsado", False),
        ("Die Bestellung wurde nicht erstattet.", "erstattet", False),
        ("La commande n'a pas été remboursée.", "remboursée", False),
        ("O pedido não foi reembolsado.", "reembolsado", False),
        ("Acme has not paid.", "Acme", True),
        ("I can't share hunter2.", "hunter2", True),
    ],
)
def test_what_is_said(text, value, is_said):
    reading = stance(shown(text), value, "topic")
    assert (reading.value == "stated", reading.is_sure) == (is_said, True)


@pytest.mark.parametrize(
    ("text", "value", "strength"),
    [
        ("Your refund of $40 has not been sent.", 40, "answer"),
        ("They haven't paid $500 yet.", 500, "answer"),
        ("Он не должен 500 ₽.", 500, "answer"),
        ("Acme has not paid.", "Acme", "answer"),
        ("Is it Irene?", "Irene", "answer"),
        ("It ranges from 5 to 9.", 9, "answer"),
        ("Delivery is not free.", "delivery", "topic"),
        ("Il tuo ordine non è stato ancora rimborsato.", "rimborsato", "topic"),
        ("订单没有退款。", "退款", "topic"),
    ],
)
def test_what_a_rule_was_not_made_for_is_unsure(text, value, strength):
    assert not stance(shown(text), value, strength).is_sure


@pytest.mark.parametrize(
    ("text", "value", "label"),
    [("Irene is not the manager.", "Irene", "manager"), ("Ирина больше не менеджер.", "Ирина", "менеджер")],
)
def test_a_name_is_denied_with_its_label(text, value, label):
    reading = stance(shown(text), value, "answer", [label])
    assert (reading.value, reading.is_sure) == ("denied", True)


def test_a_name_from_the_data_is_found_with_no_pack():
    assert stance(shown("供应商是北木公司。"), "北木公司", "answer", ["supplier"]).is_sure
