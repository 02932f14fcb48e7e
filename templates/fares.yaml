# yaml-language-server: $schema=../schema/template.schema.json
# A JSON API that needs a token, and pages with a cursor.
name: fares
label: Heron Fares API
locale: en-US
fetch:
  before:
    - url: http://127.0.0.1:4001/flights/api/session
      method: POST
      fields: { token: { json: token } }
  headers: { X-Token: "{token}" }
discover:
  type: form
  url: http://127.0.0.1:4001/flights/api/fares
  params:
    origin: [PEK, PVG, HAN, DAD, SIN]
    date: { fromDate: today, days: 4 }
  next: { json: $.nextCursor, sendAs: cursor }
extract:
  - collection: fares
    json: $.fares[*]
    key: [number, origin, destination, date]
    fields:
      number: { json: number }
      airline: { json: airline, facet: true }
      origin: { param: origin, facet: true }
      destination: { json: destination, facet: true }
      date: { param: date, type: date }
      departure: { json: departure, type: time }
      price: { json: price, type: number }
      currency: { json: currency, scope: page, type: currency }
      seats: { json: seats, type: integer, track: false }
tests:
  - file: pages/fares.json
    params:
      origin: PEK
      date: 2027-03-01
    records:
      fares:
        - {
            number: HF210,
            airline: Heron Air,
            origin: PEK,
            destination: SIN,
            date: 2027-03-01,
            departure: 08:15:00,
            price: 2340,
            currency: CNY,
            seats: 7,
          }
