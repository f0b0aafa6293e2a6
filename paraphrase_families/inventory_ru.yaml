# The ways in which users ask each question in Russian. {name} is filled from the tree's anchors.
scenario: inventory_ru
wordings:
  stock:
    canonical: Покажи остатки на складе «{warehouse}» на {date}
    colloquial: ["что осталось на складе {warehouse} на {date}", "глянь, что было на складе {warehouse} на {date}"]
  supplier:
    canonical: Кто поставил товар «{item}»?
    colloquial: ["откуда у нас {item}?", "а {item} — это мы у кого брали?"]
    ui_selected_object: "Выбрано «{item}»: поставщик"
  documents:
    canonical: Покажи документы закупки товара «{item}»
    colloquial: "а {item} по каким бумагам пришла?"
    ui_selected_object: "Выбрано «{item}»: документы закупки"
  # A pronoun needs one item in focus, so these fit this edge only.
  supplier->documents:
    pronoun_followup: ["а документы по ней?", "покажи документы по этой позиции"]
  aging:
    canonical: Какой возраст запаса у товара «{item}» на эту дату?
    colloquial: "и давно {item} там лежит, если на ту дату?"
    ui_selected_object: "Выбрано «{item}»: возраст запаса"
  sales:
    canonical: Покажи продажи товара «{item}»
    colloquial: "кому ушла {item}?"
    ui_selected_object: "Выбрано «{item}»: продажи"
