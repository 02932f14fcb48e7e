// Two more sites that sell most of the same hotels, each with its own spellings, prices and currency.
import { allHotels, type Hotel } from './hotel-data.ts'
import { link, renderEach, type Site } from './layout.ts'
import { seededRandom } from './random.ts'

const PAGE_SIZE = 20

interface Reseller extends Omit<Site, 'render' | 'menu'> {
  /** What it charges for a euro. */
  perEuro: number
  renderHotel(hotel: Hotel, prices: [room: string, price: number][]): string
}

function createResellerSite({ perEuro, renderHotel, ...site }: Reseller): Site {
  const cards = allHotels().flatMap((hotel) => {
    const random = seededRandom(`${site.name} ${hotel.id}`)
    if (random.between(1, 5) === 1) return []
    const factor = ((random.between(85, 115) / 100) * perEuro) / hotel.city.money[1]
    const prices = hotel.rooms.flatMap(({ type, price }): [string, number][] =>
      price === undefined ? [] : [[type, Math.round(price * factor)]],
    )
    return renderHotel(hotel, prices)
  })
  return {
    ...site,
    menu: [['All hotels', site.home]],
    render({ pathname, searchParams }) {
      const page = Number(searchParams.get('page') ?? 1)
      const shown = page >= 1 ? cards.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) : []
      if (pathname !== site.home || shown.length === 0) return undefined
      const next = page * PAGE_SIZE < cards.length ? link('Next', `?page=${page + 1}`) : ''
      const content = `<h1>Hotels</h1>\n<ul class="cards">${shown.join('\n')}</ul>\n<nav class="pager">${next}</nav>`
      return { title: 'Hotels', content }
    },
  }
}

const withoutAccents = (text: string): string =>
  text.normalize('NFD').replace(/\p{M}/gu, '').replaceAll('Đ', 'D').replaceAll('đ', 'd')

export const createResellerSites = (): Site[] => [
  createResellerSite({
    name: 'Roam',
    home: '/roam/',
    tagline: 'Hotels in US dollars',
    color: '#1d4f91',
    perEuro: 1.09,
    renderHotel: ({ id, name, street, city, stars, lat, lng }, prices) =>
      `<li class="stay" data-id="${7000 + id * 3}" data-position="${Number(lat).toFixed(3)},${Number(lng).toFixed(3)}">
<div><h3>${withoutAccents(name)
        .replace(/^The /, '')
        .replace(/^Khach san (.+)/, '$1 Hotel')}</h3>
<p><span class="street">${withoutAccents(street).replace('Street', 'St').replace('Boulevard', 'Blvd')}</span>,
<span class="city">${city.name}</span></p><p><span class="class">${stars}</span>-star</p></div>
<div>${renderEach(prices, ([room, price]) => `<p class="offer"><span>${room}</span> <b>$${price}</b></p>`)}</div></li>`,
  }),
  createResellerSite({
    name: 'Merlion Travel',
    home: '/merlion/',
    tagline: 'Hotels in Singapore dollars',
    color: '#a1262d',
    perEuro: 1.46,
    renderHotel: ({ id, name, street, city }, prices) =>
      `<li class="house" id="h${id + 400}"><div><h3>${name.toUpperCase()}</h3>
<address>${street.replace(/^(\d+) (.+)/, '$2 $1')} · ${city.name}</address></div>
<div><dl>${renderEach(prices, ([room, price]) => `<dt>${room}</dt><dd>S$${price}.00</dd>`)}</dl></div></li>`,
  }),
]
