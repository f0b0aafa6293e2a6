# A user looks at the stock on a date, picks an item and drills down.
id: inventory
title: Stock on a date
primary_path: [stock, supplier, documents]

# Real values from the assistant's data. They fill the wordings and the checks.
anchors: {date: 2020-03-31, warehouse: Riverside, item: Oak desk}

nodes:
  stock:
    role: root
    meaning: Stock positions in a warehouse on a date
    intent: stock_on_date
    capability: inventory.snapshot
    answer_shape: item_list
    lists: item
    must_say: ["{item}", "{warehouse}", "{date}"]
    usefulness: Lists items with quantities, not raw movements
  supplier:
    role: critical_child
    meaning: Who supplied the selected item
    intent: supplier_of_item
    capability: inventory.provenance
    answer_shape: supplier
    fields: [supplier]  # the evidence must call this company a supplier too
    direct_answer: "{supplier}"
    usefulness: Names the supplier first, then the purchase
  documents:
    role: critical_child
    meaning: Purchase documents of the item, newest first
    intent: purchase_documents
    capability: inventory.documents
    answer_shape: document_list
    lists: document
    order: {by: date, direction: desc}
    must_say: ["{item}"]
    usefulness: Gives each document's number and date
  aging:
    role: critical_child
    meaning: How long the item had been in stock on the same date
    intent: stock_aging
    capability: inventory.aging
    answer_shape: lot_list
    lists: document
    fields: [age_days]
    order: {by: date, direction: asc}
    direct_answer: "{age_days}"
    must_say: ["{date}"]
    usefulness: Gives the age of the oldest lot, then the lots that are left
  sales:
    role: critical_child
    meaning: Who the item was sold to, newest first
    intent: sale_trace
    capability: inventory.sales
    answer_shape: sale_list
    lists: document
    fields: [buyer]
    order: {by: date, direction: desc}
    direct_answer: "{buyer}"
    usefulness: Names the last buyer first, then the sales

# What must survive each step.
edges:
  - from: stock
    to: supplier
    invariants: {selected_object: item, scope: [date, warehouse], route_family: true}
  # The item stays in focus, even as "it", and its provenance is reused.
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
