name: dab
locale: en
discover: { type: links, start: "http://corpus.example/rate-pages/dab/rates.html", maxDepth: 0 }
extract:
  - collection: dab
    table: { headers: [Currency, Cash (Sell)], index: 0 }
    key: [name]
    fields:
      name: { column: Currency }
      cashSell: { column: Cash (Sell), type: number }
      cashBuy: { column: Cash (Buy), type: number }
      transferSell: { column: Transfer (Sell), type: number }
      transferBuy: { column: Transfer (Buy), type: number }
