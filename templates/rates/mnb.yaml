# yaml-language-server: $schema=../../schema/template.schema.json
# A SOAP service whose result is an XML document of its own.
name: rates-mnb
label: Central Bank of Hungary
locale: hu
timezone: Europe/Budapest
fetch:
  headers: { SOAPAction: "http://www.mnb.hu/webservices/MNBArfolyamServiceSoap/GetExchangeRates" }
discover:
  type: form
  url: http://www.mnb.hu/arfolyamok.asmx
  contentType: text/xml; charset=utf-8
  body: |
    <?xml version="1.0" encoding="utf-8"?>
    <soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/" xmlns:web="http://www.mnb.hu/webservices/">
      <soap:Body>
        <web:GetExchangeRates>
          <web:startDate>{start}</web:startDate>
          <web:endDate>{end}</web:endDate>
          <web:currencyNames>{codes}</web:currencyNames>
        </web:GetExchangeRates>
      </soap:Body>
    </soap:Envelope>
  params:
    start: { fromDate: today-14, days: 1 }
    end: { fromDate: today, days: 1 }
    codes: AUD,BRL,CAD,CHF,CNY,CZK,DKK,EUR,GBP,HKD,IDR,ILS,INR,ISK,JPY,KRW,MXN,MYR,NOK,NZD,PHP,PLN,RON,RSD,RUB,SEK,SGD,THB,TRY,UAH,USD,ZAR
extract:
  - collection: rates
    accumulate: true
    key: [day, base, quote]
    each: Day > Rate
    fields:
      day: { heading: Day, attr: date, type: date }
      base: { attr: curr, type: currency, facet: true }
      quote: { value: HUF, type: currency, facet: true }
      units: { attr: unit, type: integer }
      rate: { css: ":scope", type: number, divideBy: units }
tests:
  - file: ../pages/rates/mnb.xml
    records:
      rates:
        - { day: 2027-03-01, base: EUR, quote: HUF, units: 1, rate: 395.5 }
        - { day: 2027-03-01, base: JPY, quote: HUF, units: 100, rate: 2.3225 }
