id: freight
primary_path: [carriers, trips]
nodes:
  carriers: {role: root, meaning: The carriers under contract on a date, capability: list_carriers, lists: carrier}
  trips:
    role: critical_child
    meaning: The carrier's trips, heaviest first
    capability: list_trips
    lists: trip
    order: {by: weight_kg, direction: desc}
    must_say: ["{carrier}"]
  routes: {role: critical_child, meaning: The cities that it serves, capability: list_cities, lists: city}
  driver: {role: critical_child, meaning: Who drives, capability: get_crew, fields: [driver], direct_answer: "{driver}"}
  rate: {role: critical_child, meaning: The price of a trip, capability: get_rate, fields: [rate], direct_answer: "{rate}"}
  transit:
    role: critical_child
    meaning: Days in transit
    capability: get_transit
    fields: [days]
    direct_answer: "{days}"
  punctual: {role: critical_child, meaning: The share of trips on time, capability: get_share, direct_answer: "{percent}", must_say: ["{period}"]}
  where:
    role: critical_child
    meaning: The state of the last load
    capability: get_load
    direct_answer: "{status}"
    must_not_say: [compensation, компенсация]
  contract: {role: critical_child, meaning: The contract, capability: get_contract}
edges:
  - {from: carriers, to: trips, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: routes, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: driver, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: rate, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: transit, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: punctual, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: where, invariants: {selected_object: carrier, scope: [date]}}
  - {from: carriers, to: contract, invariants: {selected_object: carrier, scope: [date]}}
