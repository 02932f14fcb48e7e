import { range } from '../support/mutable-site.ts'
import { serve } from '../support/site.ts'

/**
 * Some ids depend on a page's URL. The site is therefore served by a proxy, which answers by itself, so that
 * its URLs are the same on any port.
 */
export const SITE_HOST = 'town.test'
const ORIGIN = `http://${SITE_HOST}`
/** Stands in the dumps for the origin of that proxy, which also receives the webhooks. */
export const LOCAL_ORIGIN = 'http://local-origin.invalid'
const API_KEY = 'k3y0fTheShops4711'
const SESSION = ';jsessionid=0F1E2D3C4B5A69788796A5B4C3D2E1F0'

const list = (items: string[], next = '') =>
  `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>${next && `<a class="next" href="${next}">Next</a>`}`

function pagesOf(edition: number): Record<string, string> {
  const isLater = edition > 1
  const inns = range(1, isLater ? 3 : 4).map((id) => [
    `/inn/${id}`,
    `<h1>Inn ${id}</h1><table><tr><td>Single<td>${50 + id}<tr><td>Twin<td>${isLater && id === 2 ? 99.5 : 80 + id}</table>
     ${list(['Quiet', 'Quiet', `Near gate ${id}`])}`,
  ])
  const shops = range(1, 3).map((id) => [`/shop/${id}`, `<h1>Shop ${id}</h1><p>${id} High Street</p>`])
  const shopLinks = range(1, 3).map(
    (id) => `<a href="/shop/${id}${SESSION}${id === 3 ? `?api_key=${API_KEY}` : ''}">Shop ${id}</a>`,
  )
  const dishes = range(1, isLater ? 7 : 6)
  const dishPages = dishes.map((id) => [
    `/dish/${id}`,
    `<h1>Dish ${id}</h1><b>${isLater && id % 3 === 0 ? 20 + id : 10 + id}</b>${isLater && id === 1 ? '' : `<i>Spice ${id}</i>`}`,
  ])
  return Object.fromEntries([
    ...inns,
    ...shops,
    ...dishPages,
    ['/shops', `<h1>Market hall</h1><p>The Square</p>${shopLinks.join('')}`],
    ['/notices/1', list(['Fair on Monday', 'Road closed', 'Road closed'], '/notices/2')],
    ['/notices/2', list(['Café reopens', isLater ? 'Choir at six' : 'Lost: a cat'])],
    ['/menu/1', list(dishes.map((id) => `<a href="/dish/${id}">Dish ${id}</a>`))],
    [
      '/fares/1',
      list(
        range(1, isLater ? 3 : 10).map(
          (id) => `<b>Line ${id}</b> ${isLater && id === 1 ? '' : `<i>${id}.5</i>`}`,
        ),
      ),
    ],
  ])
}

/** While `stalled` is true, the later dishes' pages wait for `resume`, and webhook messages are refused. */
export async function serveTown(t, edition: number) {
  const waiting: (() => void)[] = []
  const messages: { headers: Record<string, string>; body: string }[] = []
  const state = { edition, stalled: edition > 1 }
  const { origin } = await serve(t, async (request, response) => {
    const url = new URL(request.url as string, ORIGIN)
    const path = url.pathname.replace(SESSION, '')
    if (path === '/hook') {
      const body = Buffer.concat(await request.toArray()).toString()
      if (state.stalled && edition > 1) await new Promise<void>((resolve) => waiting.push(resolve))
      if (!state.stalled) messages.push({ headers: request.headers as Record<string, string>, body })
      return response.writeHead(state.stalled ? 503 : 204).end()
    }
    if (state.stalled && /^\/dish\/[5-7]$/.test(path))
      await new Promise<void>((resolve) => waiting.push(resolve))
    const page = pagesOf(state.edition)[path]
    const isRefused = ['/shops', '/shop/3'].includes(path) && url.searchParams.get('api_key') !== API_KEY
    response.writeHead(isRefused ? 403 : page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' })
    return response.end(page && !isRefused ? `<html lang="en"><body>${page}</body></html>` : '')
  })
  function resume() {
    state.stalled = false
    for (const resolve of waiting.splice(0)) resolve()
  }
  return { origin, state, messages, resume }
}

export function townTemplates(proxy: string) {
  const common = { locale: 'en-US', repair: 'off', fetch: { proxy, timeoutMs: 600_000 } }
  const counted = (path: string, to: number) => ({
    type: 'sequence',
    url: `${ORIGIN}${path}/{id}`,
    params: { id: { from: 1, to } },
  })
  const price = (css: string) => ({ css, type: 'number' })
  return [
    {
      name: 'inns',
      discover: counted('/inn', 4),
      extract: [
        { collection: 'inns', key: ['id'], fields: { id: { param: 'id', type: 'integer' }, name: 'h1' } },
        {
          collection: 'rooms',
          parent: 'inns',
          each: 'tr',
          key: ['type'],
          fields: { type: 'td', price: price('td + td') },
        },
        { collection: 'reviews', parent: 'inns', each: 'li', fields: { text: { regex: '.+' } } },
      ],
    },
    {
      name: 'notices',
      discover: { ...counted('/notices', 1), next: 'a.next' },
      extract: [{ collection: 'notices', each: 'li', accumulate: true, fields: { text: { regex: '.+' } } }],
    },
    {
      name: 'shops',
      discover: { type: 'links', start: `${ORIGIN}/shops?api_key=${API_KEY}` },
      extract: [{ collection: 'shops', fields: { name: 'h1', street: 'p' } }],
    },
    {
      name: 'fares',
      discover: counted('/fares', 1),
      extract: [{ collection: 'fares', each: 'li', key: ['line'], fields: { line: 'b', price: price('i') } }],
    },
    {
      name: 'dishes',
      discover: counted('/menu', 1),
      extract: [
        {
          collection: 'dishes',
          each: 'li',
          key: ['name'],
          fields: { name: 'a' },
          detail: { link: 'a', fields: { price: price('b'), spice: 'i' } },
        },
      ],
    },
  ].map((template) => ({ ...template, ...common }))
}
