import { decodePage } from '../../src/document/decode.ts'
import { createFetcher } from '../../src/fetch/fetcher.ts'
import { serve } from '../support/site.ts'

export const html = { 'content-type': 'text/html' }

export function fetcherFor(t, options = {}) {
  const fetcher = createFetcher({ allowHosts: ['127.0.0.1'], ...options })
  t.teardown(() => fetcher.close())
  return fetcher
}

/** A site whose routes are HTML or functions of the response and the request, which has `body` and `query`. */
export async function siteOf(t, routes) {
  const site = await serve(t, async (request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://site')
    const route = routes[pathname] ?? (pathname === '/robots.txt' ? undefined : routes['*'])
    const body = Buffer.concat(await request.toArray()).toString()
    if (route === undefined) response.writeHead(404).end()
    else if (typeof route === 'function')
      route(response, Object.assign(request, { body, query: searchParams }))
    else response.writeHead(200, html).end(route)
  })
  return { ...site, pages: () => site.requests.filter((path) => path !== '/robots.txt') }
}

/** A session whose template names this origin. `get` takes a path. */
export function sessionAt(t, origin, fetch = {}, fetcher = fetcherFor(t), crawlId = undefined) {
  const session = fetcher.openSession({ fetch, discover: { type: 'links', start: [origin] } }, { crawlId })
  return {
    ...session,
    get: (path, validators = undefined) => session.fetch({ url: origin + path }, validators),
  }
}

/** A page's text, or else what became of the request. */
export function textOf(result) {
  if (result.outcome === 'page') return decodePage(result.body, result.contentType).text
  return `${result.outcome}: ${result.cause ?? result.status}`
}

export const redirect =
  (location, status = 302, headers = {}) =>
  (response) =>
    response.writeHead(status, { location, ...headers }).end()

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)))

/** A route that answers after a while, and notes when requests came and how many overlapped. */
export function watchedRoute(delayOf = (_count) => 20) {
  const seen = { active: 0, most: 0, starts: [] as number[], overlaps: [] as number[] }
  const route = (response) => {
    seen.starts.push(performance.now())
    seen.overlaps.push(++seen.active)
    seen.most = Math.max(seen.most, seen.active)
    setTimeout(() => {
      seen.active--
      response.end('ok')
    }, delayOf(seen.starts.length))
  }
  return { seen, route }
}

/** Shared state as a database would keep it: as JSON, and a moment away. */
export function sharedInMemory() {
  const values = new Map()
  const state = {
    updates: 0,
    async update(key, change) {
      await new Promise(setImmediate)
      state.updates++
      values.set(key, JSON.stringify(change(values.has(key) ? JSON.parse(values.get(key)) : undefined)))
      return JSON.parse(values.get(key))
    },
  }
  return state
}

export function setSecret(t, name, value) {
  process.env[`GLEANERY_SECRET_${name}`] = value
  t.teardown(() => delete process.env[`GLEANERY_SECRET_${name}`])
  return `\${GLEANERY_SECRET_${name}}`
}
