# yaml-language-server: $schema=../../schema/template.schema.json
name: nbg
label: National Bank of Georgia
locale: en
timezone: Asia/Tbilisi
schedule: "0 18 * * 1-5"
discover:
  type: links
  start: https://nbg.gov.ge/gw/api/ct/monetarypolicy/currencies/en/json
  maxDepth: 0
extract:
  - collection: referenceRates
    accumulate: true
    key: [day, pair]
    json: $[*].currencies[*]
    fields:
      day: { json: $.validFromDate, type: date }
      pair: { join: "{base}/{quote}", facet: true }
      base: { json: $.code, type: currency }
      quote: { value: GEL, type: currency }
      units: { json: $.quantity, type: integer }
      rate: { json: $.rate, type: number, divideBy: units, label: Price of one unit }
tests:
  - file: ../pages/feeds/nbg.json
    records:
      referenceRates:
        - { day: 2027-03-01, pair: USD/GEL, base: USD, quote: GEL, units: 1, rate: 2.75 }
        - { day: 2027-03-01, pair: JPY/GEL, base: JPY, quote: GEL, units: 100, rate: 0.018 }
