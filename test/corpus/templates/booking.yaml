name: booking
locale: en
discover:
  type: sequence
  url: http://corpus.example/lodging/booking/{id}.html
  params:
    id: { from: 1, to: 2 }
extract:
  - collection: lodgings
    fields:
      title: { css: "#hp_hotel_name", omit: .bui-badge }
      address: .hp_address_subtitle
