name: bcp
locale: es-PY
discover: { type: links, start: "http://corpus.example/rate-pages/bcp/rates.html", maxDepth: 0 }
extract:
  - collection: bcp
    table: { headers: [ENE, DIC] }
    key: [day]
    fields:
      day: { column: "#", type: integer }
      january: &month { column: ENE, type: number, map: { ND: null } }
      february: { <<: *month, column: FEB }
      march: { <<: *month, column: MAR }
      april: { <<: *month, column: ABR }
      may: { <<: *month, column: MAY }
      june: { <<: *month, column: JUN }
      july: { <<: *month, column: JUL }
      august: { <<: *month, column: AGO }
      september: { <<: *month, column: SEP }
      october: { <<: *month, column: OCT }
      november: { <<: *month, column: NOV }
      december: { <<: *month, column: DIC }
