name: auto-aol
locale: en-US
discover:
  type: sequence
  url: http://corpus.example/swde/auto-aol/{id}.html
  params:
    id: { from: 0, to: 9, pad: 4 }
extract:
  - collection: cars
    fields:
      model: "#page_title h1"
      price: { css: .retailPrice .msrp, type: number }
      fuel_economy: .mpg .value
