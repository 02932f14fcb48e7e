# yaml-language-server: $schema=../../schema/template.schema.json
# JSON with one array of dates and one of values for each series.
name: rates-boj
label: Bank of Japan
locale: en
timezone: Asia/Tokyo
discover:
  type: form
  url: https://www.stat-search.boj.or.jp/api/v1/getDataCode?db=FM08&code=FXERD04,FXERD34&format=json&lang=en
  params:
    startDate: { fromDate: today-14, days: 1, format: yyyyMM }
    endDate: { fromDate: today, days: 1, format: yyyyMM }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.RESULTSET[*].VALUES.VALUES[?@ != null]
    fields:
      day: { json: "^.SURVEY_DATES[~]", type: date, format: yyyyMMdd }
      base: { json: ^^.SERIES_CODE, map: { FXERD04: USD, FXERD34: EUR }, type: currency, facet: true }
      quote: { json: ^^.SERIES_CODE, map: { FXERD04: JPY, FXERD34: USD }, type: currency, facet: true }
      rate: { json: $, type: number }
tests:
  - file: ../pages/rates/boj.json
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: JPY, rate: 151.5 }
        - { day: 2027-03-01, base: EUR, quote: USD, rate: 1.125 }
