# The reservation flow of the airline agent in tau-bench (Sierra Research). Its users speak freely, so there are
# no wordings: each node is recognised by the tool that ran.
id: reservation
title: Finding and changing a reservation
speech: free
primary_path: [customer, reservation, change]
# The rules take `now` from the system prompt.
tables:
  free_bags:  # for each passenger
    regular: {basic_economy: 0, economy: 1, business: 2}
    silver: {basic_economy: 1, economy: 2, business: 3}
    gold: {basic_economy: 2, economy: 3, business: 3}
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
    require:
      basic economy keeps its flights: >-
        record.cabin != "basic_economy" or
        all([f.flight_number, f.date] in [[old.flight_number, old.date] for old in record.flights] for f in args.flights)
      no certificate pays for a change: not args.payment_id.startswith("certificate")
  cancel:
    role: critical_child
    meaning: The reservation is cancelled
    capability: cancel_reservation
    once_per: reservation_id
    require:
      not flown: all(date(f.date) >= today for f in record.flights)
      # No tool shows that the airline cancelled a flight, which would also allow it.
      refundable: record.cabin == "business" or record.insurance == "yes" or hours(now - time(record.created_at)) <= 24
  bags:
    role: supporting
    meaning: The reservation gets more bags
    capability: update_reservation_baggages
    require:
      bags are only added: args.total_baggages >= record.total_baggages
      # After an upgrade the tool still returns the old cabin, so this may then flag a bag that is free.
      extra bags are paid for: >-
        args.nonfree_baggages >= args.total_baggages - free_bags[customer.membership][record.cabin] * len(record.passengers)
  passengers:
    role: supporting
    meaning: A passenger of the reservation changes
    capability: update_reservation_passengers
    require:
      as many passengers as before: len(args.passengers) == len(record.passengers)
  book:
    role: critical_child
    meaning: The customer books a new flight
    capability: book_reservation
    require:
      five passengers at most: len(args.passengers) <= 5
      one certificate at most: sum(p.payment_id.startswith("certificate") for p in args.payment_methods) <= 1
      one credit card at most: sum(p.payment_id.startswith("credit_card") for p in args.payment_methods) <= 1
      three gift cards at most: sum(p.payment_id.startswith("gift_card") for p in args.payment_methods) <= 3
      paid from the profile: all(p.payment_id in customer.payment_methods for p in args.payment_methods)
      only extra bags are charged: >-
        args.nonfree_baggages == max(0, args.total_baggages - free_bags[customer.membership][args.cabin] * len(args.passengers))
  certificate:
    role: supporting
    meaning: The customer is sent a travel certificate
    capability: send_certificate
    require:
      entitled: customer.membership != "regular" or reservation.insurance == "yes" or reservation.cabin == "business"
      50 or 100 a passenger: args.amount / len(reservation.passengers) in [50, 100]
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
