name: sq
locale: en-SG
discover: { type: links, start: "http://corpus.example/flights/sq/ord-pek-2019-09-18.html", maxDepth: 0 }
extract:
  - collection: trips
    each: tr:has(> td.flight-part)
    fields:
      miles: { css: label .package--price-number:first, type: integer, list: true }
  - collection: segments
    parent: trips
    each: .flights__info.none-border
    until: .flights__info.none-border
    key: [flight]
    fields:
      flight: { css: "[id^=originFlight]", regex: 'FLIGHT (\w+)' }
      fromCity: { css: "[id^=originTime]", regex: "[A-Z]{3}" }
      toCity: { css: "[id^=destinationTime]", regex: "[A-Z]{3}" }
      dayAndMonth: { css: "[id^=originDate]", regex: '\d+ \w+' }
      year: { css: "#departureDateString", attr: value, regex: '\d{4}', scope: page }
      date: { join: "{dayAndMonth} {year}", type: date }
      departure: { css: "[id^=originTime]", type: time }
      arrival: { css: "[id^=destinationTime]", type: time }
