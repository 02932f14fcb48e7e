import { randomUUID } from 'node:crypto'
import { siteOf } from '../fetch/support.ts'

export const PAGE_SIZE = 3

export const sendJson = (response, data, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(data))

export const idsOf = (city: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${city}${index}`)

/** Lists by city. `intercept` may answer in the site's place, and says so by returning true. */
function createState(sizes: Record<string, number>) {
  const lists = Object.fromEntries(Object.entries(sizes).map(([city, count]) => [city, idsOf(city, count)]))
  return {
    lists,
    /** Cursors or sessions. Clearing it makes them all expire. */
    issued: new Map<string, { city: string; page: number }>(),
    intercept: (_response, _at: { city: string; page: number }): unknown => false,
    all: () => Object.values(lists).flat().sort(),
    slice: (city: string, page: number) => lists[city].slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE),
    hasMore: (city: string, page: number) => page * PAGE_SIZE < lists[city].length,
  }
}

/** An API whose cursors are random and work once. They are in its JSON at /cursor, and in a header at /link. */
export async function cursorApi(t, sizes: Record<string, number>) {
  const state = createState(sizes)
  const route = async (response, { query, url }) => {
    const given = query.get('cursor')
    const at = given === null ? { city: query.get('city'), page: 1 } : state.issued.get(given)
    state.issued.delete(given)
    if (!at) return sendJson(response, { message: 'expired' }, 400)
    if (await state.intercept(response, at)) return
    const { city, page } = at
    const cursor = state.hasMore(city, page) ? `${randomUUID()} +/=` : null
    if (cursor) state.issued.set(cursor, { city, page: page + 1 })
    const items = state.slice(city, page).map((id) => ({ id }))
    const link = `</link?${new URLSearchParams({ cursor })}>; rel="next", </link>; rel="first"`
    if (url.startsWith('/link')) sendJson(response, { items }, 200, cursor ? { link } : {})
    else sendJson(response, { items, cursor })
  }
  const site = await siteOf(t, { '/cursor': route, '/link': route })
  const template = (name: string, path = '/cursor') => ({
    name,
    fetch: { retries: 0 },
    discover: {
      type: 'form',
      url: site.origin + path,
      params: { city: Object.keys(sizes) },
      ...(path === '/cursor' && { next: { json: '$.cursor', sendAs: 'cursor' } }),
    },
    extract: [
      {
        collection: name,
        json: '$.items[*]',
        key: ['id'],
        fields: { id: { json: 'id' }, city: { param: 'city' } },
      },
    ],
  })
  return Object.assign(state, site, { template })
}

const PAGERS = {
  link: () => '<a class=next href="/results?go=next">Next</a>',
  button: (view: string) =>
    `<form method=post action=/results><input type=hidden name=__VIEWSTATE value="${view}"><button name=go value=back>Back</button><button class=next name=go value=next>Next</button></form>`,
  postback: (view: string) =>
    `<form method=post action=./results><input type=hidden name=__EVENTTARGET><input type=hidden name=__VIEWSTATE value="${view}"><input type=submit name=reset><a class=next href="javascript:__doPostBack(&#39;ctl00$grid&#39;,&#39;Page$Next&#39;)">Next</a></form>`,
}

/** A site whose session holds one search and the page that it is on. Only the latest view state is valid. */
export async function sessionSite(t, sizes: Record<string, number>, pager: keyof typeof PAGERS) {
  const state = createState(sizes)
  const views = new Map<string, string>()
  const sessionOf = ({ headers }) => /id=([\w-]+)/.exec(headers.cookie ?? '')?.[1]
  async function show(response, session: string, at: { city: string; page: number }) {
    state.issued.set(session, at)
    if (await state.intercept(response, at)) return
    views.set(session, `${randomUUID()}+/=`)
    const rows = state.slice(at.city, at.page).map((id) => `<li>${id}</li>`)
    const next = state.hasMore(at.city, at.page) ? PAGERS[pager](views.get(session)) : ''
    response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': `id=${session}` })
    response.end(`<html><body><ul>${rows.join('')}</ul>${next}</body></html>`)
  }
  const site = await siteOf(t, {
    '/start': (response) => response.writeHead(200, { 'set-cookie': `id=${randomUUID()}` }).end('ok'),
    '/search': (response, request) =>
      show(response, sessionOf(request) ?? randomUUID(), {
        city: new URLSearchParams(request.body).get('city'),
        page: 1,
      }),
    '/results': (response, request) => {
      const session = sessionOf(request)
      const at = state.issued.get(session)
      const view = new URLSearchParams({ __VIEWSTATE: views.get(session) })
      const expected = {
        link: '',
        button: `${view}&go=next`,
        postback: `__EVENTTARGET=ctl00%24grid&${view}&__EVENTARGUMENT=Page%24Next`,
      }
      if (!at || request.body !== expected[pager]) return response.writeHead(400).end()
      return show(response, session, { city: at.city, page: at.page + 1 })
    },
  })
  const template = (name: string) => ({
    name,
    fetch: { retries: 0 },
    discover: {
      type: 'form',
      url: `${site.origin}/search`,
      method: 'POST',
      params: { city: Object.keys(sizes) },
      next: '.next',
    },
    extract: [
      { collection: name, each: 'li', key: ['id'], fields: { id: ':scope', city: { param: 'city' } } },
    ],
  })
  return Object.assign(state, site, { template })
}

/** The stored ids, each of which must have been read under its own search. */
export async function storedIds(app, name: string) {
  const records = await app.records(name)
  return records
    .map(({ id, city }) => (city === undefined || id.startsWith(city) ? id : `${id} under ${city}`))
    .sort()
}
