name: dl
locale: en-US
discover: { type: links, start: "http://corpus.example/flights/dl/bos-jfk-2020-03-10.html", maxDepth: 0 }
extract:
  - collection: trips
    each: .flightcardContainer
    fields:
      miles: { css: .tblCntMileBigTxt, type: integer, list: true }
  - collection: segments
    parent: trips
    each: .mainContentCard
    key: [flight]
    fields:
      flight: { css: .flightNumber a, textNode: 0 }
      fromCity: { css: ":scope", regex: 'departure airport code (\w{3})' }
      toCity: { css: ":scope", regex: 'arrival airport code (\w{3})' }
      date: { css: .journeyDetails .airportinfo, scope: page, type: date }
      departure: { css: .text-left .trip-time, type: time }
      arrival: { css: .text-right .trip-time, type: time }
