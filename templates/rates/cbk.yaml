# yaml-language-server: $schema=../../schema/template.schema.json
# A table's JSON, with all days since 2024.
name: rates-cbk
label: Central Bank of Kenya
locale: en-KE
timezone: Africa/Nairobi
discover:
  type: form
  url: https://www.centralbank.go.ke/wp-admin/admin-ajax.php?action=get_wdtable&table_id=193
  method: POST
  params: { draw: 1, start: 0, length: -1 }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.data[*]
    fields:
      day: { json: "[0]", type: date }
      # A name such as KES / USHS prices the shilling in the other currency.
      base:
        json: "[1]"
        replace: { regex: " / .*" }
        type: currency
        facet: true
        map:
          STG POUND: GBP
          SA RAND: ZAR
          AE DIRHAM: AED
          CAN $: CAD
          S FRANC: CHF
          JPY (100): JPY
          SW KRONER: SEK
          NOR KRONER: NOK
          DAN KRONER: DKK
          IND RUPEE: INR
          HONGKONG DOLLAR: HKD
          AUSTRALIAN $: AUD
      quote:
        {
          json: "[1]",
          regex: " / (.+)",
          map: { USHS: UGX, TSHS: TZS },
          default: KES,
          type: currency,
          facet: true,
        }
      units: { json: "[1]", regex: '\((\d+)\)', default: 1, type: integer }
      rate: { json: "[2]", type: number, divideBy: units }
tests:
  - file: ../pages/rates/cbk.json
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: KES, units: 1, rate: 129.5 }
        - { day: 2027-03-01, base: JPY, quote: KES, units: 100, rate: 0.855 }
        - { day: 2027-03-01, base: KES, quote: UGX, units: 1, rate: 28.25 }
