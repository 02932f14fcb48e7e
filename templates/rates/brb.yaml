# yaml-language-server: $schema=../../schema/template.schema.json
# A page that links to a PDF for each day.
name: rates-brb
label: Bank of the Republic of Burundi
locale: fr
timezone: Africa/Bujumbura
discover:
  type: links
  start: https://www.brb.bi/en/affichagetoustauxchange
  follow: ['Cours de change du .*\.pdf$']
  match: ['\.pdf$']
  maxDepth: 1
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    table: { headers: [Acheteur] }
    fields:
      day: { heading: p, regex: "EN DATE DU (.+)", type: date }
      base:
        column: 0
        regex: "^1 ([^*]+)"
        type: currency
        facet: true
        map:
          Dollar Canadien: CAD
          Couronne Danoise: DKK
          Yen Japonais: JPY
          Couronne Norvegienne: NOK
          Livre Sterling: GBP
          Couronne Suedoise: SEK
          Dollar USA: USD
          Franc Suisse: CHF
          Shilling Kenyan: KES
          DTS: XDR
          Rand Sud-Africain: ZAR
          Dollar Australien: AUD
          Shilling Tanzanien: TZS
          Shilling Ougandais: UGX
          Franc Rwandais: RWF
          Yuan Renmimbi: CNY
          Dinar Kowetien: KWD
          Riyal Saoudien: SAR
      quote: { value: BIF, type: currency, facet: true }
      rate: { column: Cours moyen jour, type: number }
tests:
  - file: ../pages/rates/brb.pdf
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: BIF, rate: 2975.5 }
        - { day: 2027-03-01, base: EUR, quote: BIF, rate: 3350.25 }
        - { day: 2027-03-01, base: XDR, quote: BIF, rate: 4040.75 }
