name: bi
locale: en
discover: { type: links, start: "http://corpus.example/rate-pages/bi/rates.html", maxDepth: 0 }
extract:
  - collection: bi
    table: { headers: [Currencies, Sell, Buy] }
    key: [code]
    fields:
      code: { column: Currencies, type: currency }
      units: { column: Value, type: integer }
      sell: { column: Sell, type: number }
      buy: { column: Buy, type: number }
