import { serve } from './site.ts'

/** A small site of inns and their rooms, whose `inns` a test may change between crawls. */
export async function serveInns(t) {
  const inns = [
    { name: 'Garden Inn', city: 'Paris', stars: 4, rooms: { Single: 90, Double: 140.5 } },
    { name: 'Harbour House', city: 'Oslo', stars: 3, rooms: { Double: 120 } },
    { name: 'Garden Court', city: 'Oslo', stars: 5, rooms: { Suite: 410, Double: 260, Single: 180 } },
  ]
  const { origin } = await serve(t, (request, response) => {
    const id = Number(/^\/inn\/(\d+)$/.exec(request.url ?? '')?.[1])
    const inn = inns[id - 1]
    if (!inn) return response.writeHead(404).end()
    const rooms = Object.entries(inn.rooms).map(([type, price]) => `<tr><td>${type}<td>${price}`)
    response.setHeader('content-type', 'text/html; charset=utf-8')
    response.end(`<h1>${inn.name}</h1><p class="city">${inn.city}</p><p class="stars">${inn.stars}</p>
      <p class="licence">${9_000_000_000 + id}</p><p class="place">${40 + id}.5, 2.25</p><table>${rooms.join('')}</table>`)
  })

  /** Feeds the collections `name` and `roomsName`. */
  const template = (name = 'inns', roomsName = 'rooms') => ({
    name,
    locale: 'en-US',
    discover: { type: 'sequence', url: `${origin}/inn/{id}`, params: { id: { from: 1, to: 3 } } },
    extract: [
      {
        collection: name,
        key: ['name'],
        fields: {
          name: 'h1',
          city: { css: '.city', facet: true },
          stars: { css: '.stars', type: 'integer' },
          licence: { css: '.licence', type: 'integer' },
          place: { css: '.place', type: 'geo' },
        },
      },
      {
        collection: roomsName,
        parent: name,
        each: 'tr',
        key: ['type'],
        fields: { type: 'td', price: { css: 'td + td', type: 'number' } },
      },
    ],
  })
  return { origin, inns, template }
}
