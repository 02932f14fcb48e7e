# yaml-language-server: $schema=../../schema/template.schema.json
# A form with a token, which is answered with a workbook.
name: rates-cbe
label: Central Bank of Egypt
locale: en-GB
timezone: Africa/Cairo
fetch:
  before:
    - url: https://www.cbe.org.eg/en/economic-research/statistics/cbe-exchange-rates/historical-data
      fields: { token: { css: "input[name=__RequestVerificationToken]", attr: value } }
discover:
  type: form
  url: https://www.cbe.org.eg/api/statistics/GetHistoricalData
  contentType: application/x-www-form-urlencoded
  body: "__RequestVerificationToken={token}&DataSourceId=19CFFDDBFF494350A5E9C6A4397FC7DF&\
    FallbackUrl=/en/economic-research/statistics/cbe-exchange-rates/historical-data&LanguageName=en&\
    FromDateRaw={start}&ToDateRaw={end}&SubmitAction=2&SelectedSelectOptions=US+Dollar&\
    SelectedSelectOptions=Euro&SelectedSelectOptions=Pound+Sterling&\
    SelectedSelectOptions=Canadian+Dollar&SelectedSelectOptions=Danish+Krone&\
    SelectedSelectOptions=Norwegian+Krone&SelectedSelectOptions=Swedish+Krona&\
    SelectedSelectOptions=Swiss+Franc&SelectedSelectOptions=Japanese+Yen+100&\
    SelectedSelectOptions=Saudi+Riyal&SelectedSelectOptions=Kuwaiti+Dinar&\
    SelectedSelectOptions=UAE+Dirham&SelectedSelectOptions=Australian+Dollar&\
    SelectedSelectOptions=Bahraini+Dinar&SelectedSelectOptions=Omani+Riyal&\
    SelectedSelectOptions=Qatari+Riyal&SelectedSelectOptions=Jordanian+Dinar&\
    SelectedSelectOptions=Chinese+Yuan"
  params:
    start: { fromDate: today-14, days: 1, format: dd/MM/yyyy }
    end: { fromDate: today, days: 1, format: dd/MM/yyyy }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Date, Currency] }
    fields:
      day: { column: Date, type: date }
      base:
        column: Currency
        type: currency
        facet: true
        map:
          Japanese Yen 100: JPY
          Pound Sterling: GBP
          Omani Riyal: OMR
          UAE Dirham: AED
      quote: { value: EGP, type: currency, facet: true }
      units: { column: Currency, regex: '\d+$', default: 1, type: integer }
      sell: { column: Sell, type: number, divideBy: units }
      rate: { column: Buy, type: number, divideBy: units, averageWith: sell }
tests:
  - file: ../pages/rates/cbe.xlsx
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: EGP, units: 1, sell: 48.7, rate: 48.6 }
        - { day: 2027-03-01, base: JPY, quote: EGP, units: 100, sell: 0.32, rate: 0.315 }
