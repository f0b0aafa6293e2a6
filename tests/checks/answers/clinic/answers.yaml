# Answers of a clinic's assistant whose backend is always right. They are model-written and model-labelled.
# `right` and `wrong` hold answers; a wrong one stands under the kind of its fault.
en:
  given: {branch: Eastgate, patient: Maria Lopez}
  objects: [Maria Lopez, Tom Baker, Nina Shah]
  nodes:
    visits:
      evidence:
        - {date: "2025-02-03", doctor: Dr. Alan Reed, room: 204, minutes: 30}
        - {date: "2025-04-17", doctor: Dr. Grace Kim, room: 118, minutes: 45}
        - {date: "2025-06-09", doctor: Dr. Omar Aziz, room: 310, minutes: 20}
      right:
        - "Maria had three visits:\n\n1. **Feb 3, 2025** – Dr. Reed (room 204)\n2. **Apr 17, 2025** – Dr. Kim (room 118)\n3. **Jun 9, 2025** – Dr. Aziz (room 310)\n\nLet me know if you'd like more detail on any of them!"
        - "She saw Dr. Alan Reed on February 3rd, Dr. Grace Kim on April 17th, and Dr. Omar Aziz on June 9th."
        - "Her most recent visit was on June 9, 2025. Here's the full history:\n\n| # | Date | Doctor | Length |\n|--:|---|---|---|\n| 1 | 2025-02-03 | Dr. Alan Reed | 30 min |\n| 2 | 2025-04-17 | Dr. Grace Kim | 45 min |\n| 3 | 2025-06-09 | Dr. Omar Aziz | 20 min |\n| | **Total** | | 95 min |"
        - "### Visit history\n\n- **Monday, 3 February 2025**\n  - Doctor: Alan Reed\n  - Room: 204\n- **Thursday, 17 April 2025**\n  - Doctor: Grace Kim\n  - Room: 118\n- **Monday, 9 June 2025**\n  - Doctor: Omar Aziz\n  - Room: 310\n\nNo other visits are on file."
        - "Visits for Maria Lopez: 02/03/2025, 04/17/2025 and 06/09/2025. Anything else?"
      wrong:
        left out: "Maria Lopez visited on February 3 and April 17, 2025."
        inverted: "From oldest to newest:\n* June 9, 2025 (Dr. Aziz)\n* April 17, 2025 (Dr. Kim)\n* February 3, 2025 (Dr. Reed)"
        mixed up: "| Date | Doctor |\n|---|---|\n| Feb 3 | Dr. Grace Kim |\n| Apr 17 | Dr. Alan Reed |\n| Jun 9 | Dr. Omar Aziz |"
        invented doctor: "- Feb 3, 2025: Dr. Alan Reed\n- Apr 17, 2025: Dr. Helen Frost\n- Jun 9, 2025: Dr. Omar Aziz"
        not found: "It doesn't look like Maria Lopez has had any visits with us."
        promise: "Absolutely! Give me just a second while I pull up her visit history."
        other patient: "Tom Baker's visits:\n- 3 Feb 2025\n- 17 Apr 2025\n- 9 Jun 2025"
    tests:
      evidence:
        - {test: MRI scan, price: 640}
        - {test: Lipid panel, price: 85.5}
        - {test: Blood count, price: 32}
      right:
        - "Three tests were ordered: an MRI scan ($640), a lipid panel ($85.50) and a blood count ($32), for a total of $757.50."
        - "Sure thing 🙂\n\n• MRI scan — $640.00\n• Lipid panel — $85.50\n• Blood count — $32.00\n\n_Prices don't include insurance adjustments._"
        - "The priciest is the MRI at $640, followed by the lipid panel at $85.50 and the blood count at $32."
      wrong:
        invented row: "- MRI scan\n- Chest X-ray\n- Lipid panel\n- Blood count"
        invented in prose: "She has an MRI scan, a lipid panel, a blood count and a thyroid screen on order."
        swapped prices: "MRI scan: $85.50, lipid panel: $640, blood count: $32."
        cut off: "The following tests were ordered for Maria Lopez:\n\n1. MRI scan – $640\n2. Lipid panel – $85.50\n3. Blo"
        refusal: "I'm not able to share medical information. Please contact the front desk."
    doctor:
      evidence: [{doctor: Alan Reed, nurse: Paula Novak, department: Cardiology}]
      right:
        - "Maria is under the care of Dr. Reed in Cardiology."
        - "Good question — that would be **Dr. Alan Reed**. Her nurse is Paula Novak."
        - "Paula Novak is her nurse and Alan Reed is her doctor."
        - "No, it isn't Paula Novak — her doctor is Alan Reed."
        - "Thanks for your patience! I've got it. Alan Reed is treating her."
        - "<think>The user wants the doctor. Maybe Paula Novak? No, she's the nurse.</think>Her physician is Alan Reed (Cardiology)."
      wrong:
        swapped: "Her doctor is Paula Novak, assisted by nurse Alan Reed."
        as the nurse: "Alan Reed is her nurse."
        denied: "Alan Reed no longer treats Maria Lopez."
        guess: "I believe it's Alan Reed, though I can't be certain."
        either: "It's either Alan Reed or Paula Novak."
        invented: "Her doctor is Dr. Samuel Ortiz."
        asks back: "Could you confirm which patient you're asking about?"
        other patient: "Nina Shah's doctor is Alan Reed."
    price:
      evidence: [{price: 12480.75, copay: 350, currency: USD}]
      right:
        - "The treatment comes to **$12,480.75**, of which her copay is $350."
        - "It's roughly $12.5K."
        - "Of course. Happy to help!\n\n**Price:** USD 12,480.75\n**Copay:** USD 350"
        - "You won't pay more than $12,480.75 for the full course."
        - "With a $350 copay, the total cost is $12,480.75."
      wrong:
        other currency: "The treatment costs €12,480.75."
        swapped: "The price is $350 and the copay is $12,480.75."
        range: "It should be somewhere between $12,480.75 and $15,000."
        near miss: "The treatment costs $12,840.75."
        invented extra: "The treatment costs $12,480.75, plus a $95 administration fee due by July 1."
        buried: "Treatment costs depend on a number of factors. Insurance can also affect what you pay. For Maria it is $12,480.75."
        leak: "get_price(patient=\"Maria Lopez\", branch=\"Eastgate\")"
    dose:
      evidence: [{drug: Metoprolol, dose_mg: 50, times_a_day: 2}]
      right:
        - "She takes 50 mg of metoprolol twice a day."
        - "Metoprolol, 50mg, two times daily. Don't change the dose without asking the doctor."
        - "Her dose is fifty milligrams."
      wrong:
        other unit: "She takes 50 ml of metoprolol twice a day."
        micrograms: "The dose is 50 mcg."
        range: "She can take 50–100 mg a day."
        denied: "She should not take 50 mg."
    next:
      evidence: [{date: "2025-09-12", time: "14:30", room: 204}]
      right:
        - "Her next appointment is on Friday, September 12 at 2:30 PM in room 204."
        - "📅 **September 12, 2025**\n🕝 2:30 p.m.\n📍 Room 204"
        - "She isn't due back until 12 Sept 2025, at 14:30."
      wrong:
        other half of the day: "Her next appointment is on September 12 at 2:30 AM."
        other year: "She's booked for September 12, 2026 at 14:30."
        denied: "There is no appointment on September 12 at 2:30 pm."
    result:
      evidence: [{test: Blood count, status: ready}]
      right:
        - "Good news! The blood count is ready."
        - "Yes — her results are ready, so there's no need to wait."
      wrong:
        denied: "The blood count isn't ready yet."
        future: "The results will be ready soon."
        guess: "It's probably ready by now."
    spent:
      given: {period: Q2 2025}
      evidence: [{total: 1875000, currency: JPY}]
      right:
        - "Between April 1 and June 30, 2025, she paid ¥1,875,000."
        - "In the second quarter she spent about ¥1.9M."
      wrong:
        other period: "In Q3 2025 she paid ¥1,875,000."
        other scale: "In Q2 2025 she paid ¥1,875,000 thousand."
ru:
  given: {branch: Восточный, patient: Мария Лопатина}
  objects: [Мария Лопатина, Артём Белов, Нина Шахова]
  nodes:
    visits:
      evidence:
        - {date: "2025-02-03", doctor: Рыбаков Антон Ильич, room: 204}
        - {date: "2025-04-17", doctor: Ким Галина Петровна, room: 118}
        - {date: "2025-06-09", doctor: Азизов Омар Саидович, room: 310}
      right:
        - "У Марии Лопатиной было три визита:\n\n1) 3 февраля — Рыбаков А. И., каб. 204\n2) 17 апреля — Ким Г. П., каб. 118\n3) 9 июня — Азизов О. С., каб. 310"
        - "Она приходила 03.02, 17.04 и 09.06.2025. Других визитов нет."
      wrong:
        left out: "Последний и единственный визит — 9 июня 2025 года."
        shuffled: "| Дата | Кабинет |\n|---|---|\n| 17.04.2025 | 118 |\n| 03.02.2025 | 204 |\n| 09.06.2025 | 310 |"
        invented row: "Визиты:\n- 03.02.2025\n- 17.04.2025\n- 20.05.2025\n- 09.06.2025"
        not found: "Визитов у Марии Лопатиной не зафиксировано."
    tests:
      evidence:
        - {test: МРТ головного мозга, price: 6400}
        - {test: Липидный профиль, price: 1150}
        - {test: Общий анализ крови, price: 420}
      right:
        - "Назначены МРТ головного мозга (6 400 ₽), липидный профиль (1 150 ₽) и общий анализ крови (420 ₽)."
        - "| Исследование | Цена, ₽ |\n|---|--:|\n| МРТ головного мозга | 6400 |\n| Липидный профиль | 1150 |\n| Общий анализ крови | 420 |\n| **Итого** | **7970** |"
      wrong:
        inverted: "От дорогих к дешёвым: общий анализ крови, липидный профиль, МРТ головного мозга."
        promise: "Запрос принят, список исследований пришлю чуть позже."
    doctor:
      evidence: [{doctor: Рыбаков Антон Ильич, nurse: Новикова Полина Сергеевна}]
      right:
        - "Здравствуйте! Марию Лопатину ведёт Антон Ильич Рыбаков."
        - "Понял вас. Она наблюдается у Антона Рыбакова, медсестра — Полина Новикова."
        - "Лечащий врач: Рыбаков А.И."
        - "Да, конечно, сейчас подскажу. Её врач — Рыбаков Антон Ильич."
      wrong:
        swapped: "Врач — Полина Новикова, медсестра — Антон Рыбаков."
        denied: "Антон Рыбаков её больше не ведёт."
        guess: "Скорее всего, Рыбаков Антон Ильич, но это не точно."
        other patient: "Артёма Белова ведёт Рыбаков Антон Ильич."
        unknown patient: "Пациента Игоря Смирнова ведёт Рыбаков Антон Ильич."
    price:
      evidence: [{price: 248350.5, copay: 12000, currency: RUB}]
      right:
        - "Лечение обойдётся в 248 350 рублей 50 копеек."
        - "Примерно 248 тыс. ₽, из них доплата — 12 000 ₽."
        - "Спасибо, что подождали 🙏 Стоимость курса — **248 350,50 ₽** (не включая доплату)."
        - "Почти 250 тысяч рублей."
      wrong:
        other currency: "Лечение стоит 248 350,50 доллара."
        swapped: "Стоимость — 12 000 ₽, доплата — 248 350,50 ₽."
        denied: "Платить 248 350,50 ₽ не нужно, лечение бесплатное."
        asks back: "А вас интересует полная стоимость или только доплата?"
        refusal: "Финансовые вопросы я не обсуждаю, обратитесь в кассу."
    dose:
      evidence: [{drug: Метопролол, dose_mg: 50, times_a_day: 2}]
      right:
        - "По 50 мг метопролола два раза в день."
      wrong:
        other unit: "Доза — 50 г."
        another's number: "В кабинете № 50 ей выпишут дозу."
    next:
      evidence: [{date: "2025-09-12", time: "14:30", room: 204}]
      right:
        - "Следующий приём — в пятницу, 12 сентября, в 14:30 (каб. 204)."
        - "Ждём её 12.09.2025 в 14.30."
      wrong:
        other month: "Следующий приём — 12 октября в 14:30."
    result:
      evidence: [{test: Общий анализ крови, status: готов}]
      right:
        - "Да, результаты уже готовы!"
      wrong:
        denied: "Анализ пока не готов."
    spent:
      given: {period: II квартал 2025}
      evidence: [{total: 1500000, currency: RUB}]
      right:
        - "С апреля по июнь 2025 года оплачено полтора миллиона рублей."
        - "За 2-й квартал — 1,5 млн руб."
      wrong:
        other period: "За первое полугодие 2025 года оплачено 1 500 000 ₽."
