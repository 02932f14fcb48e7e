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
