# yaml-language-server: $schema=../schema/template.schema.json
# A third site for the collections of hotels.yaml, with prices in Singapore dollars.
name: merlion
label: Merlion Travel
locale: en-SG
discover:
  type: links
  start: http://127.0.0.1:4001/merlion/
  maxDepth: 0
  next: .pager a
extract:
  - collection: hotels
    each: .house
    key: [id]
    fields:
      id: { attr: id, regex: '\d+', type: integer }
      name: h3
      address: { css: address, regex: (.+) · }
      city: { css: address, regex: · (.+) }
  - collection: rooms
    parent: hotels
    each: dt
    until: dt
    key: [type]
    fields:
      type: dt
      price: { css: dd, type: number, currency: currency }
      currency: { css: dd, type: currency }
tests:
  - file: pages/merlion.html
    records:
      hotels:
        - { id: 31, name: Harbour Light, address: 12 Quay St, city: Singapore }
      rooms:
        - { type: Double, price: 175, currency: SGD }
        - { type: Suite, price: 1050, currency: SGD }
