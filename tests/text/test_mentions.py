import json
from collections import defaultdict
from pathlib import Path

import pytest

from treeaccept.text import mentions

LABELLED = Path(__file__).parents[3] / "shared/data/mentions/dev.jsonl"

FOUND = {
    "Поставщик": ["наш поставщик", "у поставщиков"],
    "ООО «Ромашка»": ["купили у ООО Ромашки", 'ООО"Ромашка"', "у ООО **«Ромашки»**"],
    "Лев Толстой": ["книги Льва Толстого"],
    "Вкусвилл": ["во Вкусвилле"],
    "Oak desk": ["two oak desks", "**Oak** desk", "_Oak desk_", "the oak desk's legs", "| Oak desk |", "[Oak](x) desk"],
    "supply": ["supplies", "supplied"],
    "shelf": ["two shelves"],
    "O'Brien": ["ask O’Brien", "OBrien"],
    "Acme Inc": ["Acme, Inc. did"],
    "Acme": ["Acme™ desks", "Acme's"],
    "St Louis": ["in St. Louis"],
    "北京": ["我在北京工作"],
    "SKU-42": ["SKU\u200b-42", "sku‑42.", "SKU 42", "SKU\\-42"],
    "Cable 7": ["cable-7"],
    "C++": ["in c++."],
    "✅": ["done✅"],
    "007": ["agent 007.", "№007"],
    "1.2.3": ["v1.2.3", "version 1.2.3."],
    "42": ["(42).", "42.00", "forty-two", "сорок два", "№42", "42kg", "42шт", "40-42", "**42**", "有42个", "qty:42"],
    "5": ["five desks", "пяти столов", "- 5 desks", "a 5-star hotel", "$5", "5%", "4, 5, 6", "5 may be so"],
    "31": ["В марте 31 стол"],
    "-5": ["it is −5", "minus 5", "-$5"],
    "1234.5": ["1 234,50 ₽", "$1,234.50", "1.234,50 €", "1\u202f234,5", "USD1234.50"],
    "1500000": ["1.5 million", "1,5 млн руб.", "1,500,000"],
    "19.90": ["19,90", "$19.9"],
    "$5": ["5 dollars", "USD 5.00"],
    "5%": ["5 percent"],
    "2020": ["in March 2020"],
    "2020-03-31": [
        "on 31.03.2020.", "March 31st", "Mar. 31, 2020", "the 31st of March", "31 марта 2020 г.", "3/31/2020",
        "на 31.03", "2020-03-31T10:00:00Z", "01.03.2020-31.03.2020", "2020年3月31日", "March 31 at 6 pm",
        "In March 2020-03-31 was last",
        "March 29–31, 2020", "29-31 марта", "с 29 по 31 марта",
    ],
    "2020-03-29": ["March 29–31, 2020", "29-31 марта", "с 29 по 31 марта"],
    "March 31": ["2020-03-31"],
    "18:30": ["6:30 pm", "6.30 P.M.", "в 6:30 вечера", "2020-03-31 18:30:00", "17:00-18:30", "6:30-7:30 pm"],
    "11:00": ["11-1 pm"],
    "12:00": ["at noon", "12pm"],
    "6:30": ["at 6:30 pm", "at 06:30"],
    "42 units on 2020-03-31": ["We had **42.00** units on March 31, 2020.", "forty-two units on 31.03.2020"],
    "total 1234.5": ["Total: $1,234.50"],
    "room 5": ["room five", "room #5"],
    "1234567.89": ["1.23M", "1,2 млн", "1 234 568 руб.", "1 234 567 руб. 89 коп.", "1 млн 235 тыс."],
    "2500000": ["about $2.5m"],
    "567.89": ["567 руб. 89 коп.", "567 dollars and 89 cents", "about $570"],
    "59.970000000000006": ["Total: 59.97"],
    "0.15": ["15%"],
    "2340": ["two thousand three hundred and forty", "две тысячи триста сорок рублей", "٢٣٤٠"],
    "5 kg": ["5 kilograms", "5кг"],
    "Q1 2020": [
        "in the first quarter of 2020", "в первом квартале", "за 1 кв. 2020 г.", "I квартал 2020", "2020-Q1",
        "1 January to 31 March", "с 01.01.2020 по 31.03.2020", "January–March 2020", "с января по март",
    ],
    "31.03.2020": ["на конец марта", "at the end of March 2020", "at the end of Q1"],
    "October 2024": ["in October", "с 1 по 31 октября", "on 5 October 2024"],
    "14:30": ["в 14.30"],
    "АО «Ромашка»": ["«Ромашка» должна", "у Ромашки"],
    "Blue Heron Logistics Ltd": ["Blue Heron Logistics did", "Blue Heron did"],
    "Ирина Петрова": ["Петрова Ирина", "за И. Петровой"],
    "Петрова Ирина Сергеевна": ["Ирина Петрова", "Ириной Сергеевной Петровой", "Петрова И.С."],
    "Dr. Ann Lee": ["Ann Lee", "Doctor Lee", "Lee, Ann"],
    "Diyarbakır": ["DİYARBAKIR", "Diyarbakir"],
    "2*3": ["2*3 or 4*5"],
    "R&D": ["R&amp;D"],
    "refund": ["it was refunded"],
}  # fmt: skip
NOT_FOUND = {
    "Ромашка": ["в Ромашково"],
    "Иван": ["Иванов"],
    "universe": ["university"],
    "can": ["can't", "scan"],
    "Oak desk": ["It is oak. Desk lamps too", "| Oak | desk |", "- oak\n- desk", "cloak desk", "oak, desk"],
    "C": ["C++"],
    "✅ done": ["❌ done"],
    "5": [
        "25", "5.5", "0,5", "it is -5", "got 5 000", "Cable-5", "at 5:30", "at 5 pm", "on March 5", "on 5 March",
        "2020-03-05", "5.03.2020", "на 5 марта", "5 million", "twenty-five", "five hundred", "A5", "5G", "1.5.2",
        "4. Desk\n5. Chair", "555-5-1234", "by .5", "on March **5**", "Mar. 5", "-$5",
    ],
    "1": ["which one?", "twenty one"],
    "500": ["of 1 500", "1,500"],
    "123456": ["123459"],
    "Cable-7": ["Cable-70", "Cable-7.5", "Cable-7A", "Cable-7-1", "Cable-7-B"],
    "007": ["7", "1007", "A-007"],
    "1.10": ["1.1"],
    "1.1": ["version 1.10", "1.1.2"],
    "$5": ["€5", "5 desks"],
    "5%": ["5 desks", "$5"],
    "2020-03-31": ["March 31, 2021", "31.03.2019", "March 3", "31 мая", "$31.03", "March 2020", "2020-03-311"],
    "March 31, 2020": ["March 31, 2021"],
    "06:30": ["6:30 pm", "at 06:30 pm", "16:30", "6:30-7:30 pm"],
    "14:00": ["2 дня"],
    "2020-03-31 10:00": ["March 31 at 11:00"],
    "42 units on 2020-03-31": ["142 units on 2020-03-31", "42 units on 2020-03-30"],
    "1234567.89": ["$1.3M", "1 million", "1,234,567", "1 234 567,89 тыс.", "1.23m wide"],
    "45": ["about 50"],
    "5 kg": ["5 lb"],
    "Q1 2020": ["Q2 2020", "Q1 2021", "за II квартал 2020", "1 January to 30 June", "the first half of 2020"],
    "31.03.2020": ["на конец апреля", "на начало марта", "the end of March 2021"],
    "October 2024": ["in October 2023", "in September"],
    "АО «Ромашка»": ["ООО «Ромашка»", "Это ромашка"],
    "Blue Heron Logistics Ltd": ["Blue Heron Foods", "Blue Heron Logistics Inc"],
    "Ирина Петрова": ["Ольга Петрова", "Ирина"],
    "Checking": ["I will check"],
    "Bill": ["You were billed"],
    "delivered": ["we will deliver it"],
    "23": ["2*3 or 4*5"],
    "Norpost": ["<think>Norpost</think>Fastway", "Fastway <!-- Norpost -->", "Norpost?</think>Fastway", "~~Norpost~~"],
    "": ["anything"],
    " ": ["a b"],
}  # fmt: skip


def pairs(cases):
    return [(value, text) for value, texts in cases.items() for text in texts]


@pytest.mark.parametrize(("value", "text"), pairs(FOUND))
def test_found(value, text):
    assert mentions(text, value)


@pytest.mark.parametrize(("value", "text"), pairs(NOT_FOUND))
def test_not_found(value, text):
    assert not mentions(text, value)


@pytest.mark.parametrize("value", ["Oak desk", "SKU-42", "Oak desk M12", "A1", "can", "C"])
def test_a_copy_of_the_value_is_judged_like_any_other_spelling(value):
    """A double space changes no term, but makes the value differ from its copy in the text."""
    for after in [
        "",
        ".",
        "s",
        "'s",
        "'t",
        "++",
        "-1",
        "-B",
        ".5",
        ",5",
        ", 5",
        " 5",
        " March",
        " pm",
        "_2",
        "/3",
        "%",
    ]:
        for before in ["", "the ", "x", "5", "-", "("]:
            text = before + value + after
            assert mentions(text, value) == mentions(text, f"  {value}"), text


@pytest.mark.parametrize(
    ("value", "text"), [("Q4 2020", "It rose in IVQ 2020"), ("Total EUR1200", "Total EUR 1,200"), ("Mar05", "on Mar 5")]
)
def test_words_and_figures_that_are_written_as_one(value, text):
    assert mentions(text, value)


def test_json_values():
    text = "Oak desk, 2 left at $1,234.50: true"
    for value in (2, 2.0, 1234.5, True, {"id": 9, "name": "oak desk"}, {"id": 2}, ["Oak desk", 2]):
        assert mentions(text, value), value
    for value in (None, 1, False, {"name": "chair"}, ["Oak desk", 3], [], {}):
        assert not mentions(text, value), value


@pytest.mark.skipif(not LABELLED.exists(), reason="the labelled sentences are not here")
def test_labelled_sentences():
    hits = defaultdict(list)
    for case in map(json.loads, LABELLED.read_text(encoding="utf-8").splitlines()):
        hits[case["kind"] if case["mentioned"] else "false"].append(mentions(case["text"], case["value"]))
    share = {kind: sum(found) / len(found) for kind, found in hits.items()}
    assert min(share[kind] for kind in ("date", "time", "amount", "name")) >= 0.99
    assert share["russian"] >= 0.97
    assert share["false"] <= 0.005


@pytest.mark.parametrize(
    ("said", "time", "other_half"),
    [
        ("quarter to 12 in the morning", "11:45", "23:45"),
        ("quarter to twelve in the morning", "11:45", "23:45"),
        ("quarter to 12 in the afternoon", "11:45", "23:45"),
        ("quarter to 12 in the evening", "23:45", "11:45"),
        ("quarter to 12 at night", "23:45", "11:45"),
        ("quarter to 12 pm", "11:45", "23:45"),
        ("quarter to 1 in the afternoon", "12:45", "00:45"),
        ("quarter to 7 at night", "18:45", "06:45"),
    ],
)
def test_minutes_before_an_hour_are_in_the_part_of_the_day_that_is_named(said, time, other_half):
    assert mentions(f"Come at {said}.", time)
    assert not mentions(f"Come at {said}.", other_half)
