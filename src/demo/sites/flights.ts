import { dayFromToday, formatAmount, longDate, renderEach, type Site, type SitePage } from './layout.ts'
import { seededRandom } from './random.ts'

/** `position` is in minutes of flight along one line, which gives each route's duration. */
export const airports = [
  { code: 'PEK', city: 'Beijing', position: 0 },
  { code: 'PVG', city: 'Shanghai', position: 80 },
  { code: 'HAN', city: 'Hà Nội', position: 190 },
  { code: 'DAD', city: 'Đà Nẵng', position: 225 },
  { code: 'SIN', city: 'Singapore', position: 340 },
]
type Airport = (typeof airports)[number]

const airlines = [
  ['JA', 'Jade Air'],
  ['LT', 'Lotus Airways'],
  ['MN', 'Monsoon Express'],
] as const
const perPage = 6

interface FlightSearch {
  origin: Airport
  destination: Airport
  date: string
}

interface Flight {
  number: string
  airline: string
  departure: string
  arrival: string
  minutes: number
  price: number
  seats: number
}

const formatTime = (minutes: number): string => new Date(minutes * 60_000).toISOString().slice(11, 16)

/** A route's timetable is the same every day; fares and seats change. */
export function listFlights({ origin, destination, date }: FlightSearch): Flight[] {
  const route = `${origin.code}-${destination.code}`
  const timetable = seededRandom(route)
  const fares = seededRandom(`${route} ${date}`)
  const minutes = 45 + Math.abs(origin.position - destination.position)
  const isServed = origin !== destination && !(route.includes('PEK') && route.includes('DAD'))
  return Array.from({ length: isServed ? timetable.between(2, 8) : 0 }, (_, index) => {
    const [prefix, airline] = timetable.pick(airlines)
    const departure = 360 + index * 95 + timetable.between(0, 12) * 5
    return {
      number: `${prefix}${timetable.between(10, 99)}${index}`,
      airline,
      departure: formatTime(departure),
      arrival: formatTime(departure + minutes),
      minutes,
      price: (minutes * 80 + fares.between(2000, 19_000)) / 100,
      seats: fares.between(2, 40),
    }
  })
}

function renderFlight({ number, airline, departure, arrival, minutes, price, seats }: Flight): string {
  return `<li class="flight">
<div><h3 class="number">${number}</h3><p class="airline">${airline}</p></div>
<div><b class="departure">${departure}</b> → <b class="arrival">${arrival}</b>
<p><small class="duration">${minutes} min</small></p></div>
<div><p class="fare">$${formatAmount(price, 2)}</p>
<small class="seats">${seats} seats left</small></div>
</li>`
}

function form({ origin, destination, date }: FlightSearch): string {
  const select = (name: string, chosen: Airport): string =>
    `<select name="${name}">${renderEach(airports, ({ code, city }) => `<option value="${code}"${code === chosen.code ? ' selected' : ''}>${city} (${code})</option>`)}</select>`
  return `<form id="search" action="/flights/search">
<label>From ${select('origin', origin)}</label>
<label>To ${select('destination', destination)}</label>
<label>On <input type="date" name="date" value="${date}" required></label>
<button>Search</button>
</form>`
}

function resultsPage({ searchParams }: URL): SitePage | undefined {
  const [origin, destination] = ['origin', 'destination'].map((name) =>
    airports.find(({ code }) => code === searchParams.get(name)),
  )
  const date = searchParams.get('date') ?? ''
  const page = Number(searchParams.get('page') ?? 1)
  if (!origin || !destination || !(page >= 1) || new Date(date).toJSON()?.slice(0, 10) !== date)
    return undefined

  const search = { origin, destination, date }
  const flights = listFlights(search).map(renderFlight)
  const query = `origin=${origin.code}&amp;destination=${destination.code}&amp;date=${date}&amp;page=${page + 1}`
  const next =
    page * perPage < flights.length ? `<a class="next" rel="next" href="?${query}">Later flights</a>` : ''
  const results = flights.length
    ? `<ul class="cards">${flights.slice((page - 1) * perPage, page * perPage).join('\n')}</ul>
<nav class="pager"><small>Times are in the zone of departure.</small> ${next}</nav>`
    : '<p class="no-flights">No flights on this route.</p>'
  const title = `${origin.city} to ${destination.city}`
  return {
    title,
    content: `${form(search)}\n<h1>${title}</h1>\n<p class="day">${longDate(date)}</p>\n${results}`,
  }
}

function homePage(): SitePage {
  const search = {
    origin: airports[0] as Airport,
    destination: airports[1] as Airport,
    date: dayFromToday(1),
  }
  const title = 'Where would you like to go?'
  return {
    title,
    content: `<h1>${title}</h1>\n<p>Compare three airlines between five cities.</p>\n${form(search)}`,
  }
}

export const flightSite: Site = {
  name: 'Heron Fares',
  home: '/flights/',
  tagline: 'Flights across Asia',
  color: '#1d4f9c',
  menu: [
    ['Search', '/flights/'],
    ['Hotels', '/hotels/'],
    ['Exchange rates', '/bank/'],
  ],
  render(url) {
    if (url.pathname === '/flights/') return homePage()
    return url.pathname === '/flights/search' ? resultsPage(url) : undefined
  },
}
