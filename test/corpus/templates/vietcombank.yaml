name: vietcombank
locale: en
discover:
  { type: links, start: "http://corpus.example/rate-vietcombank/vietcombank/2024-03.json", maxDepth: 0 }
extract:
  - collection: bankDays
    json: $[*]
    key: [day]
    fields:
      day: { json: day, type: date }
  - collection: bankRates
    parent: bankDays
    json: data
    key: [code]
    fields:
      day: { from: parent.day, type: date }
      code: { json: currencyCode, type: currency }
      name: { json: currencyName }
      cash: { json: cash, type: number }
      transfer: { json: transfer, type: number }
      sell: { json: sell, type: number }
