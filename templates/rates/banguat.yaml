# yaml-language-server: $schema=../../schema/template.schema.json
# A SOAP service that gives the US dollar for a range of days.
name: rates-banguat
label: Bank of Guatemala
locale: es-GT
timezone: America/Guatemala
discover:
  type: form
  url: https://www.banguat.gob.gt/variables/ws/TipoCambio.asmx
  contentType: text/xml; charset=utf-8
  body: |
    <?xml version="1.0" encoding="utf-8"?>
    <soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/">
      <soap:Body>
        <TipoCambioRango xmlns="http://www.banguat.gob.gt/variables/ws/">
          <fechainit>{start}</fechainit>
          <fechafin>{end}</fechafin>
        </TipoCambioRango>
      </soap:Body>
    </soap:Envelope>
  params:
    start: { fromDate: today-14, days: 1, format: dd/MM/yyyy }
    end: { fromDate: today, days: 1, format: dd/MM/yyyy }
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    each: Var
    fields:
      day: { css: fecha, type: date }
      base: { value: USD, type: currency, facet: true }
      quote: { value: GTQ, type: currency, facet: true }
      sell: { css: venta, type: number }
      rate: { css: compra, type: number, averageWith: sell }
tests:
  - file: ../pages/rates/banguat.xml
    records:
      rates:
        - { day: 2027-03-01, base: USD, quote: GTQ, sell: 7.8, rate: 7.7 }
