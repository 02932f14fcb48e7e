# yaml-language-server: $schema=../../schema/template.schema.json
# JSON with an object for each day, and in it a property for each currency.
name: rates-boc
label: Bank of Canada
locale: en-CA
timezone: America/Toronto
discover:
  type: form
  url: https://www.bankofcanada.ca/valet/observations/group/FX_RATES_DAILY/json
  params:
    start_date: { fromDate: today-14, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.observations[*][?@.v]
    fields:
      day: { json: ^.d, type: date }
      base: { json: "~", regex: "^FX(...)CAD$", type: currency, facet: true }
      quote: { value: CAD, type: currency, facet: true }
      rate: { json: v, type: number }
tests:
  - file: ../pages/rates/boc.json
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: CAD, rate: 1.375 }
        - { day: 2027-03-01, base: EUR, quote: CAD, rate: 1.55 }
