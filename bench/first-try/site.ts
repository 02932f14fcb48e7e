// Makes a site from a seed, and serves it.
import { text } from 'node:stream/consumers'
import { range } from 'es-toolkit'
import { seeded } from '../../test/support/random.ts'
import { serve } from '../../test/support/site.ts'
import { heldOutKinds } from './held-out.ts'
import { tuningKinds } from './tuning.ts'
import type { Column, Kinds, Random, Request, Row } from './types.ts'

const DIMENSIONS = ['subject', 'locale', 'markup', 'navigation'] as const

export const isHeldOut = (seed: number): boolean => seed % 3 === 0

/** A held-out site has a held-out kind in one dimension for certain, and in each other by chance. */
function chooseKinds(seed: number, random: Random) {
  const certain = DIMENSIONS[seed % DIMENSIONS.length]
  const names: string[] = []
  function choose<Dimension extends keyof Kinds>(dimension: Dimension) {
    const isAside = isHeldOut(seed) && (dimension === certain || random.chance(0.4))
    const kinds = (isAside ? heldOutKinds : tuningKinds)[dimension]
    const name = random.pick(Object.keys(kinds))
    names.push(name)
    return kinds[name] as Kinds[Dimension][string]
  }
  return {
    subject: choose('subject'),
    locale: choose('locale'),
    markup: choose('markup'),
    navigation: choose('navigation'),
    names,
  }
}

export function makeSite(seed: number) {
  const random = seeded(seed)
  const { subject, locale, markup, navigation, names } = chooseKinds(seed, random)
  const rows = range(random.int(38, 75)).map((index) => subject.row(index, random))
  const brand = random.pick(['Northgate', 'County Register', 'Two Rivers', 'Open Almanac'])

  function format(row: Row, { name, type }: Column): string {
    if (type === 'money') return locale.money(Number(row[name]))
    return type === 'date' ? locale.date(String(row[name])) : String(row[name])
  }
  const listed = subject.columns.filter(({ isDetail }) => !isDetail)
  const toCells = (row: Row) =>
    listed.map((column, index) => ({
      ...column,
      html:
        subject.hasPages && index === 0
          ? `<a href="/item/${1000 + rows.indexOf(row) * 3}">${format(row, column)}</a>`
          : format(row, column),
    }))
  const menu = ['About', 'Contact', 'Help', 'News'].map(
    (name) => `<li><a href="/${name.toLowerCase()}">${name}</a></li>`,
  )
  const page = (main: string, title = subject.title) =>
    `<!doctype html><html${locale.lang ? ` lang="${locale.lang}"` : ''}><head><meta charset="utf-8"><title>${title} | ${brand}</title></head>
<body><header><a href="/">${brand}</a><nav><ul>${menu.join('')}</ul></nav>
<form action="/site-search" role="search"><input type="search" name="q" placeholder="Search this site"></form></header>
<main><h1>${title}</h1>${main}</main>
<footer><form method="post" action="/newsletter"><input type="email" name="email"><button>Subscribe</button></form><p>© ${brand}</p></footer></body></html>`

  function itemPage(path: string): string | undefined {
    const row = subject.hasPages && rows[(Number(/^\/item\/(\d+)$/.exec(path)?.[1]) - 1000) / 3]
    if (!row) return undefined
    const [title, ...others] = subject.columns
    const facts = others.map((column) => `<tr><th>${column.label}</th><td>${format(row, column)}</td></tr>`)
    return page(`<table class="facts">${facts.join('')}</table>`, format(row, title))
  }

  const { entry, respond, searchColumns } = navigation({
    random,
    rows,
    pageSize: random.pick([10, 10, 12]),
    columns: subject.columns,
    list: (shown) => markup(shown.map(toCells)),
    page,
  })
  return {
    kinds: names.join(' '),
    entry,
    rows,
    columns: [...subject.columns, ...(searchColumns ?? [])],
    respond: (request: Request) => respond(request) ?? itemPage(request.path),
  }
}

export type Site = ReturnType<typeof makeSite>

export async function serveSite(scope, site: Site): Promise<string> {
  const { origin } = await serve(scope, async (request, response) => {
    const url = new URL(request.url, 'http://site')
    const params = request.method === 'POST' ? new URLSearchParams(await text(request)) : url.searchParams
    const body = site.respond({ path: url.pathname, params })
    const isJson = typeof body === 'object'
    response.writeHead(body ? 200 : 404, { 'content-type': isJson ? 'application/json' : 'text/html' })
    response.end(isJson ? JSON.stringify(body) : (body ?? '<h1>Not found</h1>'))
  })
  return origin
}
