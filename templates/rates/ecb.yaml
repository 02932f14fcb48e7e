# yaml-language-server: $schema=../../schema/template.schema.json
# SDMX as CSV, with a row for each currency and day.
name: rates-ecb
label: European Central Bank
locale: en
timezone: Europe/Berlin
discover:
  type: form
  url: https://data-api.ecb.europa.eu/service/data/EXR/D..EUR.SP00.A?format=csvdata
  params:
    startPeriod: { fromDate: today-14, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [TIME_PERIOD, OBS_VALUE] }
    fields:
      day: { column: TIME_PERIOD, type: date }
      base: { value: EUR, type: currency, facet: true }
      quote: { column: CURRENCY, type: currency, facet: true }
      rate: { column: OBS_VALUE, type: number }
tests:
  - file: ../pages/rates/ecb.csv
    records:
      rates:
        - { day: 2027-03-01, base: EUR, quote: USD, rate: 1.125 }
        - { day: 2027-03-01, base: EUR, quote: JPY, rate: 170.5 }
