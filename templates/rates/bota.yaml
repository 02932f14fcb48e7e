# yaml-language-server: $schema=../../schema/template.schema.json
# A form with a token, which is answered with an HTML table.
name: rates-bota
label: Bank of Tanzania
locale: en-GB
timezone: Africa/Dar_es_Salaam
discover:
  type: form
  url: https://www.bot.go.tz/ExchangeRate/previous_rates
  form: form[action$=previous_rates]
  params:
    dateFrom: { fromDate: today-14, days: 1, format: MM/dd/yyyy }
    dateTo: { fromDate: today, days: 1, format: MM/dd/yyyy }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Currency, Mean] }
    fields:
      day: { column: Date, type: date }
      base: { column: Currency, type: currency, facet: true }
      quote: { value: TZS, type: currency, facet: true }
      # The site puts commas among the decimals too: 2,602.0,545.
      rate: { column: Mean, replace: { regex: "," }, type: number }
tests:
  - file: ../pages/rates/bota.html
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: TZS, rate: 2600.125 }
