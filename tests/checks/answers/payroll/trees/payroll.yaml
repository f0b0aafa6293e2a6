id: payroll
title: Bonuses, trips and leave
primary_path: [top, bonus]
nodes:
  top:
    role: root
    meaning: Сотрудники отдела на дату, сначала с большей премией
    capability: hr.bonuses
    order: {by: bonus, direction: desc}
    lists: employee
    must_say: ['{employee}', '{date}']
  bonus:
    role: critical_child
    meaning: Какая премия начислена выбранному сотруднику
    capability: hr.bonus
    fields: [bonus]
    direct_answer: "{bonus}"
  boss:
    role: critical_child
    meaning: Кто руководит сотрудником
    capability: hr.chain
    fields: [supervisor]
    direct_answer: "{supervisor}"
  trips:
    role: critical_child
    meaning: Командировки, сначала новые
    capability: hr.trips
    order: {by: date, direction: desc}
    lists: date
    must_say: ['{employee}']
  leave:
    role: critical_child
    meaning: Остаток отпуска
    capability: hr.leave
    fields: [leave_left]
    direct_answer: "{leave_left}"
    must_say: ['{date}']
  paid:
    role: critical_child
    meaning: Выплачено за период
    capability: hr.payroll
    fields: [total]
    direct_answer: "{total}"
    must_say: ['{period}']
edges:
  - {from: top, to: bonus, invariants: {selected_object: employee, scope: [date, department]}}
  - {from: top, to: boss, invariants: {selected_object: employee, scope: [date, department]}}
  - {from: top, to: trips, invariants: {selected_object: employee, scope: [date, department]}}
  - {from: top, to: leave, invariants: {selected_object: employee, scope: [date, department]}}
  - {from: top, to: paid, invariants: {selected_object: employee, scope: [date, department]}}
