# The ways in which users put each question. One polished wording proves little, so each family must pass.
scenario: orders
wordings:
  orders:
    canonical: Show my orders from {month}
    colloquial: what did I buy in {month}?
  status:
    canonical: What is the status of order {order}?
    colloquial: where's {order} got to
    ui_selected_object: 'Selected "{order}": status'  # what your UI sends on a click
    pronoun_followup: and where is it now?
