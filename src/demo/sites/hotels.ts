import { allHotels, cities, type Hotel, type Room } from './hotel-data.ts'
import { formatAmount, link, renderEach, type Site, type SitePage } from './layout.ts'

const perPage = 12

const hotelPath = ({ id }: Hotel): string => `/hotels/${id}.html`
const renderStars = ({ stars }: Hotel): string =>
  `<span class="stars" data-stars="${stars}">${'★'.repeat(stars)}</span>`

function formatPrice({ city }: Hotel, price?: number): string {
  return price === undefined ? 'Sold out' : city.money[0].replace('#', formatAmount(price))
}

function roomRow(hotel: Hotel, { type, sleeps, price, hasBreakfast }: Room): string {
  return `<tr class="room"><td class="type">${type}</td><td class="sleeps">${sleeps}</td>
<td class="breakfast">${hasBreakfast ? 'Yes' : 'No'}</td><td class="price">${formatPrice(hotel, price)}</td></tr>`
}

function hotelPage(hotel: Hotel, hotels: Hotel[]): SitePage {
  const nearby = hotels.filter(({ city, id }) => city === hotel.city && id !== hotel.id).slice(0, 3)
  const content = `<nav class="crumbs">${link('Hotels', '/hotels/')} › ${link(hotel.city.name, `/hotels/?city=${hotel.city.name}`)}</nav>
<article class="hotel">
<h1 class="hotel-name">${hotel.name}</h1>
${renderStars(hotel)}
<p class="address">${hotel.street}, ${hotel.city.name}</p>
<p class="description">${hotel.description}</p>
<ul class="tags amenities">${renderEach(hotel.amenities, (amenity) => `<li>${amenity}</li>`)}</ul>
<dl class="facts">
<dt>Guest rating</dt><dd>${formatAmount(hotel.rating, 1)} / 10</dd>
<dt>Reviews</dt><dd>${formatAmount(hotel.reviews)}</dd>
<dt>Check-in</dt><dd>${hotel.checkIn}</dd>
<dt>Coordinates</dt><dd>${hotel.lat}, ${hotel.lng}</dd>
</dl>
<h2>Rooms</h2>
<table class="rooms">
<thead><tr><th>Room</th><th>Sleeps</th><th>Breakfast</th><th>Price per night</th></tr></thead>
<tbody>${renderEach(hotel.rooms, (room) => roomRow(hotel, room))}</tbody>
</table>
</article>
<aside><h3>Also in this city</h3><ul>${renderEach(nearby, (other) => `<li>${link(other.name, hotelPath(other))}</li>`)}</ul></aside>`
  return { title: hotel.name, content }
}

function card(hotel: Hotel): string {
  return `<li class="hotel-card">
<div><h3>${link(hotel.name, hotelPath(hotel))}</h3> ${renderStars(hotel)} <p class="address">${hotel.street}, ${hotel.city.name}</p></div>
<div><p>Rating <b class="rating">${formatAmount(hotel.rating, 1)}</b></p>
<p>from <span class="price">${formatPrice(hotel, hotel.rooms.find(({ price }) => price)?.price)}</span></p></div>
</li>`
}

function listPage({ searchParams }: URL, hotels: Hotel[]): SitePage | undefined {
  const city = cities.find(({ name }) => name === searchParams.get('city'))
  const page = Number(searchParams.get('page') ?? 1)
  const listed = hotels.filter((hotel) => !city || hotel.city === city)
  const shown = page >= 1 ? listed.slice((page - 1) * perPage, page * perPage) : []
  if (shown.length === 0) return undefined
  const title = city ? `Hotels in ${city.name}` : 'All hotels'
  const next = `<a class="next" rel="next" href="?${city ? `city=${city.name}&amp;` : ''}page=${page + 1}">Next page</a>`
  const content = `<h1>${title}</h1>
<ul class="tags cities">${renderEach(cities, ({ name }) => `<li>${link(name, `/hotels/?city=${name}`)}</li>`)}</ul>
<ul class="cards">${renderEach(shown, card)}</ul>
<nav class="pager"><span>Page ${page} of ${Math.ceil(listed.length / perPage)}</span> ${page * perPage < listed.length ? next : ''}</nav>`
  return { title, content }
}

export function hotelSite(): Site {
  const hotels = allHotels()
  return {
    name: 'Lantern Stays',
    home: '/hotels/',
    tagline: 'Hotels in seven cities',
    color: '#0b6b63',
    menu: [
      ['All hotels', '/hotels/'],
      ['Flights', '/flights/'],
      ['Exchange rates', '/bank/'],
    ],
    render(url) {
      if (url.pathname === '/hotels/') return listPage(url, hotels)
      const hotel = hotels.find((hotel) => hotelPath(hotel) === url.pathname)
      return hotel && hotelPage(hotel, hotels)
    },
  }
}
