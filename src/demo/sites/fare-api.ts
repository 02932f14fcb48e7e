import { randomUUID } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import { LRUCache } from 'lru-cache'
import { airports, listFlights } from './flights.ts'

export const FARE_API_PATH = '/flights/api/'

const PAGE_SIZE = 10
const LIFETIME = { max: 10_000, ttl: 5 * 60_000 }

type JsonResponse = [status: number, body: object]

/** The flight site's fares as JSON. As on real APIs, its tokens and cursors are random, and expire. */
export function createFareApi(): (request: IncomingMessage, url: URL) => JsonResponse {
  const tokens = new LRUCache<string, true>(LIFETIME)
  const offsets = new LRUCache<string, number>(LIFETIME)

  function search(query: URLSearchParams): JsonResponse {
    const origin = airports.find(({ code }) => code === query.get('origin'))
    const [date, cursor] = [query.get('date') ?? '', query.get('cursor')]
    const offset = cursor ? offsets.get(cursor) : 0
    if (!origin || Number.isNaN(Date.parse(date))) return [400, { error: 'Give an origin and a date' }]
    if (offset === undefined) return [400, { error: 'The cursor has expired' }]
    const fares = airports.flatMap((destination) =>
      listFlights({ origin, destination, date }).map((flight) => ({
        ...flight,
        destination: destination.code,
      })),
    )
    const end = offset + PAGE_SIZE
    const nextCursor = end < fares.length ? randomUUID() : null
    if (nextCursor) offsets.set(nextCursor, end)
    return [200, { currency: 'USD', fares: fares.slice(offset, end), nextCursor }]
  }

  return ({ method, headers }, { pathname, searchParams }) => {
    if (method === 'POST' && pathname === `${FARE_API_PATH}session`) {
      const token = randomUUID()
      tokens.set(token, true)
      return [200, { token }]
    }
    if (pathname !== `${FARE_API_PATH}fares`) return [404, { error: 'Not found' }]
    return tokens.has(String(headers['x-token']))
      ? search(searchParams)
      : [401, { error: `POST to ${FARE_API_PATH}session, and send its token as X-Token` }]
  }
}
