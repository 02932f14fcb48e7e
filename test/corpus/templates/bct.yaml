name: bct
locale: fr-TN
discover: { type: links, start: "http://corpus.example/rate-pages/bct/rates.html", maxDepth: 0 }
extract:
  - collection: bct
    table: { headers: [Sigle, Valeur], index: 0 }
    key: [code]
    fields:
      name: { column: Monnaie }
      code: { column: Sigle, type: currency }
      units: { column: Unité, type: integer }
      rate: { column: Valeur, type: number }
