import { html, siteOf } from '../fetch/support.ts'

export const PASSWORD = 'pa55-w0rd-xyz'
export const API_KEY = 'k3y0fTheClub4711'

/** A club whose pages repeat every credential that they can, and need each of them. `logins` counts sessions. */
export async function serveClub(t, { rotates = false } = {}) {
  const state = { logins: 0, price: 10, messages: [] as string[] }
  const serial = () => (rotates ? state.logins : 1)
  const session = () => `5e55a0b1c2d3e4f5a6b7c8d${serial()}`
  const token = () => `t0k3nA1b2C3d4E5f6G7h${serial()}`
  const member = (page) => (response, request) => {
    const { query, headers } = request
    const isKnown = headers.cookie === `app=${session()}` && query.get('api_key') === API_KEY
    if (!isKnown || headers.authorization !== `Basic ${btoa(`anna:${PASSWORD}`)}`)
      return response.writeHead(400).end()
    const body = page(request)
    response.writeHead(body ? 200 : 400, html).end(body)
  }
  const row = (id: number) =>
    `<li><b>Wine ${id}</b><i>${state.price + id}</i><a href="/wine/${id};jsessionid=${session()}?key=blue&api_key=${API_KEY}&s=${session()}">More</a>`
  const site = await siteOf(t, {
    '/hook': (response, { body }) => {
      state.messages.push(body)
      response.end()
    },
    '/login': (response, { method }) => {
      if (method === 'POST') state.logins++
      response.writeHead(200, { ...html, 'set-cookie': `app=${session()}; HttpOnly` }).end('Welcome')
    },
    '/list': member(({ query }) =>
      query.get('page') === '2'
        ? query.get('token') === token() && row(3)
        : `${row(1)}${row(2)}<a rel=next href="/list?page=2&api_key=${API_KEY}&token=${token()}">Next</a>`,
    ),
    '*': member(
      ({ url }) =>
        url.includes(session()) &&
        `<p>Session ${session()}, share /w?sid=12&amp;s=${session()}</p><u>never</u>`,
    ),
  })
  const secrets = () =>
    new RegExp([session().slice(0, -1), token().slice(0, -1), PASSWORD, API_KEY].join('|'))
  return { ...site, state, secrets, session, token }
}

export function clubTemplate(origin: string) {
  const link = { css: 'a', attr: 'href', type: 'url' }
  return {
    name: 'club',
    locale: 'en-US',
    repair: 'off',
    fetch: { login: { url: `${origin}/login`, fields: { user: 'anna', password: PASSWORD } } },
    discover: {
      type: 'form',
      url: `${origin.replace('//', `//anna:${PASSWORD}@`)}/list`,
      params: { api_key: API_KEY },
      next: '[rel=next]',
    },
    extract: [
      {
        collection: 'wines',
        each: 'li',
        key: ['link'],
        fields: { name: 'b', price: { css: 'i', type: 'number' }, link, via: { param: 'api_key' } },
        detail: { link: 'a', fields: { note: 'p', year: { css: 'u', type: 'integer' } } },
      },
      { collection: 'offers', parent: 'wines', each: 'a', fields: { link: { ...link, css: ':scope' } } },
      { collection: 'lists', fields: { first: 'b' } },
    ],
  }
}

/** All that the read key can see of the club. */
export async function readEverything(app, key: string): Promise<string> {
  const paths = ['/v1/changes?limit=1000', '/v1/collections']
  for (const collection of ['wines', 'offers', 'lists']) {
    const base = `/v1/collections/${collection}`
    paths.push(
      `${base}/records`,
      `${base}/search`,
      `${base}/export?format=csv`,
      `${base}/export?format=jsonl`,
    )
    for (const { _id } of await app.records(collection)) paths.push(`${base}/records/${_id}/history`)
  }
  const responses = await Promise.all(paths.map((path) => app.call('GET', path, undefined, { key })))
  const failed = responses.find(({ status }) => status !== 200)
  if (failed) throw new Error(failed.text)
  return responses.map(({ text }) => text).join('\n')
}
