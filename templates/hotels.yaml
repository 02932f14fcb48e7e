# yaml-language-server: $schema=../schema/template.schema.json
# Hotels and their rooms, found by counting through the ids in the URL.
name: hotels
label: Lantern Stays
locale: en-US
discover:
  type: sequence
  url: http://127.0.0.1:4001/hotels/{id}.html
  params:
    id: { from: 1, to: 140 }
extract:
  - collection: hotels
    key: [id]
    fields:
      id: { param: id, type: integer }
      name: { css: h1.hotel-name, required: true }
      address: .address
      city: { from: address, regex: ", ([^,]+)$", facet: true }
      stars: { css: .stars, attr: data-stars, type: integer, facet: true }
      rating: { afterLabel: Guest rating, type: number }
      reviews: { afterLabel: Reviews, type: integer, track: false }
      checkIn: { afterLabel: Check-in, type: time }
      location: { afterLabel: Coordinates, type: geo }
      amenities: { css: .amenities li, list: true, facet: true }
      description: .description
  - collection: rooms
    each: table.rooms tr.room
    parent: hotels
    key: [type]
    fields:
      type: { css: td.type, facet: true }
      sleeps: { css: td.sleeps, type: integer }
      breakfast: { css: td.breakfast, type: boolean }
      price: { css: td.price, type: number, currency: currency, map: { Sold out: null } }
      currency: { css: td.price, type: currency, map: { Sold out: null }, facet: true }
tests:
  - file: pages/hotels.html
    url: http://127.0.0.1:4001/hotels/7.html
    records:
      hotels:
        - {
            id: 7,
            name: Harbour Light Inn,
            address: "12 Quay Street, Singapore",
            city: Singapore,
            stars: 4,
            rating: 8.6,
            reviews: 1204,
            checkIn: 14:00:00,
            location: { lat: 1.285, lng: 103.852 },
            amenities: [Pool, Wi-Fi],
            description: A small inn by the water.,
          }
      rooms:
        - { type: Double, sleeps: 2, breakfast: true, price: 120.5, currency: EUR }
        - { type: Suite, sleeps: 4, breakfast: false, price: null, currency: null }
