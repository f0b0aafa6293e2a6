# A scenario tree: the question that users start with, and the follow-ups under it.
id: orders
title: A customer's orders
primary_path: [orders, status]  # the path that users take first; it starts at the root

# Real values from your data. They fill the {placeholders} here and in the wordings.
anchors: {month: March, order: A-1001}

nodes:
  orders:
    role: root
    meaning: The customer's orders in a month
    intent: list_orders
    must_say: ["{order}"]  # a critical node needs this or direct_answer, to show that the answer is useful
  status:
    role: critical_child  # if it breaks, the scenario is not accepted
    meaning: Where the chosen order is now
    intent: order_status
    fields: [status]  # the answer shows a status, and the evidence agrees
    direct_answer: "{status}"  # in the first sentence

# What must survive each follow-up.
edges:
  - from: orders
    to: status
    invariants:
      selected_object: order  # the order that the user picked from the list
      scope: [month]  # the month of the question before
