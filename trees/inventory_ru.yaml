# The same tree as inventory.yaml, for users who speak Russian.
id: inventory_ru
title: Остатки на дату
primary_path: [stock, supplier, documents]

# Anchors are in the nominative. An answer may inflect them: «дубовой парты» mentions the item.
anchors: {date: 31.03.2020, warehouse: Приречный, item: Дубовая парта}

nodes:
  stock:
    role: root
    meaning: Остатки на складе на дату
    intent: stock_on_date
    capability: inventory.snapshot
    answer_shape: item_list
    lists: item
    must_say: ["{item}", "{warehouse}", "{date}"]
    usefulness: Перечисляет позиции с количеством, а не движения
  supplier:
    role: critical_child
    meaning: Кто поставил выбранную позицию
    intent: supplier_of_item
    capability: inventory.provenance
    answer_shape: supplier
    fields: [supplier]  # the evidence must call this company a supplier too
    direct_answer: "{supplier}"
    usefulness: Сначала называет поставщика, потом закупку
  documents:
    role: critical_child
    meaning: Документы закупки по позиции, сначала новые
    intent: purchase_documents
    capability: inventory.documents
    answer_shape: document_list
    lists: document
    order: {by: date, direction: desc}
    must_say: ["{item}"]
    usefulness: Даёт номер и дату каждого документа
  aging:
    role: critical_child
    meaning: Сколько позиция пролежала на складе на ту же дату
    intent: stock_aging
    capability: inventory.aging
    answer_shape: lot_list
    lists: document
    fields: [age_days]
    order: {by: date, direction: asc}
    direct_answer: "{age_days}"
    must_say: ["{date}"]
    usefulness: Даёт возраст самой старой партии, потом остатки по партиям
  sales:
    role: critical_child
    meaning: Кому продавали позицию, сначала новые продажи
    intent: sale_trace
    capability: inventory.sales
    answer_shape: sale_list
    lists: document
    fields: [buyer]
    order: {by: date, direction: desc}
    direct_answer: "{buyer}"
    usefulness: Сначала называет последнего покупателя, потом продажи

# What must survive each step.
edges:
  - from: stock
    to: supplier
    invariants: {selected_object: item, scope: [date, warehouse], route_family: true}
  # The item stays in focus, even as «по ней», and its provenance is reused.
  - from: supplier
    to: documents
    invariants: {focus_object: item, scope: [date, warehouse], bundle: provenance, route_family: true}
  - from: stock
    to: documents
    invariants: {selected_object: item, scope: [date, warehouse], route_family: true}
  - from: stock
    to: aging
    invariants: {selected_object: item, scope: [date, warehouse], route_family: true}
  - from: stock
    to: sales
    invariants: {selected_object: item, scope: [date, warehouse], route_family: true}
