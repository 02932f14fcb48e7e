// The kinds of site: which pages each has, and the template that a user would write for it.
import { itemPath, type Page, priceRule, rowGroup, type Style, sectionPath } from './markup.ts'
import { type Item, listed, type Stock } from './stock.ts'

export type Kind = {
  size: [number, number]
  pages: (stock: Stock, style: Style) => Page[]
  discover: (origin: string, stock: Stock) => object
  group: (style: Style) => object
  key?: string[]
  /** What the URL of an item that has gone may answer. With `stays`, only the links to it go. */
  gone?: ('404' | 'soft 404' | 'redirect' | 'stays')[]
  hasRooms?: boolean
  hasDetails?: boolean
  /** The template counts through URLs, so a request for a page that is not there is no second look. */
  isCounted?: boolean
}

const WINDOW_DAYS = 6
const dayAt = (offset: number): string => new Date(Date.UTC(2031, 2, 1 + offset)).toISOString().slice(0, 10)
const indexPage = (path: string, title: string, links: string[]): Page => ({
  id: path,
  path,
  role: 'index',
  title,
  items: [],
  links,
})
const home = (links: string[] = []): Page => indexPage('/', 'Welcome', links)
const inSection = (stock: Stock, section: string): Item[] =>
  listed(stock).filter((item) => item.section === section)

function listPages(stock: Stock, { pageSize }: Style, isChain: boolean): Page[] {
  const items = listed(stock)
  const count = Math.ceil(items.length / pageSize)
  const pathOf = (number: number) =>
    isChain && number > 1 && stock.listMoves ? `/list-v${stock.listMoves}/${number}` : `/list/${number}`
  return Array.from({ length: count }, (_, index) => ({
    id: `list ${index + 1}`,
    path: pathOf(index + 1),
    role: 'list',
    title: 'All offers',
    items: items.slice(index * pageSize, (index + 1) * pageSize),
    next: index + 1 < count ? pathOf(index + 2) : undefined,
    previous: index > 0 ? pathOf(index) : undefined,
  }))
}

function itemPages(stock: Stock, role: 'item' | 'detail', isCounted = false): Page[] {
  return stock.items.map((item) => ({
    id: `item ${item.id}`,
    path: itemPath(item),
    entry: isCounted ? `/item/${item.id}` : undefined,
    role: item.isListed ? role : 'gone',
    title: item.name,
    items: [item],
  }))
}

function categoryPages(stock: Stock): Page[] {
  const categories = stock.sections.map((name) =>
    indexPage(sectionPath(name), name, inSection(stock, name).map(itemPath)),
  )
  return [home(stock.sections.map(sectionPath)), ...categories]
}

function farePages(stock: Stock): Page[] {
  return Array.from({ length: WINDOW_DAYS }, (_, index) => {
    const offset = stock.today + index
    const day = dayAt(offset)
    const items = listed(stock)
      .filter(({ id }) => (id + offset) % 5 !== 0)
      .map((item) => ({ ...item, price: item.price + ((offset * item.id) % 23) }))
    return { id: day, path: `/fares?day=${day}`, role: 'list', title: `Fares on ${day}`, items, day }
  })
}

const chain: Kind = {
  size: [40, 110],
  pages: (stock, style) => [home(), ...listPages(stock, style, true)],
  discover: (origin) => ({ type: 'links', start: [`${origin}/list/1`], maxDepth: 0, next: 'a.next' }),
  group: rowGroup,
  key: ['code'],
}

const boundedIds: Kind = {
  size: [15, 30],
  pages: (stock) => [...categoryPages(stock), ...itemPages(stock, 'item', true)],
  discover: (origin, stock) => ({
    type: 'sequence',
    url: `${origin}/item/{id}`,
    params: { id: { from: 1, to: stock.items.length } },
  }),
  group: (style) => ({
    fields: { id: { param: 'id', type: 'integer' }, name: 'h1', price: priceRule(style) },
  }),
  key: ['id'],
  gone: ['404', 'soft 404', 'redirect'],
  isCounted: true,
}

const dates: Kind = {
  size: [8, 20],
  pages: (stock) => [home(), ...farePages(stock)],
  discover: (origin) => ({
    type: 'form',
    url: `${origin}/search`,
    form: 'form',
    params: { day: { select: 'select[name=day]' } },
  }),
  group: (style) => rowGroup(style, { day: { param: 'day' } }),
  key: ['day', 'code'],
}

export const kinds: Record<string, Kind> = {
  chain,
  'chain-keyless': { ...chain, key: undefined },
  numbered: {
    ...chain,
    pages: (stock, style) => [home(), ...listPages(stock, style, false)],
    discover: (origin) => ({ type: 'sequence', url: `${origin}/list/{page}`, params: { page: { from: 1 } } }),
    isCounted: true,
  },
  'category-lists': {
    ...chain,
    pages: (stock) => [
      home(stock.sections.map(sectionPath)),
      ...stock.sections.map(
        (name): Page => ({
          id: name,
          path: sectionPath(name),
          role: 'list',
          title: name,
          items: inSection(stock, name),
        }),
      ),
    ],
    discover: (origin) => ({ type: 'links', start: [`${origin}/`], follow: ['/c/'], match: ['/c/'] }),
  },
  'category-items': {
    size: [20, 40],
    pages: (stock) => [...categoryPages(stock), ...itemPages(stock, 'item')],
    discover: (origin) => ({
      type: 'links',
      start: [`${origin}/`],
      follow: ['/c/', '/item/'],
      match: ['/item/'],
    }),
    group: (style) => ({ fields: { code: '.code', name: 'h1', price: priceRule(style) } }),
    key: ['code'],
    gone: ['stays', '404', 'soft 404', 'redirect'],
  },
  'bounded-ids': boundedIds,
  'open-ids': {
    ...boundedIds,
    discover: (origin) => ({
      type: 'sequence',
      url: `${origin}/item/{id}`,
      params: { id: { from: 1 } },
      stopAfterMisses: 25,
    }),
  },
  details: {
    ...chain,
    size: [15, 35],
    pages: (stock, style) => [...chain.pages(stock, style), ...itemPages(stock, 'detail')],
    group: (style) => ({ ...rowGroup(style), detail: { link: 'a', fields: { phone: '.phone' } } }),
    hasDetails: true,
  },
  parents: {
    ...boundedIds,
    size: [12, 24],
    group: () => ({ fields: { id: { param: 'id', type: 'integer' }, name: 'h1', phone: '.phone' } }),
    hasRooms: true,
  },
  dates,
  'dates-keyless': { ...dates, key: undefined },
  // The server's clock cannot be moved, so this window moves by an edit of the template.
  'dates-edited': {
    ...dates,
    discover: (origin, stock) => ({
      type: 'form',
      url: `${origin}/fares`,
      params: { day: { fromDate: dayAt(stock.today), days: WINDOW_DAYS } },
    }),
  },
}
