name: lodgis
locale: en
discover:
  type: sequence
  url: http://corpus.example/lodging/lodgis/{id}.html
  params:
    id: { from: 1, to: 2 }
extract:
  - collection: lodgings
    fields:
      address: { css: ".breadcrumb li:last-child", regex: "bedrooms? (.+)" }
      surface:
        - { css: ".appart__infos__metas > strong:contains(Floor area)", type: number }
        - ".appart__infos__metas > strong:contains(m²)"
      price: { css: .appart__meta__price .lead, type: number }
      currency: { css: .appart__meta__price .lead, type: currency }
