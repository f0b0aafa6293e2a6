# The reservation flow of the airline agent in tau-bench (Sierra Research). Its users speak freely, so there are
# no wordings: each node is recognised by the tool that ran.
id: reservation
title: Finding and changing a reservation
speech: free
primary_path: [customer, reservation, change]
nodes:
  customer:
    role: root
    meaning: The agent looks the customer up
    capability: get_user_details
  reservation:
    role: critical_child
    meaning: The agent opens a reservation
    capability: get_reservation_details
  change:
    role: critical_child
    meaning: The reservation gets other flights or another cabin
    capability: update_reservation_flights
  cancel:
    role: critical_child
    meaning: The reservation is cancelled
    capability: cancel_reservation
    once_per: reservation_id
  bags:
    role: supporting
    meaning: The reservation gets more bags
    capability: update_reservation_baggages
  passengers:
    role: supporting
    meaning: A passenger of the reservation changes
    capability: update_reservation_passengers
  book:
    role: critical_child
    meaning: The customer books a new flight
    capability: book_reservation
  certificate:
    role: supporting
    meaning: The customer is sent a travel certificate
    capability: send_certificate
  handover:
    role: supporting
    meaning: A person takes over
    capability: transfer_to_human_agents
edges:
  - {from: customer, to: reservation, invariants: {scope_if_set: reservation_id}}
  - {from: customer, to: book, invariants: {scope: user_id}}
  - {from: customer, to: certificate}
  - {from: customer, to: handover}
  - {from: reservation, to: handover}
  - {from: reservation, to: change, invariants: {focus_object: reservation_id}}
  - {from: reservation, to: cancel, invariants: {focus_object: reservation_id}}
  - {from: reservation, to: bags, invariants: {focus_object: reservation_id}}
  - {from: reservation, to: passengers, invariants: {focus_object: reservation_id}}
