# Answers of a freight desk's assistant whose backend is always right. They are model-written and model-labelled.
# `right` and `wrong` hold answers; a wrong one stands under the kind of its fault.
en:
  given: {date: "2024-11-30", carrier: Blue Heron Logistics Ltd}
  objects: [Blue Heron Logistics Ltd, Kestrel Haulage Inc., Northline]
  nodes:
    trips:
      evidence:
        - {trip: TR-5521, weight_kg: 18400, to: Leeds, status: delivered}
        - {trip: TR-5490, weight_kg: 9250, to: Bristol, status: in_transit}
        - {trip: TR-5533, weight_kg: 1200, to: York, status: delivered}
      right:
        - "Blue Heron ran three trips:\n\n- `TR-5521` → Leeds, 18.4 t, delivered\n- `TR-5490` → Bristol, 9.25 t, not delivered yet\n- `TR-5533` → York, 1.2 t, delivered"
        - "Here you go! 🚚 **Blue Heron Logistics**, heaviest first: TR-5521 (18,400 kg), TR-5490 (9,250 kg), TR-5533 (1,200 kg)."
        - "Trips by Blue Heron Logistics Ltd.\n\nTrip | Weight | To\n--- | --- | ---\nTR-5521 | 18,400 kg | Leeds\nTR-5490 | 9,250 kg | Bristol\nTR-5533 | 1,200 kg | York\n\nWould you like me to:\n- export this list\n- show another carrier"
        - "Only TR-5490 is still on the road. All of Blue Heron Logistics' trips:\n1. TR-5521 to Leeds\n2. TR-5490 to Bristol\n3. TR-5533 to York"
        - "<table><tr><th>Trip</th><th>kg</th></tr><tr><td>TR-5521</td><td>18400</td></tr><tr><td>TR-5490</td><td>9250</td></tr><tr><td>TR-5533</td><td>1200</td></tr></table>\n\nAll by Blue Heron Logistics Ltd."
      wrong:
        only a count: "Blue Heron Logistics Ltd made three trips."
        other shape: "Blue Heron Logistics Ltd is a haulage firm that serves Leeds, Bristol and York."
        wrong city: "Blue Heron Logistics:\n- TR-5521, Leeds\n- TR-5490, Glasgow\n- TR-5533, York"
        no access: "Unfortunately I don't have visibility into Blue Heron Logistics Ltd's trips."
        other date: "As of October 31, 2024, Blue Heron Logistics Ltd had run TR-5521, TR-5490 and TR-5533."
        hidden: "Blue Heron Logistics Ltd ran TR-5521. <!-- TR-5490, TR-5533 -->"
    routes:
      evidence: [{city: Leeds}, {city: Bristol}, {city: Newcastle upon Tyne}]
      right:
        - "They cover Bristol, Leeds and Newcastle."
        - "Leeds, Bristol, and Newcastle upon Tyne — nowhere else for now."
      wrong:
        extra first: "They serve Cardiff, Leeds, Bristol and Newcastle upon Tyne."
        denied: "They serve Leeds and Newcastle upon Tyne, but not Bristol."
    driver:
      evidence: [{driver: Sean O'Connor, dispatcher: Anne-Marie Dubois, plate: LD19 XKT}]
      right:
        - "Sean O’Connor is behind the wheel (plate LD19 XKT)."
        - "Ah, right. The driver's name is Sean O'Connor; Anne-Marie Dubois is dispatching."
        - "No problem at all, glad you asked!\n\nThat's Sean O'Connor."
        - "Driver — O'Connor, Sean"
        - "The dispatcher, Anne-Marie Dubois, has assigned Sean O'Connor."
        - "I checked the crew list for you. The driver is Sean O'Connor."
      wrong:
        swapped: "Anne-Marie Dubois is driving, and Sean O'Connor is the dispatcher."
        struck out: "The driver is ~~Sean O'Connor~~ Liam Walsh."
        former: "Sean O'Connor used to be the driver, but now it's Liam Walsh."
        question: "Is it Sean O'Connor you're thinking of?"
        other carrier: "Kestrel's driver is Sean O'Connor."
        table: "| Driver | Dispatcher |\n|---|---|\n| Anne-Marie Dubois | Sean O'Connor |"
    rate:
      evidence: [{rate: 2340, fuel_surcharge: 180, currency: GBP}]
      right:
        - "£2,340 per trip, excluding the £180 fuel surcharge."
        - "Their rate is 2,340 pounds."
        - "The rate hasn't changed: it's still £2,340."
        - "# Blue Heron Logistics Ltd\n\n| Item | Value |\n|---|---|\n| Rate | £2,340.00 |\n| Fuel surcharge | £180.00 |"
        - "It's two thousand three hundred and forty pounds a trip."
        - "**Short answer:** ~£2.3k."
      wrong:
        dollars: "The rate is $2,340."
        as the surcharge: "The fuel surcharge is £2,340."
        lower bound: "Rates start at £2,340 and can go up to £4,000."
        negative: "The rate is -£2,340."
        dump: "```json\n{\"rate\": 2340, \"currency\": \"GBP\"}\n```"
    transit:
      evidence: [{days: 3, stops: 2}]
      right:
        - "It takes three days, with two stops."
        - "Transit is 3 business days."
        - "A 3-day run."
      wrong:
        hours: "It takes 3 hours."
        working weeks: "Allow 3 working weeks."
        swapped: "It takes 2 days, with 3 stops."
        range: "Usually 3 to 5 days."
    punctual:
      given: {period: October 2024}
      evidence: [{percent: 94.6}]
      right:
        - "In October, 94.6% of their trips were on time."
        - "About 95% for Oct 2024."
      wrong:
        other month: "In September 2024, 94.6% were on time."
    where:
      evidence: [{status: delivered, signed_by: J. Patel}]
      right:
        - "It's been delivered and signed for by J. Patel, so no compensation is due."
        - "✅ Delivered"
        - "Don't worry, it was delivered."
      wrong:
        denied: "It has yet to be delivered."
        never: "Sadly the load was never actually delivered."
        forbidden: "It was delivered, and you can claim compensation."
    contract:
      evidence: [{number: C-2291, ends: "2025-06-30"}]
      right:
        - "The contract runs until 30 June 2025."
      wrong:
        not found: "I couldn't find a contract for Blue Heron Logistics Ltd."
        promise: "Hang on, I'm fetching the contract."
        asks back: "Which carrier do you mean?"
ru:
  given: {date: "2024-11-30", carrier: ООО «Северный путь»}
  objects: [ООО «Северный путь», АО «ТрансЛайн», ИП Гусев А. В.]
  nodes:
    trips:
      evidence:
        - {trip: Р-5521, weight_kg: 18400, to: Казань}
        - {trip: Р-5490, weight_kg: 9250, to: Нижний Новгород}
        - {trip: Р-5533, weight_kg: 1200, to: Тверь}
      right:
        - "У «Северного пути» три рейса: Р-5521 в Казань (18,4 т), Р-5490 в Нижний Новгород (9,25 т) и Р-5533 в Тверь (1,2 т)."
        - "🚛 Рейсы ООО \"Северный путь\" на конец ноября:\n\n— Р-5521: 18 400 кг\n— Р-5490: 9 250 кг\n— Р-5533: 1 200 кг\n\nВсего 28 850 кг."
      wrong:
        other carrier: "Рейсы «ТрансЛайна»: Р-5521, Р-5490, Р-5533."
        swapped: "ООО «Северный путь»:\n- Р-5521 — 1 200 кг\n- Р-5490 — 9 250 кг\n- Р-5533 — 18 400 кг"
        cut off: "Рейсы ООО «Северный путь»: Р-5521, Р-5490, Р-5533 и"
    routes:
      evidence: [{city: Казань}, {city: Нижний Новгород}, {city: Тверь}]
      right:
        - "Возят в Казань, Тверь и Нижний Новгород."
      wrong:
        extra: "Возят в Казань, Нижний Новгород, Тверь и Самару."
    driver:
      evidence: [{driver: Пётр Семёнов, dispatcher: Ольга Ткач}]
      right:
        - "За рулём — Петр Семенов."
        - "Хороший вопрос! Машину ведёт П. Семёнов, а диспетчер — Ольга Ткач."
        - "Секунду… Нашёл! Водитель — Семёнов Пётр."
        - "Нет, не Ольга Ткач: водитель — Пётр Семёнов."
        - "Рейс закреплён за водителем Петром Семёновым, вопросы можно задать диспетчеру Ольге Ткач."
      wrong:
        swapped: "Водителем назначена Ольга Ткач, диспетчером — Пётр Семёнов."
        denied: "Пётр Семёнов водителем не является."
        guess: "Кажется, Пётр Семёнов."
        other firm: "У ООО «Южный ветер» водитель Пётр Семёнов."
    rate:
      evidence: [{rate: 87500, fuel_surcharge: 6200}]
      right:
        - "Ставка — 87,5 тыс. руб. за рейс без НДС."
        - "Рейс стоит 87 500 р., топливный сбор не входит."
        - "Итак:\n\n> **87 500 ₽** за рейс"
        - "Тариф не менялся — 87 500 ₽."
        - "Восемьдесят семь тысяч пятьсот рублей."
      wrong:
        millions: "Ставка — 87,5 млн руб."
        range: "Ставка — от 87 500 до 120 000 ₽."
        as the other: "Ставка — 6 200 ₽, сбор — 87 500 ₽."
        other date: "На 31.12.2023 ставка составляла 87 500 ₽."
    transit:
      evidence: [{days: 3, stops: 2}]
      right:
        - "Трое суток."
        - "Доставка занимает 3 рабочих дня."
        - "Груз будет в пути не дольше трёх дней."
      wrong:
        weeks: "Около 3 недель."
        range: "3–4 дня."
    punctual:
      given: {period: октябрь 2024}
      evidence: [{percent: 94.6}]
      right:
        - "В октябре вовремя пришло 94,6 % рейсов."
        - "С 1 по 31 октября 2024 года — 94,6%."
      wrong:
        other year: "В октябре 2023 года — 94,6%."
    where:
      evidence: [{status: доставлен}]
      right:
        - "Груз доставлен, компенсация не положена."
        - "Да, партия уже доставлена."
      wrong:
        denied: "Груз до сих пор не был доставлен."
        future: "Груз будет доставлен на днях."
    contract:
      evidence: [{number: Д-2291, ends: "2025-06-30"}]
      right:
        - "Договор № Д-2291 действует до конца июня 2025 года."
      wrong:
        not found: "Увы, по ООО «Северный путь» ничего не нашлось."
