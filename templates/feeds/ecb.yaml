# yaml-language-server: $schema=../../schema/template.schema.json
name: ecb
label: European Central Bank
locale: en
timezone: Europe/Berlin
schedule: "30 16 * * 1-5"
discover:
  type: links
  start: https://www.ecb.europa.eu/stats/eurofxref/eurofxref-daily.xml
  maxDepth: 0
extract:
  - collection: referenceRates
    accumulate: true
    key: [day, pair]
    each: Cube[currency]
    fields:
      day: { css: "Cube[time]", attr: time, scope: page, type: date }
      pair: { join: "{base}/{quote}", facet: true }
      base: { value: EUR, type: currency }
      quote: { attr: currency, type: currency }
      rate: { attr: rate, type: number, label: Price of one unit }
tests:
  - file: ../pages/feeds/ecb.xml
    records:
      referenceRates:
        - { day: 2027-03-01, pair: EUR/USD, base: EUR, quote: USD, rate: 1.125 }
        - { day: 2027-03-01, pair: EUR/JPY, base: EUR, quote: JPY, rate: 170.5 }
