# yaml-language-server: $schema=../../schema/template.schema.json
name: cbr
label: Bank of Russia
locale: ru
timezone: Europe/Moscow
schedule: "0 18 * * 1-5"
discover:
  type: links
  start: https://www.cbr.ru/scripts/XML_daily.asp
  maxDepth: 0
extract:
  - collection: referenceRates
    accumulate: true
    key: [day, pair]
    each: Valute
    fields:
      day: { css: ValCurs, attr: Date, scope: page, type: date }
      pair: { join: "{base}/{quote}", facet: true }
      base: { css: CharCode, type: currency }
      quote: { value: RUB, type: currency }
      units: { css: Nominal, type: integer }
      rate: { css: Value, type: number, divideBy: units, label: Price of one unit }
tests:
  - file: ../pages/feeds/cbr.xml
    records:
      referenceRates:
        - { day: 2027-03-01, pair: USD/RUB, base: USD, quote: RUB, units: 1, rate: 80.5 }
        - { day: 2027-03-01, pair: JPY/RUB, base: JPY, quote: RUB, units: 100, rate: 0.5225 }
