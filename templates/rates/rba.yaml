# yaml-language-server: $schema=../../schema/template.schema.json
# CSV with ten rows of headings, and a column for each currency.
name: rates-rba
label: Reserve Bank of Australia
locale: en-AU
timezone: Australia/Sydney
discover:
  type: links
  start: https://www.rba.gov.au/statistics/tables/csv/f11.1-data.csv
  maxDepth: 0
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Units], unpivot: true }
    fields:
      day: { column: Units, type: date }
      base: { value: AUD, type: currency, facet: true }
      quote: { cell: header, map: { Index: null, SDR: XDR }, required: true, type: currency, facet: true }
      rate: { cell: value, type: number }
tests:
  - file: ../pages/rates/rba.csv
    records:
      rates:
        - { day: 2027-03-01, base: AUD, quote: USD, rate: 0.665 }
        - { day: 2027-03-01, base: AUD, quote: XDR, rate: 0.495 }
        - { day: 2027-03-02, base: AUD, quote: USD, rate: 0.67 }
        - { day: 2027-03-02, base: AUD, quote: XDR, rate: 0.5 }
