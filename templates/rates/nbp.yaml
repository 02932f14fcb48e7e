# yaml-language-server: $schema=../../schema/template.schema.json
# JSON with a table for each day. Table A has the common currencies, and table B the others.
name: rates-nbp
label: National Bank of Poland
locale: pl
timezone: Europe/Warsaw
discover:
  type: form
  url: https://api.nbp.pl/api/exchangerates/tables/{table}/{start}/{end}/?format=json
  params:
    table: [A, B]
    start: { fromDate: today-14, days: 1 }
    end: { fromDate: today, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $[*].rates[*]
    fields:
      day: { json: ^.effectiveDate, type: date }
      base: { json: code, type: currency, facet: true }
      quote: { value: PLN, type: currency, facet: true }
      rate: { json: mid, type: number }
tests:
  - file: ../pages/rates/nbp.json
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: PLN, rate: 3.75 }
        - { day: 2027-03-01, base: EUR, quote: PLN, rate: 4.225 }
