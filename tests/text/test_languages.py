"""Values in each language that has a pack, and in some that have none."""

import subprocess
import sys
from decimal import Decimal

import pytest

from treeaccept.text import Doc, mentions, same
from treeaccept.text.units import convert

FOUND = {
    "2020-03-31": [
        "Llega el 31 de marzo de 2020.", "Die Lieferung ist am 31. März.", "Elle arrive le 31 mars 2020.",
        "O pedido foi enviado em 31 de março.", "Il suo ordine è arrivato il 31 marzo 2020.", "3月31日に届きます",
        "It is due on 31 марта 2020 г.", "Su pedido llega el 2020-03-31.", "Es ist Ende März fällig.", "2020, March 31",
        "Es del 29 al 31 de marzo.",
    ],
    "2020-09-15": ["on 9/15", "9/15", "from 9/10-9/15"],
    "2009-02": ["in 2009, February", "Fue en febrero de 2009 y no antes.", "2009年2月"],
    "31 de marzo de 2020": ["It is due on March 31, 2020."],
    "March 31, 2020": ["Llega el 31 de marzo de 2020."],
    "11:30": ["half past 11", "half past eleven", "Es a las 11 y media.", "Es ist um halb 12.", "Il est à 11h30."],
    "16:45": ["quarter to 5", "a quarter to 5 in the evening", "Es a las cinco menos cuarto de la tarde."],
    "15:30": ["15時30分に届きます"],
    "14:30": ["14h30", "Le train est à 14 h 30.", "Der Zug ist um 14.30 Uhr da.", "O voo é às 14h30."],
    "18:00": ["jazz trio blue coast credit union city amphitheater march 2nd 6 pm"],
    "14:00": ["Le train est à 14h.", "Es ist um 14 Uhr.", "at two pm", "Es a las 2 de la tarde."],
    "4180000000000": ["$4.18 trillion", "Son 4,18 billones de dólares en el año."],
    "1234.5": ["Das sind 1.234,50 €.", "O total é R$ 1.234,50.", "Es sind CHF 1'234.50.", "El total es $1,234.50."],
    "1234": ["El total es de 1.234 euros."],
    "2500000": ["Das sind 2,5 Mio. Euro.", "Il y a 2,5 millions d'euros."],
    "1200": ["送料は1200円です", "运费是1,200元", "Koszt to jest 1200 zł."],
    "12000": ["送料は1万2000円です"],
    "11": ["Hay once pedidos en su cuenta.", "Es sind elf.", "Il y en a onze.", "São onze no total."],
    "31": ["Son treinta y uno en el mes.", "Es sind einunddreißig."],
    "5 days": ["Llega en 5 días a su casa.", "Es ist in 5 Tagen da."],
    "50 dólares": ["El total es de 50 dólares."],
    "50 CNY": ["¥50", "50 yuan", "50元"],
    "50 CAD": ["$50", "C$50", "50 Canadian dollars", "Son 50 dólares canadienses en el mes."],
    "Q1 2020": ["Fue en el primer trimestre de 2020.", "Es war im 1. Quartal 2020."],
    "cancelado": ["Su reserva está cancelada."],
    "A-100": ["订单A-100已取消"],
}  # fmt: skip
NOT_FOUND = {
    "11": ["Try it once more.", "half past 11", "Il est à 11h30."],
    "1": ["Hay un problema con su pedido.", "Il y a un problème."],
    "31": ["Llega el 31 de marzo de 2020.", "Die Lieferung ist am 31. März."],
    "04:45": ["Sales rose this quarter to 5", "up a quarter to 5 million"],
    "14:00": ["Il est livré en 14h.", "Llega en 14 horas a su casa."],
    "5000000000000": ["a $5 t-shirt"],
    "17:30": ["at 5:30"],
    "50 CNY": ["50 JPY", "50 yen", "50円"],
    "50 USD": ["50 CAD", "R$ 50", "Son 50 dólares canadienses en el mes."],
    "Mario": ["El pedido es de Maria."],
}


def pairs(cases):
    return [(value, text) for value, texts in cases.items() for text in texts]


@pytest.mark.parametrize(("value", "text"), pairs(FOUND))
def test_found(value, text):
    assert mentions(text, value)


@pytest.mark.parametrize(("value", "text"), pairs(NOT_FOUND))
def test_not_found(value, text):
    assert not mentions(text, value)


@pytest.mark.parametrize("date", ["31 de marzo de 2020", "31. März", "31 mars", "31 de março de 2020", "3/31"])
def test_a_date_that_stands_alone_is_read_in_its_language(date):
    assert same(date, "2020-03-31") and not same(date, "2020-03-30")


@pytest.mark.parametrize("day", ["jueves", "el próximo jueves", "Donnerstag", "jeudi", "quinta-feira"])
def test_a_weekday_that_stands_alone_is_read_in_its_language(day):
    assert same(day, "2026-06-11") and not same(day, "2026-06-12")


@pytest.mark.parametrize("day", ["mañana", "übermorgen", "demain", "hoje"])
def test_a_relative_day_may_be_any_date(day):
    assert same(day, "2026-06-11") and not same(day, "18:30")


def test_a_shared_sign_fits_several_currencies():
    assert same("¥50", "50 CNY") and same("¥50", "50 JPY") and not same("50 CNY", "50 JPY")


def test_a_score_stays_two_numbers():
    assert [found.value for _, found in Doc("You scored 9/15 today").quantities()] == [9, 15]


def test_an_amount_knows_its_units():
    found = [one for _, one in Doc("It is 10 USD a month for 5 business days, or $7").quantities()]
    units = [(one.unit, one.currency, one.measure, one.per) for one in found]
    assert units == [("$", "USD", "", "month"), ("", "", "day", ""), ("$", "", "", "")]


def test_measures_convert_within_their_kind():
    assert convert(Decimal(150), "minute", "hour") == Decimal("2.5")
    assert convert(Decimal(150), "minute", "kg") is None


def test_english_imports_no_library_of_other_languages():
    program = (
        "import sys; from treeaccept.text import mentions, same;"
        "assert mentions('It is two of the 5 markets, due 5 May', 2) and not same('12 Main St 2020', '5 May');"
        "assert not {'babel', 'text_to_num'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
