# yaml-language-server: $schema=../../schema/template.schema.json
# XML for one day at a time.
name: rates-nbk
label: National Bank of Kazakhstan
locale: en
timezone: Asia/Almaty
discover:
  type: form
  url: https://nationalbank.kz/rss/get_rates.cfm
  params:
    fdate: { fromDate: today-6, days: 7, format: dd.MM.yyyy }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    each: item
    fields:
      day: { css: rates > date, scope: page, type: date, format: dd.MM.yyyy }
      base: { css: title, type: currency, facet: true }
      quote: { value: KZT, type: currency, facet: true }
      units: { css: quant, type: integer }
      rate: { css: description, type: number, divideBy: units }
tests:
  - file: ../pages/rates/nbk.xml
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: KZT, units: 1, rate: 505.5 }
        - { day: 2027-03-01, base: AMD, quote: KZT, units: 10, rate: 1.325 }
