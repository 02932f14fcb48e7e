name: bookaflat
locale: en
discover:
  type: sequence
  url: http://corpus.example/lodging/bookaflat/{id}.html
  params:
    id: { from: 1, to: 2 }
extract:
  - collection: lodgings
    fields:
      address: .popup-images h3
      surface: { css: .property-details > ul > li, regex: '(\d+) M2', type: number }
      price: { css: .property-details .price span, type: number }
      currency: { css: .property-details .price span, type: currency }
