# yaml-language-server: $schema=../../schema/template.schema.json
# A table's JSON, which needs a nonce from the table's page.
name: rates-boja
label: Bank of Jamaica
locale: en-JM
timezone: America/Jamaica
fetch:
  timeoutMs: 120000
  before:
    - url: https://boj.org.jm/market/foreign-exchange/counter-rates/
      fields: { nonce: { css: "#wdtNonceFrontendServerSide_134", attr: value } }
discover:
  type: form
  url: https://boj.org.jm/wp-admin/admin-ajax.php?action=get_wdtable&table_id=134
  method: POST
  params: { draw: 1, start: 0, length: -1, wdtNonce: "{nonce}" }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.data[*]
    fields:
      day: { json: "[0]", type: date }
      base:
        json: "[1]"
        type: currency
        facet: true
        required: true
        map:
          BAHAMAS DOLLAR: BSD
          BARBADOS DOLLAR: BBD
          CANADA DOLLAR: CAD
          CAYMAN DOLLAR: KYD
          DOMINICAN REP. PESO: DOP
          E. C. DOLLAR: XCD
          GREAT BRITAIN POUND: GBP
          GUYANA DOLLAR: GYD
          NORTHERN IRELAND POUND: null
          U.S. DOLLAR: USD
      quote: { value: JMD, type: currency, facet: true }
      sell: { json: "[5]", type: number }
      rate: { json: "[2]", type: number, averageWith: sell }
tests:
  - file: ../pages/rates/boja.json
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: JMD, sell: 160, rate: 158 }
