# yaml-language-server: $schema=../../schema/template.schema.json
# SDMX as CSV: the rates of the German mark, which end with 1998.
name: rates-bbk
label: Deutsche Bundesbank
locale: en
timezone: Europe/Berlin
discover:
  type: form
  url: https://api.statistiken.bundesbank.de/rest/data/BBEX3/D..DEM.AA.AC.000?format=sdmx_csv
  params: { startPeriod: "1998-12-01", endPeriod: "1998-12-30" }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [TIME_PERIOD, OBS_VALUE] }
    fields:
      day: { column: TIME_PERIOD, type: date }
      base: { column: BBK_STD_CURRENCY, type: currency, facet: true }
      quote: { value: DEM, type: currency, facet: true }
      units: { column: BBK_TITLE, regex: '/ ([\d ]+) [A-Z]{3} =', type: integer }
      rate: { column: OBS_VALUE, map: { .: null }, required: true, type: number, divideBy: units }
tests:
  - file: ../pages/rates/bbk.csv
    records:
      rates:
        - { day: 1998-12-01, base: USD, quote: DEM, units: 1, rate: 1.65 }
        - { day: 1998-12-01, base: ITL, quote: DEM, units: 1000, rate: 0.00101 }
