// A site's pages as HTML, in a style that its seed chooses, and the template rules that read them.
import type { Item, Random } from './stock.ts'

export type Page = {
  /** Stays the same when the page's URL moves. */
  id: string
  path: string
  /** A `gone` page is that of an item which is not listed. */
  role: 'index' | 'list' | 'item' | 'detail' | 'gone'
  title: string
  items: Item[]
  links?: string[]
  next?: string
  previous?: string
  day?: string
  /** The URL that the template asks for, if it is not `path`. It always redirects. */
  entry?: string
}

/** How a fault changes what is written. */
export type Distortion = {
  item?: (item: Item, index: number, page: Page) => Item
  price?: (amount: number, item: Item) => string | undefined
  hasOtherRowClass?: (item: Item) => boolean
  hasOtherPriceClass?: (item: Item) => boolean
  columnBefore?: 'code' | 'price'
}

export type Style = ReturnType<typeof chooseStyle>

export function chooseStyle(random: Random) {
  return {
    brand: random.pick(['Northwind', 'Bazaar 24', 'The Corner Store', 'Marlow & Sons']),
    layout: random.pick(['columns', 'table', 'cards', 'bullets'] as const),
    row: random.pick(['offer', 'result', 'product-tile', 'c-x91']),
    price: random.pick(['price', 'amount', 'cost-now']),
    cents: random.pick(['', '.00', '.95']),
    pageSize: random.pick([8, 10, 15, 20]),
    moved: random.pick(['301', 'refresh', '404'] as const),
    pastLastPage: random.pick(['404', 'blank', 'last'] as const),
    notFound: random.pick(['Page not found', 'Diese Seite gibt es nicht mehr', 'Oops, we looked everywhere']),
    hasEmptySign: random.chance(0.5),
    requiresPrice: random.chance(0.3),
    hasTimestamp: random.chance(0.3),
    labelsSoldOut: false,
    hasRooms: false,
    hasDetails: false,
  }
}

export const itemPath = ({ id, moves }: Item): string => `/item/${id}${moves ? `-v${moves}` : ''}`
export const sectionPath = (section: string): string => `/c/${section.toLowerCase()}`

export function frame(style: Style, title: string, main: string): string {
  const timestamp = style.hasTimestamp ? `<!-- ${performance.now()} -->` : ''
  return `<!doctype html><html lang="en"><head><title>${title} | ${style.brand}</title></head><body>
<header><a href="/">${style.brand}</a> <nav><a href="/help">Help</a></nav></header>
<main>${main}</main>
<footer><p>Free delivery and returns within 30 days.</p></footer>${timestamp}</body></html>`
}

export function renderNotFound(style: Style): string {
  const offer = `<aside>You may like our gift card <span class="${style.price}">$19.99</span></aside>`
  return frame(style, style.notFound, `<h1>${style.notFound}</h1>${offer}`)
}

export function render(style: Style, page: Page, distortion: Distortion = {}): string {
  const items = page.items.map((item, index) => distortion.item?.(item, index, page) ?? item)
  const priceClass = (item: Item) => (distortion.hasOtherPriceClass?.(item) ? 'sum-v2' : style.price)
  const rowClass = (item: Item) => (distortion.hasOtherRowClass?.(item) ? 'entry-v2' : style.row)
  const priceText = (item: Item, { price, isSoldOut }: { price: number; isSoldOut: boolean } = item) =>
    isSoldOut ? 'Sold out' : (distortion.price?.(price, item) ?? `$${price}${style.cents}`)
  const isTable = style.layout === 'columns' || style.layout === 'table'
  const [outer, rowTag, cellTag] = isTable
    ? ['table', 'tr', 'td']
    : style.layout === 'cards'
      ? ['section', 'article', 'div']
      : ['ul', 'li', 'span']

  function renderRow(item: Item): string {
    const cell = (name: string, text: unknown) => `<${cellTag} class="${name}">${text}</${cellTag}> `
    const inserted = (name: string) =>
      distortion.columnBefore === name ? cell('left', 1 + (item.id % 4)) : ''
    const name = style.hasDetails ? `<a href="${itemPath(item)}">${item.name}</a>` : item.name
    const cells = [inserted('code'), cell('code', item.code), cell('name', name), inserted('price')]
    return `<${rowTag} class="${rowClass(item)}">${cells.join('')}${cell(priceClass(item), priceText(item))}</${rowTag}>\n`
  }

  function renderItem(item: Item): string {
    const rooms = item.rooms
      .filter((room) => style.hasRooms && (style.labelsSoldOut || !room.isSoldOut))
      .map(
        (room) =>
          `<tr class="${rowClass(item)}"><td class="type">${room.type}</td><td class="${priceClass(item)}">${priceText(item, room)}</td></tr>`,
      )
    const offer = style.hasRooms
      ? `<table>${rooms.join('\n')}</table>`
      : `<p>Now <span class="${priceClass(item)}">${priceText(item)}</span></p>`
    return `<h1>${item.name}</h1><p>Number <b class="code">${item.code}</b></p>${offer}
<p class="about">${item.description}</p><p>Call <span class="phone">${item.phone}</span></p>`
  }

  if (page.role !== 'list' && items[0]) return frame(style, items[0].name, renderItem(items[0]))
  const links = (page.links ?? []).map((path) => `<p><a href="${path}">See ${path.split('/').pop()}</a></p>`)
  const teaser = `<p>From <span class="${style.price}">$9.99</span>. Call <span class="phone">0800 100 100</span></p>`
  const sign = style.hasEmptySign && !items.length ? '<p class="no-results">Nothing here today</p>' : ''
  const content =
    page.role === 'list' ? `<${outer}>${items.map(renderRow).join('')}</${outer}>${sign}` : teaser
  const next = page.next ? `<a class="next" href="${page.next}">Next</a>` : ''
  return frame(style, page.title, `<h1>${page.title}</h1>${content}${links.join('')}${next}`)
}

export function priceRule(style: Style, css = `.${style.price}`): object {
  const soldOut = style.labelsSoldOut ? { map: { 'Sold out': null } } : { required: style.requiresPrice }
  return { css, type: 'number', ...soldOut }
}

export function rowGroup(style: Style, moreFields: object = {}): object {
  const fields =
    style.layout === 'columns'
      ? { code: 'td:nth-child(1)', name: 'td:nth-child(2)', price: priceRule(style, 'td:nth-child(3)') }
      : { code: '.code', name: '.name', price: priceRule(style) }
  return {
    each: `.${style.row}`,
    fields: { ...fields, ...moreFields },
    ...(style.hasEmptySign && { empty: '.no-results' }),
  }
}
