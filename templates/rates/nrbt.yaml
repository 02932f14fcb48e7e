# yaml-language-server: $schema=../../schema/template.schema.json
# A workbook with buying, middle and selling rates side by side, and a column for each currency.
name: rates-nrbt
label: National Reserve Bank of Tonga
locale: en-NZ
timezone: Pacific/Tongatapu
discover:
  type: links
  start: https://www.reservebank.to/data/docs/fmarkets/exrates/average_daily_exchange_rates.xlsx
  maxDepth: 0
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [AUD], unpivot: true }
    fields:
      day: { column: 0, type: date }
      base: { value: TOP, type: currency, facet: true }
      quote:
        cell: header
        replace: { regex: '(?s)^.*\b(BUY|SELL)\b.*|^.*MID\s+', with: $1 }
        map: { BUY: null, SELL: null }
        required: true
        type: currency
        facet: true
      rate: { cell: value, type: number }
tests:
  - file: ../pages/rates/nrbt.xlsx
    records:
      rates:
        - { day: 2027-03-01, base: TOP, quote: AUD, rate: 0.65 }
        - { day: 2027-03-01, base: TOP, quote: USD, rate: 0.42 }
        - { day: 2027-03-02, base: TOP, quote: AUD, rate: 0.655 }
        - { day: 2027-03-02, base: TOP, quote: USD, rate: 0.425 }
