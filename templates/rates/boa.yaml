# yaml-language-server: $schema=../../schema/template.schema.json
# A page that links to a workbook with a sheet for each currency.
name: rates-boa
label: Bank of Algeria
locale: fr
timezone: Africa/Algiers
discover:
  type: links
  start: https://www.bank-of-algeria.dz/donnees-historiques/
  follow: ['journalier\.xlsx$']
  match: ['\.xlsx$']
  maxDepth: 1
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [], sheet: "* - DZD" }
    fields:
      day: { column: 0, type: date }
      base: { heading: h2, regex: "^[A-Z]{3}", type: currency, facet: true }
      quote: { value: DZD, type: currency, facet: true }
      units: { from: base, regex: JPY, map: { JPY: 100 }, default: 1, type: integer }
      rate: { column: 1, type: number, divideBy: units }
tests:
  - file: ../pages/rates/boa.xlsx
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: DZD, units: 1, rate: 130.5 }
        - { day: 2027-03-01, base: JPY, quote: DZD, units: 100, rate: 0.8525 }
