# yaml-language-server: $schema=../../schema/template.schema.json
name: bnr
label: National Bank of Romania
locale: en
timezone: Europe/Bucharest
schedule: "30 13 * * 1-5"
discover:
  type: links
  start: https://curs.bnr.ro/nbrfxrates.xml
  maxDepth: 0
extract:
  - collection: referenceRates
    accumulate: true
    key: [day, pair]
    each: Rate
    fields:
      day: { css: Cube, attr: date, scope: page, type: date }
      pair: { join: "{base}/{quote}", facet: true }
      base: { attr: currency, type: currency }
      quote: { css: OrigCurrency, scope: page, type: currency }
      units: { attr: multiplier, default: 1, type: integer }
      rate: { css: ":scope", type: number, divideBy: units, label: Price of one unit }
tests:
  - file: ../pages/feeds/bnr.xml
    records:
      referenceRates:
        - { day: 2027-03-01, pair: EUR/RON, base: EUR, quote: RON, units: 1, rate: 5.05 }
        - { day: 2027-03-01, pair: JPY/RON, base: JPY, quote: RON, units: 100, rate: 0.029 }
