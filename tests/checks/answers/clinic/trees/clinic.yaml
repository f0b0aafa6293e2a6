id: clinic
primary_path: [patients, visits]
nodes:
  patients: {role: root, meaning: The patients of a branch, capability: list_patients, lists: patient}
  visits:
    role: critical_child
    meaning: The patient's visits, oldest first
    capability: list_visits
    lists: date
    order: {by: date, direction: asc}
  tests:
    role: critical_child
    meaning: The tests that were ordered, dearest first
    capability: list_tests
    lists: test
    order: {by: price, direction: desc}
  doctor: {role: critical_child, meaning: Who treats the patient, capability: get_team, fields: [doctor], direct_answer: "{doctor}"}
  price: {role: critical_child, meaning: What the treatment costs, capability: get_price, fields: [price], direct_answer: "{price}"}
  dose: {role: critical_child, meaning: The daily dose, capability: get_dose, fields: [dose_mg], direct_answer: "{dose_mg}"}
  next: {role: critical_child, meaning: The next appointment, capability: get_next, direct_answer: "{date}", must_say: ["{time}"]}
  result:
    role: critical_child
    meaning: Whether the blood test is ready
    capability: get_result
    fields: [status]
    direct_answer: "{status}"
  spent: {role: critical_child, meaning: What was paid in a period, capability: get_spent, direct_answer: "{total}", must_say: ["{period}"]}
edges:
  - {from: patients, to: visits, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: tests, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: doctor, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: price, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: dose, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: next, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: result, invariants: {selected_object: patient, scope: [branch]}}
  - {from: patients, to: spent, invariants: {selected_object: patient, scope: [branch]}}
