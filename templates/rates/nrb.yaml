# yaml-language-server: $schema=../../schema/template.schema.json
# JSON in pages, with buying and selling rates.
name: rates-nrb
label: Nepal Rastra Bank
locale: en
timezone: Asia/Kathmandu
discover:
  type: form
  url: https://www.nrb.org.np/api/forex/v1/rates?page=1&per_page=100
  params:
    from: { fromDate: today-14, days: 1 }
    to: { fromDate: today, days: 1 }
  next: $.pagination.links.next
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.data.payload[*].rates[*]
    fields:
      day: { json: ^.date, type: date }
      base: { json: currency.iso3, type: currency, facet: true }
      quote: { value: NPR, type: currency, facet: true }
      units: { json: currency.unit, type: integer }
      sell: { json: sell, type: number, divideBy: units }
      rate: { json: buy, type: number, divideBy: units, averageWith: sell }
tests:
  - file: ../pages/rates/nrb.json
    records:
      rates:
        - { day: 2027-03-01, base: INR, quote: NPR, units: 100, sell: 1.605, rate: 1.6025 }
