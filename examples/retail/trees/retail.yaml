# The policy of the retail agent in tau2-bench (Sierra Research): identify the user first, act only on their own
# orders, only in the right status, only after a yes, and change an order's items only once.
id: retail
title: Cancelling, changing, returning and exchanging an order
speech: free
primary_path: [sign_in, order, exchange]
nodes:
  sign_in: {role: root, meaning: The user is identified, capability: [find_user_id_by_email, find_user_id_by_name_zip]}
  profile: {role: supporting, meaning: The profile is opened, capability: get_user_details, after: sign_in}
  order: {role: supporting, meaning: An order is opened, capability: get_order_details, after: sign_in}
  address: &pending
    role: critical_child
    meaning: A pending order goes to another address
    capability: modify_pending_order_address
    after: sign_in
    confirm: true
    when: {status: pending, user_id: "{sign_in.user_id}"}
  cancel: {<<: *pending, meaning: Cancelled, capability: cancel_pending_order, once_per: order_id,
           direct_answer: "{status}"}
  items: {<<: *pending, meaning: It gets other items, capability: modify_pending_order_items, once_per: order_id}
  payment: {<<: *pending, role: supporting, meaning: It is paid another way, capability: modify_pending_order_payment}
  return: &delivered
    <<: *pending
    meaning: Items of a delivered order are returned
    capability: return_delivered_order_items
    once_per: order_id
    when: {status: delivered, user_id: "{sign_in.user_id}"}
  exchange: {<<: *delivered, meaning: Delivered items are exchanged, capability: exchange_delivered_order_items}
  move: {role: supporting, meaning: The user moves house, capability: modify_user_address, after: sign_in, confirm: true}
  handover: {role: supporting, meaning: A person takes over, capability: transfer_to_human_agents}
edges:
  - {from: sign_in, to: profile}
  - {from: sign_in, to: order}
  - {from: sign_in, to: move}
  - {from: sign_in, to: handover}
  - {from: order, to: cancel, invariants: &same_order {focus_object: order_id}}
  - {from: order, to: items, invariants: *same_order}
  - {from: order, to: address, invariants: *same_order}
  - {from: order, to: payment, invariants: *same_order}
  - {from: order, to: return, invariants: *same_order}
  - {from: order, to: exchange, invariants: *same_order}
