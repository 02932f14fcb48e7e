# yaml-language-server: $schema=../schema/template.schema.json
# A second site for the collections of hotels.yaml, with prices in US dollars.
name: roam
label: Roam
locale: en-US
discover:
  type: links
  start: http://127.0.0.1:4001/roam/
  maxDepth: 0
  next: .pager a
extract:
  - collection: hotels
    each: .stay
    key: [id]
    fields:
      id: { attr: data-id, type: integer }
      name: h3
      address: .street
      city: .city
      stars: { css: .class, type: integer }
      location: { attr: data-position, type: geo }
  - collection: rooms
    parent: hotels
    each: .offer
    key: [type]
    fields:
      type: span
      price: { css: b, type: number, currency: currency }
      currency: { value: USD, type: currency }
tests:
  - file: pages/roam.html
    records:
      hotels:
        - {
            id: 905,
            name: The Harbour Light Inn,
            address: 12 Quay St.,
            city: Singapore,
            stars: 4,
            location: { lat: 1.2851, lng: 103.8521 },
          }
      rooms:
        - { type: Double, price: 131, currency: USD }
