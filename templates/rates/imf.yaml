# yaml-language-server: $schema=../../schema/template.schema.json
# A month's representative rates, as tab-separated text with a column for each day.
name: rates-imf
label: International Monetary Fund
locale: en-US
timezone: America/New_York
discover:
  type: form
  url: https://www.imf.org/external/np/fin/data/rms_mth.aspx?reportType=REP&tsvflag=Y
  params:
    SelectDate: { fromDate: today-1, days: 1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Currency], unpivot: true }
    fields:
      day: { cell: header, type: date }
      # A name that ends in (1) is priced in US dollars. For the others, the US dollar is priced.
      base:
        column: Currency
        regex: '^(.+)\(1\)$'
        map: { U.K. pound: GBP, Botswana pula: BWP }
        default: USD
        type: currency
        facet: true
      quote:
        column: Currency
        replace: { regex: '^.+\(1\)$', with: USD }
        type: currency
        facet: true
        required: true
        map:
          U.S. dollar: null
          Korean won: KRW
          Saudi Arabian riyal: SAR
          Trinidadian dollar: TTD
          U.A.E. dirham: AED
      rate: { cell: value, map: { NA: null }, required: true, type: number }
tests:
  - file: ../pages/rates/imf.tsv
    records:
      rates:
        - { day: 2027-03-01, base: EUR, quote: USD, rate: 1.125 }
        - { day: 2027-03-01, base: USD, quote: KRW, rate: 1400.5 }
        - { day: 2027-03-02, base: USD, quote: KRW, rate: 1402 }
