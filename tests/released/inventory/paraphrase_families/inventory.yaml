# The ways in which users ask each question. {name} is filled from the tree's anchors.
scenario: inventory
wordings:
  stock:
    canonical: What was in stock at {warehouse} on {date}?
    colloquial: ["whats left at {warehouse} as of {date}", "anything in {warehouse} on {date}?"]
  supplier:
    canonical: Who supplied {item}?
    colloquial: ["where'd we get the {item} from", "where did the {item} come from?"]
    ui_selected_object: 'Selected "{item}": supplier'
  documents:
    canonical: Show the purchase documents of {item}
    colloquial: got any paperwork on the {item}?
    ui_selected_object: 'Selected "{item}": purchase documents'
  # A pronoun needs one item in focus, so these fit this edge only.
  supplier->documents:
    pronoun_followup: ["and its documents?", "show the invoices for this item"]
  aging:
    canonical: How long had {item} been in stock on this date?
    colloquial: was the {item} sitting there for ages by that date?
    ui_selected_object: 'Selected "{item}": aging'
  sales:
    canonical: Show the sales of {item}
    colloquial: who took the {item} off our hands
    ui_selected_object: 'Selected "{item}": sale trace'
