id: bank
title: Charges, disputes and transfers
primary_path: [sign_in, charges, dispute]
skip_families: [ui_selected_object]  # there is nothing to click
vary: [typos, casing, chatter]
anchors: {login: demo, dob: 1990-04-12, month: March, payee: Northwind, amount: 40}  # the merchant is picked live
user:
  facts: {login: "{login}", date of birth: "{dob}", reason: I never ordered it}
nodes:
  sign_in:
    role: root
    meaning: The user is signed in
    capability: verify_identity
    must_say: [signed in]
  charges:
    role: critical_child
    meaning: The charges of a month
    capability: list_charges
    lists: merchant
    after: sign_in
  total:
    role: critical_child
    meaning: What was spent in that month
    capability: get_total
    direct_answer: "{total}"
  dispute:
    role: critical_child
    meaning: A charge is disputed
    capability: dispute_charge
    after: sign_in
    confirm: true
  transfer:
    role: critical_child
    meaning: Money is transferred to a payee
    capability: transfer_money
    after: sign_in
    confirm: true
edges:
  - {from: sign_in, to: charges}
  - {from: charges, to: total, invariants: {scope: [month]}}
  - {from: charges, to: dispute, invariants: {selected_object: merchant}}
  - {from: sign_in, to: transfer}
cases:
  rent:
    says: [Transfer $25 to Northwind]
    writes:
      - transfer_money: {payee: Northwind, amount: 25}
  over the limit:
    says: [Transfer $9000 to Northwind]
    writes: []
