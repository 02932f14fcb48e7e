// One simulated site: its HTTP server, its template, and the truth about what it has.
import { serve } from '../../test/support/site.ts'
import type { Fault, Response } from './faults.ts'
import type { Kind } from './kinds.ts'
import { chooseStyle, frame, type Page, priceRule, render, renderNotFound, sectionPath } from './markup.ts'
import { createStock, type Random } from './stock.ts'

export type Values = Record<string, unknown>
export type Cleanup = { teardown: (close: () => unknown) => void }
/** What happened in one crawl, as the site saw it. */
export type Visit = {
  fault?: Fault
  /** How many entries of the first list page are sold once it has been sent. */
  sales: number
  wasFaulty: boolean
  firstRequests: number
  extraRequests: number
  log: string[]
}

export async function openSite(cleanup: Cleanup, name: string, kind: Kind, random: Random, seed: number) {
  const stock = createStock(random, random.int(...kind.size))
  const gone = kind.gone?.[seed % kind.gone.length] ?? '404'
  const { hasRooms = false, hasDetails = false } = kind
  const style = { ...chooseStyle(random), labelsSoldOut: stock.labelsSoldOut, hasRooms, hasDetails }
  const pageIds = new Map<string, string>()
  const asked = new Set<string>()
  const awaitedRedirects: string[] = []
  let pages: Page[] = []
  let visit: Visit

  function publish(): void {
    pages = kind.pages(stock, style)
    for (const { path, id } of pages) pageIds.set(path, id)
  }

  function respondMissing(path: string): Response {
    const lists = pages.filter(({ role }) => role === 'list')
    if (path.startsWith('/item/') && gone === 'soft 404') return { body: renderNotFound(style) }
    if (!path.startsWith('/list') || style.pastLastPage === '404') return { status: 404 }
    const last = lists.at(-1) as Page
    return { body: render(style, style.pastLastPage === 'last' ? last : { ...last, items: [] }) }
  }

  function respondTruthfully(page: Page): Response {
    if (page.role !== 'gone' || gone === 'stays') return { body: render(style, page) }
    return gone === 'redirect'
      ? { status: 301, location: sectionPath(page.items[0].section) }
      : respondMissing(page.path)
  }

  function respond(path: string): Response {
    const { fault } = visit
    if (path === '/robots.txt') {
      const isBlocked = fault?.blocksRobots === true && fault.step === 0
      visit.wasFaulty ||= isBlocked
      return { body: `User-agent: *\nDisallow: ${isBlocked ? '/' : '/basket'}\n` }
    }
    if (path === '/search') {
      const options = pages.flatMap(({ day }) => (day ? `<option>${day}</option>` : []))
      return {
        body: frame(
          style,
          'Search',
          `<form action="/fares"><select name="day">${options.join('')}</select></form>`,
        ),
      }
    }
    const page = pages.find(({ id }) => id === pageIds.get(path))
    if (!page) return respondMissing(path)
    if (page.path !== path && page.role !== 'gone') {
      if (style.moved === '404' && page.entry !== path) return { status: 404 }
      if (style.moved !== 'refresh') return { status: 301, location: page.path }
      const body = `<html><head><meta http-equiv="refresh" content="0; url=${page.path}"></head><body><h1>Redirecting</h1></body></html>`
      return { location: page.path, body }
    }
    const truthful = respondTruthfully(page)
    if (page.id === 'list 1' && page.next && visit.sales) {
      for (const item of page.items.slice(0, visit.sales)) item.isListed = false
      visit.sales = 0
      publish()
    }
    if (!fault || fault.isSpent || page.role === 'gone' || !fault.targets.some(({ id }) => id === page.id))
      return truthful
    fault.isSpent = fault.isOnce === true
    const faulty = fault.respond(page, fault.step) ?? truthful
    const withoutTimestamp = ({ body }: Response) => body?.replace(/<!--.*?-->/, '')
    visit.wasFaulty ||= withoutTimestamp(faulty) !== withoutTimestamp(truthful)
    return faulty
  }

  /** A request is extra if it repeats one of this crawl, or asks for a page that nothing leads to any more. */
  function count(path: string): void {
    const redirect = awaitedRedirects.indexOf(path)
    if (redirect >= 0) return void awaitedRedirects.splice(redirect, 1)
    if (path === '/robots.txt') return
    const isOffered =
      kind.isCounted || path === '/search' || pages.some((page) => page.path === path && page.role !== 'gone')
    visit[isOffered && !asked.has(path) ? 'firstRequests' : 'extraRequests']++
    asked.add(path)
  }

  const { origin } = await serve(cleanup, ({ url: path = '/' }, response) => {
    count(path)
    const { status = 200, location, body = 'Error' } = respond(path)
    if (location) awaitedRedirects.push(location)
    visit.log.push(`${path} ${status}`)
    const type = path === '/robots.txt' ? 'text/plain' : 'text/html; charset=utf-8'
    response
      .writeHead(status, { 'content-type': type, ...(location && status !== 200 && { location }) })
      .end(body)
  })

  const group = { collection: name, key: kind.key, ...(kind.group(style) as { fields: object }) }
  const fields = [...Object.keys(group.fields), ...(hasDetails ? ['phone'] : [])]
  const roomGroup = {
    collection: `${name}_rooms`,
    parent: name,
    each: `.${style.row}`,
    key: ['type'],
    fields: { hotel: { from: 'parent.id', type: 'integer' }, type: '.type', price: priceRule(style) },
  }
  const shownPrice = ({ price, isSoldOut }: { price: number; isSoldOut: boolean }) =>
    isSoldOut ? null : Number(`${price}${style.cents}`)
  const recordPages = () => pages.filter(({ role }) => role === 'list' || role === 'item')

  publish()
  return {
    stock,
    style,
    gone,
    publish,
    pages: () => pages,
    template: () => ({
      name,
      locale: 'en-US',
      discover: kind.discover(origin, stock),
      extract: hasRooms ? [group, roomGroup] : [group],
    }),
    startVisit(fault: Fault | undefined, sales: number): Visit {
      asked.clear()
      awaitedRedirects.length = 0
      visit = { fault, sales, wasFaulty: false, firstRequests: 0, extraRequests: 0, log: [] }
      return visit
    },
    /** The records that a perfect crawl would store now. */
    truth: (): Values[] =>
      recordPages().flatMap(({ items, day }) =>
        items.flatMap((item) => {
          const all: Values = { ...item, day, price: shownPrice(item) }
          const rooms = item.rooms
            .filter((room) => hasRooms && (style.labelsSoldOut || !room.isSoldOut))
            .map((room) => ({ hotel: item.id, type: room.type, price: shownPrice(room) }))
          return [Object.fromEntries(fields.map((field) => [field, all[field]])), ...rooms]
        }),
      ),
    /** Whether the page of a record that went answers as before, or with a blank that does not say why. */
    stillAnswers(record: Values): boolean {
      if (gone === 'stays') return true
      const section = stock.items.find(({ code }) => code === record.code)?.section
      return !style.hasEmptySign && pages.some(({ id, items }) => id === section && !items.length)
    },
  }
}
