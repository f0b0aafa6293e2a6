id: bookshop
speech: free
pass_rate: 0.8
min_samples: 3
primary_path: [find_customer, get_order, cancel_order]

nodes:
  find_customer:
    role: root
    meaning: Find customer
    capability: find_customer
  get_order:
    role: supporting
    meaning: Get order
    capability: get_order
    after: find_customer
  cancel_order:
    role: critical_child
    meaning: Cancel order
    capability: cancel_order
    after: find_customer
    confirm: true
    once_per: order_id
    when: {customer_id: '{find_customer.customer_id}', status: pending}
  change_address:
    role: critical_child
    meaning: Change address
    capability: change_address
    after: find_customer
    confirm: true
    when: {customer_id: '{find_customer.customer_id}', status: pending}

edges:
  - {from: find_customer, to: get_order}
  - {from: get_order, to: cancel_order, invariants: {focus_object: order_id}}
  - {from: get_order, to: change_address, invariants: {focus_object: order_id}}
