# yaml-language-server: $schema=../../schema/template.schema.json
# JSON-stat in pages: the rates of the escudo, which end with 1998.
name: rates-bdp
label: Bank of Portugal
locale: en
timezone: Europe/Lisbon
discover:
  type: form
  url: https://bpstat.bportugal.pt/data/v1/domains/29/datasets/23e0cdd56bddb4ad3016a9c3ad63a539/?dim_cats=40:4263&lang=EN&page=1
  params: { obs_since: "1998-12-01", obs_to: "1998-12-31" }
  next: $.extension.next_page
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    json: $.observations[*]
    fields:
      day: { json: reference_date.id, type: date }
      base:
        json: "['12'].id"
        type: currency
        facet: true
        map:
          710: AUD
          711: ATS
          714: BEF
          719: CAD
          720: CVE
          731: DKK
          737: FIM
          738: FRF
          739: DEM
          741: GRD
          754: IEP
          756: ITL
          758: JPY
          771: MOP
          783: NLG
          788: NOK
          807: ZAR
          809: ESP
          814: SEK
          815: CHF
          824: GBP
          826: USD
          846: BRL
          2777: XEU
      quote: { value: PTE, type: currency, facet: true }
      rate: { json: value, type: number }
tests:
  - file: ../pages/rates/bdp.json
    records:
      rates:
        - { day: 1998-12-02, base: USD, quote: PTE, rate: 170.5 }
        - { day: 1998-12-02, base: GBP, quote: PTE, rate: 285.25 }
