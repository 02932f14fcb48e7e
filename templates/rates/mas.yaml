# yaml-language-server: $schema=../../schema/template.schema.json
# An ASP.NET form whose download button gives CSV.
name: rates-mas
label: Monetary Authority of Singapore
locale: en-SG
timezone: Asia/Singapore
discover:
  type: form
  url: https://eservices.mas.gov.sg/statistics/msb/ExchangeRates.aspx
  form: input[name$=DownloadButton]
  params:
    ctl00$ContentPlaceHolder1$StartYearDropDownList: { fromDate: today-7, days: 1, format: yyyy }
    ctl00$ContentPlaceHolder1$StartMonthDropDownList: { fromDate: today-7, days: 1, format: M }
    ctl00$ContentPlaceHolder1$EndYearDropDownList: { fromDate: today, days: 1, format: yyyy }
    ctl00$ContentPlaceHolder1$EndMonthDropDownList: { fromDate: today, days: 1, format: M }
    ctl00$ContentPlaceHolder1$FrequencyDropDownList: D
    ctl00$ContentPlaceHolder1$EndOfPeriodPerUnitCheckBoxList$0: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPerUnitCheckBoxList$1: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPerUnitCheckBoxList$2: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$0: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$1: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$2: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$3: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$4: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$5: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$6: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$7: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$8: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$9: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$10: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$11: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$12: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$13: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$14: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$15: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$16: "on"
    ctl00$ContentPlaceHolder1$EndOfPeriodPer100UnitsCheckBoxList$17: "on"
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [End of Period], unpivot: true, fillDown: true }
    fields:
      year: { column: 0 }
      month: { column: 1 }
      dayOfMonth: { column: 2 }
      day: { join: "{dayOfMonth} {month} {year}", type: date }
      base:
        cell: header
        regex: "Units? of (.+)"
        type: currency
        facet: true
        map:
          Pound Sterling: GBP
          Chinese Renminbi: CNY
          Korean Won: KRW
          Qatar Riyal: QAR
          Saudi Arabia Riyal: SAR
          UAE Dirham: AED
      quote: { value: SGD, type: currency, facet: true }
      units: { cell: header, regex: 'Per (\d+)', default: 1, type: integer }
      rate: { cell: value, type: number, divideBy: units }
tests:
  - file: ../pages/rates/mas.csv
    records:
      rates:
        - {
            year: "2027",
            month: Mar,
            dayOfMonth: "01",
            day: 2027-03-01,
            base: GBP,
            quote: SGD,
            units: 1,
            rate: 1.725,
          }
        - {
            year: "2027",
            month: Mar,
            dayOfMonth: "01",
            day: 2027-03-01,
            base: KRW,
            quote: SGD,
            units: 100,
            rate: 0.00095,
          }
        - {
            year: "2027",
            month: Mar,
            dayOfMonth: "02",
            day: 2027-03-02,
            base: GBP,
            quote: SGD,
            units: 1,
            rate: 1.73,
          }
        - {
            year: "2027",
            month: Mar,
            dayOfMonth: "02",
            day: 2027-03-02,
            base: KRW,
            quote: SGD,
            units: 100,
            rate: 0.00096,
          }
