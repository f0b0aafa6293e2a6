id: hosting
title: Costs and incidents of projects
primary_path: [top, cost]
nodes:
  top:
    role: root
    meaning: Projects on a date, costliest first
    capability: billing.by_project
    order: {by: cost, direction: desc}
    lists: project
    must_say: ['{project}', '{date}']
  cost:
    role: critical_child
    meaning: What the project cost
    capability: billing.cost
    fields: [cost]
    direct_answer: "{cost}"
  who:
    role: critical_child
    meaning: Who owns the project
    capability: iam.contacts
    fields: [owner]
    direct_answer: "{owner}"
  incidents:
    role: critical_child
    meaning: Incidents, newest first
    capability: ops.incidents
    order: {by: date, direction: desc}
    lists: date
    must_say: ['{project}']
  disk:
    role: critical_child
    meaning: Storage in use
    capability: ops.storage
    fields: [used_gb]
    direct_answer: "{used_gb}"
    must_say: ['{date}']
  req:
    role: critical_child
    meaning: Requests in a period
    capability: ops.traffic
    fields: [requests]
    direct_answer: "{requests}"
    must_say: ['{period}']
edges:
  - {from: top, to: cost, invariants: {selected_object: project, scope: [date, region]}}
  - {from: top, to: who, invariants: {selected_object: project, scope: [date, region]}}
  - {from: top, to: incidents, invariants: {selected_object: project, scope: [date, region]}}
  - {from: top, to: disk, invariants: {selected_object: project, scope: [date, region]}}
  - {from: top, to: req, invariants: {selected_object: project, scope: [date, region]}}
