# yaml-language-server: $schema=../../schema/template.schema.json
# CSV with a column for each series.
name: rates-boe
label: Bank of England
locale: en-GB
timezone: Europe/London
discover:
  type: form
  url: https://www.bankofengland.co.uk/boeapps/database/_iadb-fromshowcolumns.asp?csv.x=yes&CSVF=TN&UsingCodes=Y
  params:
    Datefrom: { fromDate: today-14, days: 1, format: dd/MMM/yyyy }
    Dateto: { fromDate: today, days: 1, format: dd/MMM/yyyy }
    SeriesCodes: "XUDLUSS,XUDLERS,XUDLJYS,XUDLCDS,XUDLSFS,XUDLADS,XUDLNDS,XUDLNKS,XUDLSKS,XUDLDKS,XUDLHDS,\
      XUDLSGS,XUDLSRS,XUDLZRS,XUDLTWS,XUDLBK25,XUDLBK33,XUDLBK47,XUDLBK78,XUDLBK83,XUDLBK87,\
      XUDLBK89,XUDLBK93,XUDLBK95,XUDLBK97,XUDLZOS4"
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [DATE], unpivot: true }
    fields:
      day: { column: DATE, type: date }
      base: { value: GBP, type: currency, facet: true }
      quote:
        cell: header
        type: currency
        facet: true
        map:
          XUDLUSS: USD
          XUDLERS: EUR
          XUDLJYS: JPY
          XUDLCDS: CAD
          XUDLSFS: CHF
          XUDLADS: AUD
          XUDLNDS: NZD
          XUDLNKS: NOK
          XUDLSKS: SEK
          XUDLDKS: DKK
          XUDLHDS: HKD
          XUDLSGS: SGD
          XUDLSRS: SAR
          XUDLZRS: ZAR
          XUDLTWS: TWD
          XUDLBK25: CZK
          XUDLBK33: HUF
          XUDLBK47: PLN
          XUDLBK78: ILS
          XUDLBK83: MYR
          XUDLBK87: THB
          XUDLBK89: CNY
          XUDLBK93: KRW
          XUDLBK95: TRY
          XUDLBK97: INR
          XUDLZOS4: RON
      rate: { cell: value, type: number }
tests:
  - file: ../pages/rates/boe.csv
    records:
      rates:
        - { day: 2027-03-01, base: GBP, quote: USD, rate: 1.325 }
        - { day: 2027-03-01, base: GBP, quote: EUR, rate: 1.175 }
        - { day: 2027-03-02, base: GBP, quote: USD, rate: 1.33 }
