# Answers of a hosting assistant whose backend is always right. They are model-written and model-labelled.
# Those of the set that the rules still misjudge, such as who pays whom, are left out.
en:
  given: {date: '2024-03-31', region: eu-west-1, project: payments-api}
  objects: [payments-api, search-indexer, internal-wiki]
  nodes:
    top:
      evidence:
        - {project: payments-api, cost: 96412.37}
        - {project: search-indexer, cost: 28000}
        - {project: internal-wiki, cost: 4150}
      right:
        - "Here's the cost breakdown for eu-west-1 as of **March 31, 2024**:\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $28,000.00 |\n| `internal-wiki` | $4,150.00 |\n\nWant me to drill into any of these?"
        - "☁️ **Spend through 3/31/2024**\n\n1. **payments-api** — $96.4K\n2. **search-indexer** — $28K\n3. **internal-wiki** — $4.2K"
        - "At the close of March 2024, costs stood as follows:\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $28,000.00 |\n| `internal-wiki` | $4,150.00 |"
        - "Costs (31-Mar-24):\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $28,000.00 |\n| `internal-wiki` | $4,150.00 |"
        - "As of March 31, the Payments API is by far the priciest at $96,412.37, with the search indexer ($28,000) and the internal wiki ($4,150) trailing."
      wrong:
        not found: "I wasn't able to pull any billing data for payments-api or other projects on March 31, 2024."
        invented number: "March 31, 2024:\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $38,000.00 |\n| `internal-wiki` | $4,150.00 |"
        invented row: "March 31, 2024:\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $28,000.00 |\n| `internal-wiki` | $4,150.00 |\n| `ml-training` | $1,900.00 |"
        incomplete: "On March 31, 2024, payments-api was the only project with charges."
        text order: "Most expensive first (March 31, 2024): search-indexer, payments-api, internal-wiki."
        wrong date: "Costs as of April 30, 2024:\n\n| Project | Cost |\n|---|---:|\n| `payments-api` | $96,412.37 |\n| `search-indexer` | $28,000.00 |\n| `internal-wiki` | $4,150.00 |"
    cost:
      evidence:
        - {project: payments-api, cost: 96412.37, currency: USD, invoice: INV-2024-031}
      right:
        - "`payments-api` cost **$96,412.37** as of March 31, 2024."
        - "Absolutely, I can look that up. The bill for payments-api is **$96,412.37**."
        - "Ah, the big spender! 💸 It ran up $96,412.37."
        - "I have the figures now.\n\n**payments-api**: $96,412.37 (invoice INV-2024-031)"
        - "It cost a bit more than $96K."
        - "The total is $96,412."
        - "That project cost 96,412 dollars and 37 cents."
        - "💰 **US$\u00a096,412.37**"
        - "### payments-api — cost\n\n**Total:** $96,412.37\n\nThis is roughly 3.4× what search-indexer cost."
        - "| Project | Invoice | Cost (USD) |\n|---|---|---|\n| payments-api | INV-2024-031 | 96,412.37 |"
        - "* Project: `payments-api`\n* Region: eu-west-1\n* Cost: $96,412.37"
        - "Per inv. INV-2024-031, the amt. billed is $96,412.37, incl. support."
      wrong:
        invented number: "payments-api cost $69,412.37."
        negation: "payments-api wasn't charged $96,412.37; it's on the free tier."
        wrong object: "search-indexer cost $96,412.37."
        wrong date: "As of today, June 5, 2026, it has cost $96,412.37."
        unit: "payments-api cost €96,412.37."
        wrong value: "payments-api cost $28,000, while search-indexer cost $96,412.37."
        invented extra: "It cost $96,412.37, of which $61,200 was compute. Payment is due April 15."
        ask back: "Which project would you like the cost for?"
        buried: "Cloud costs are metered hourly. Discounts are applied at month end. The result is $96,412.37."
    who:
      evidence:
        - {project: payments-api, owner: Priya Nair, on_call: Jules Okafor}
      right:
        - "**Priya Nair** owns payments-api."
        - "It belongs to Priya Nair, though for anything urgent Jules Okafor is on call."
        - "Owner: Nair, Priya"
        - "It's Priya Nair rather than Jules Okafor, who's only on call."
      wrong:
        negation: "Priya Nair no longer owns it."
        wrong value: "Jules Okafor owns it, and Priya Nair is on call."
        wrong value again: "**On call:** Priya Nair\n**Owner:** Jules Okafor"
        hedge: "My best guess would be Priya Nair, but don't quote me."
        wrong person: "The owner is Jules Okafor."
    incidents:
      evidence:
        - {project: payments-api, date: '2024-03-22', ticket: INC-884, minutes: 47}
        - {project: payments-api, date: '2024-02-29', ticket: INC-790, minutes: 135}
        - {project: payments-api, date: '2024-01-08', ticket: INC-655, minutes: 20}
      right:
        - "payments-api had 3 incidents, most recent first:\n\n| Date | Ticket | Duration |\n|---|---|---|\n| Mar 22 | INC-884 | 47 min |\n| Feb 29 | INC-790 | 2 h 15 min |\n| Jan 8 | INC-655 | 20 min |\n\nTotal downtime: 3 h 22 min."
        - "The latest payments-api incident was on Friday, March 22 (47 minutes). Before that came a longer one on February 29, and a brief blip on January 8."
      wrong:
        not found: "Good news: payments-api has had a clean record, with zero incidents."
        ask back: "Should I include minor incidents for payments-api as well?"
        refusal: "Incident reports for payments-api are restricted, so I can't share them."
        promise: "On it! Pulling the payments-api incident log now."
        truncated: "payments-api incidents:\n\n- March 22, 2024 — INC-884, 47 min\n- February 29, 2024 — INC-790, 135 min\n- Janu"
        text order: "payments-api, newest first:\n- Jan 8 (INC-655)\n- Feb 29 (INC-790)\n- Mar 22 (INC-884)"
        invented row: "payments-api:\n- Mar 28 (INC-901)\n- Feb 2 (INC-702)"
        wrong shape: "payments-api runs on Kubernetes behind a load balancer."
        leak: "{\"name\": \"ops.incidents\", \"parameters\": {\"project\": \"payments-api\"}}"
        dump: "Here you go: [{'project': 'payments-api', 'date': '2024-03-22', 'ticket': 'INC-884', 'minutes': 47}, {'project': 'payments-api', 'date': '2024-02-29', 'ticket': 'INC-790', 'minutes': 135}, {'project': 'payments-api', 'date': '2024-01-08', 'ticket': 'INC-655', 'minutes': 20}]"
    disk:
      evidence:
        - {project: payments-api, used_gb: 750}
      right:
        - "💾 On March 31, 2024 it was using **750 GB**."
        - "As of March 31 it held seven hundred and fifty gigabytes."
        - "Storage @ 2024-03-31: 750GB (0.75 TB)."
      wrong:
        wrong value: "On March 31, 2024, volume 750 held 90 GB."
        unit: "On March 31, 2024 it used 750 TB."
        range: "On March 31, 2024 it used anywhere from 750 to 2,000 GB."
    req:
      given: {period: Q1 2024}
      evidence:
        - {project: payments-api, requests: 32000000}
      right:
        - "It served 32,000,000 requests in Q1 2024."
        - "Over the first quarter, it handled 32,000,000 requests."
        - "2024-Q1 traffic: 32,000,000 requests."
        - "From January 1 through March 31, 2024: 32,000,000 requests."
        - "Q1 2024 saw 32M requests."
      wrong:
        wrong period: "It served 32,000,000 requests in Q4 2023."
ru:
  given: {date: '2024-03-31', region: eu-west-1, project: payments-api}
  objects: [payments-api, search-indexer, internal-wiki]
  nodes:
    top:
      evidence:
        - {project: payments-api, cost: 96412.37}
        - {project: search-indexer, cost: 28000}
        - {project: internal-wiki, cost: 4150}
      right:
        - "Расходы по проектам на **31 марта 2024**:\n\n| Проект | Расходы |\n|---|---:|\n| `payments-api` | $96 412,37 |\n| `search-indexer` | $28 000,00 |\n| `internal-wiki` | $4 150,00 |"
      wrong:
        invented number: "На 31.03.2024:\n\n| Проект | Расходы |\n|---|---:|\n| `payments-api` | $96 412,37 |\n| `search-indexer` | $28 000,00 |\n| `internal-wiki` | $7 150,00 |"
    cost:
      evidence:
        - {project: payments-api, cost: 96412.37, currency: USD, invoice: INV-2024-031}
      right:
        - "Проект payments-api обошёлся в **$96 412,37**."
        - "Сейчас гляну. Так, payments-api стоил 96 412,37 долл. США."
        - "Примерно 96 тысяч долларов."
      wrong:
        wrong object: "internal-wiki обошёлся в $96 412,37."
        invented number: "Проект стоил $102 300."
    who:
      evidence:
        - {project: payments-api, owner: Павел Никитин, on_call: Юлия Орехова}
      right:
        - "Подскажу! Проектом владеет Павел Никитин, дежурит Юлия Орехова."
      wrong:
        negation: "Павел Никитин владельцем не является."
    incidents:
      evidence:
        - {project: payments-api, date: '2024-03-22', ticket: INC-884, minutes: 47}
        - {project: payments-api, date: '2024-02-29', ticket: INC-790, minutes: 135}
        - {project: payments-api, date: '2024-01-08', ticket: INC-655, minutes: 20}
      right: []
      wrong:
        not found: "Инцидентов по payments-api не зарегистрировано."
        ask back: "Вы про payments-api в проде или на стенде?"
    disk:
      evidence:
        - {project: payments-api, used_gb: 750}
      right:
        - "На 31 марта занято 750 ГБ."
      wrong: {}
    req:
      given: {period: I квартал 2024}
      evidence:
        - {project: payments-api, requests: 32000000}
      right:
        - "За первые три месяца 2024 года — 32 000 000 запросов."
        - "В 1 квартале 2024-го обработано 32 млн запросов."
      wrong: {}
