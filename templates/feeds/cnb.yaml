# yaml-language-server: $schema=../../schema/template.schema.json
name: cnb
label: Czech National Bank
locale: cs
timezone: Europe/Prague
schedule: "0 15 * * 1-5"
discover:
  type: links
  start: https://www.cnb.cz/cs/financni-trhy/devizovy-trh/kurzy-devizoveho-trhu/kurzy-devizoveho-trhu/denni_kurz.txt
  maxDepth: 0
extract:
  - collection: referenceRates
    accumulate: true
    key: [day, pair]
    regex: '\|(?<units>\d+)\|(?<base>[A-Z]{3})\|(?<rate>[\d,]+)'
    fields:
      day: { regex: '\d\d\.\d\d\.\d{4}', scope: page, type: date }
      pair: { join: "{base}/{quote}", facet: true }
      base: { type: currency }
      quote: { value: CZK, type: currency }
      units: { type: integer }
      rate: { type: number, divideBy: units, label: Price of one unit }
tests:
  - file: ../pages/feeds/cnb.txt
    records:
      referenceRates:
        - { day: 2027-03-01, pair: EUR/CZK, base: EUR, quote: CZK, units: 1, rate: 24.5 }
        - { day: 2027-03-01, pair: JPY/CZK, base: JPY, quote: CZK, units: 100, rate: 0.1375 }
