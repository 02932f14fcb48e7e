# yaml-language-server: $schema=../../schema/template.schema.json
# XML with a time series for each currency, known by its number.
name: rates-sbi
label: Central Bank of Iceland
locale: en-US
timezone: Atlantic/Reykjavik
discover:
  type: form
  url: https://sedlabanki.is/xmltimeseries/Default.aspx?Type=xml
  params:
    GroupID: [9, 7]
    DagsFra: { fromDate: today-14, days: 1 }
    DagsTil: { fromDate: today, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    each: Entry
    fields:
      day: { css: Date, regex: '^\S+', type: date }
      base:
        heading: TimeSeries
        attr: ID
        type: currency
        facet: true
        map:
          29: CNY
          31: PLN
          35: NGN
          36: TWD
          37: KRW
          38: SRD
          39: AUD
          40: NZD
          41: HKD
          42: HUF
          43: ILS
          44: ZAR
          45: SGD
          46: MXN
          48: TRY
          50: INR
          52: CZK
          53: BRL
          74: THB
          288: JMD
          3503: SAR
          4055: USD
          4061: DKK
          4064: EUR
          4085: JPY
          4088: CAD
          4091: NOK
          4097: XDR
          4103: GBP
          4106: CHF
          4109: SEK
          19254: KWD
      quote: { value: ISK, type: currency, facet: true }
      rate: { css: Value, type: number }
tests:
  - file: ../pages/rates/sbi.xml
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: ISK, rate: 125.5 }
        - { day: 2027-03-01, base: EUR, quote: ISK, rate: 142.25 }
