// What products and hotels share: a page that is about one item, seen through its markup and as a reader sees it.
import type { Element } from 'domhandler'
import { clamp, difference, maxBy } from 'es-toolkit'
import { compileSelector } from '../../../document/select.ts'
import { cleanText, rawText, visibleText } from '../../../document/text.ts'
import { findImageUrl } from '../../image/url.ts'
import type { OpenPage } from '../../open-page.ts'
import { CHALLENGE, NOT_FOUND } from '../../phrases.ts'
import { findHeading } from './heading.ts'
import { type Item, readItems } from './items.ts'
import { type Box, buildLayout, type Layout, type PageText } from './layout.ts'
import { compareNames, listNameWords, stripSiteName } from './names.ts'
import { classifyRegions, type Region } from './regions.ts'

const META = compileSelector('meta[content]')
const TITLE = compileSelector('title')
const CANONICAL = compileSelector('link[rel=canonical]')
const MAIN_PROPERTY = /^(?:mainentity|about|object|itemoffered|itemreviewed|mainentityofpage)$/
const MIN_SIMILARITY = 0.6
/** Where there are no two names to compare. */
const UNKNOWN_SIMILARITY = 0.1
const NOT_A_PHOTO = /logo|icon|sprite|badge|flag|avatar|payment|\.svg/i

function readMeta({ document }: OpenPage): Map<string, string> {
  const entries = META.all(document).map(({ attribs }): [string, string] => [
    (attribs.property ?? attribs.name ?? '').toLowerCase(),
    cleanText(attribs.content ?? ''),
  ])
  return new Map(entries.filter(([, content]) => content).reverse())
}

export class ItemPage {
  readonly open: OpenPage
  readonly url: URL | undefined
  readonly layout: Layout
  /** By `property` or `name`, in lower case. */
  readonly meta: Map<string, string>
  readonly heading: Box | undefined
  /** The name in the heading. */
  readonly shownName: string | undefined
  readonly allItems: Item[]
  /** The schema.org items that describe the page's own item. */
  readonly items: Item[]
  /** The visible texts that are about the item. */
  readonly texts: PageText[]
  readonly #title: string
  #boxes: Map<Element, Box> | undefined
  readonly #regions: Region[]
  readonly #ownPaths: (string | undefined)[]
  /** For each text, how many of `texts` come before it. */
  readonly #ranks: number[] = []

  /** `type` matches the schema.org types of the item that is looked for. */
  constructor(open: OpenPage, type: RegExp) {
    this.open = open
    this.url = this.parseUrl(open.page.url)
    this.#ownPaths = [this.url, this.parseUrl(CANONICAL.first(open.document)?.attribs.href)].map(
      (url) => url?.pathname,
    )
    this.meta = readMeta(open)
    this.layout = buildLayout(open.document)
    this.allItems = readItems(open)
    const title = TITLE.first(open.document)
    this.#title = title ? cleanText(rawText(title)) : ''

    const candidates = this.allItems.filter(
      (item) => item.is(type) && (!item.owner || MAIN_PROPERTY.test(item.owner.property)),
    )
    const titles = [this.meta.get('og:title') ?? '', this.#title]
    const marked = candidates.length <= 2 ? candidates.flatMap((item) => item.text('name') ?? []) : []
    this.heading = findHeading(
      this.layout,
      [...marked, ...titles, ...titles.map(stripSiteName)],
      this.meta.get('og:site_name'),
    )
    this.shownName = this.heading && visibleText(this.heading.element)
    this.#regions = classifyRegions({
      layout: this.layout,
      heading: this.heading,
      leadsElsewhere: (href) => this.leadsElsewhere(href),
    })
    this.items = this.#selectOwnItems(candidates)
    for (const other of candidates.length > 1 ? difference(candidates, this.items) : []) {
      const box = other.text('name') === undefined ? undefined : this.findBox(other.element)
      if (box && !(this.heading && box.contains(this.heading))) this.#regions.fill('card', box.index, box.end)
    }
    this.texts = []
    for (const text of this.layout.texts) {
      this.#ranks.push(this.texts.length)
      if (this.getRegion(text.box) === 'own') this.texts.push(text)
    }
  }

  /** A heading may also hold a badge or a code, which the name in the markup lacks. */
  get name(): string | undefined {
    const marked = this.getProperty('name')
    const parts = this.layout.texts.slice(this.heading?.textStart, this.heading?.textEnd ?? 0)
    const title = this.#title.toLowerCase()
    const inTitle = parts.filter(({ text }) => title.includes(text.toLowerCase()))
    if (parts.length > 1 && marked && parts.some(({ text }) => text === marked)) return marked
    const [only] = inTitle
    return only && inTitle.length === 1 && only.text.length * 2 > (this.shownName?.length ?? 0)
      ? only.text
      : this.shownName || marked
  }

  /** The name by the page's title, for a page that shows none. */
  get titleName(): string | undefined {
    return stripSiteName(this.meta.get('og:title') ?? this.#title) || undefined
  }

  /** A "not found" or block page may keep the markup of what was asked for. */
  get isErrorPage(): boolean {
    const heading = this.shownName ?? this.#title
    return heading !== this.getProperty('name') && (NOT_FOUND.test(heading) || CHALLENGE.test(heading))
  }

  getRegion(box: Box): Region {
    return this.#regions[box.index] as Region
  }

  findBox(element: Element | undefined): Box | undefined {
    if (!element) return undefined
    this.#boxes ??= new Map(this.layout.boxes.map((box) => [box.element, box]))
    return this.#boxes.get(element)
  }

  /** A hidden box may be a closed tab, and still be about the item. */
  isAboutOthers(box: Box | undefined): boolean {
    const region = box && this.getRegion(box)
    return region === 'card' || region === 'aside'
  }

  /** How many of the item's texts lie between the heading and a box. Negative before the heading. */
  getDistance(box: Box, from = this.heading): number {
    const rank = (index: number): number => this.#ranks[index] ?? this.texts.length
    return rank(box.textStart) - rank(from?.textStart ?? 0)
  }

  parseUrl(href: string | undefined): URL | undefined {
    const base = URL.canParse(this.open.baseUrl) ? this.open.baseUrl : undefined
    return href !== undefined && URL.canParse(href, base) ? new URL(href, base) : undefined
  }

  leadsElsewhere(href: string): boolean {
    if (/^\s*(?:#|javascript:|mailto:|tel:)/i.test(href)) return false
    const url = this.parseUrl(href)
    // Where the query says which item a page is about, as in `index.php?id=7`, the path says nothing.
    const isByQuery = /(?:^\/|\.(?:php|aspx?|jsp|cgi))$/.test(url?.pathname ?? '')
    return !url || !this.#ownPaths.includes(url.pathname) || (isByQuery && url.search !== this.url?.search)
  }

  /** Subdomains count as one site, as a cart often has its own. */
  leadsToOtherSite(href: string | undefined): boolean {
    const [own, other] = [this.url, this.parseUrl(href)].map((url) =>
      url?.hostname.split('.').slice(-2).join('.'),
    )
    return Boolean(own && other) && own !== other
  }

  /** The first of these properties that any of the item's descriptions has. */
  getProperty(...names: string[]): string | undefined {
    return this.items.map((item) => item.text(...names)).find(Boolean)
  }

  getMeta(...names: string[]): string | undefined {
    return names.map((name) => this.meta.get(name)).find(Boolean)
  }

  findImage(): string | undefined {
    const stated = [
      ...this.items.map(
        (item) => item.items('image')[0]?.text('contenturl', 'url') ?? item.scalar('image')?.toString(),
      ),
      this.getMeta('og:image', 'og:image:secure_url', 'twitter:image'),
    ].find((url) => url && !/logo|^data:/i.test(url))
    if (stated) return stated
    const words = listNameWords(this.shownName ?? '')
    const photos = this.layout.boxes
      .filter((box) => box.tag === 'img' && this.getRegion(box) === 'own')
      .map((box) => ({ box, url: findImageUrl(box.element) }))
      .filter(({ box, url }) => url && !NOT_A_PHOTO.test(`${url} ${box.names}`))
    const isNamed = ({ box }: { box: Box }): boolean =>
      compareNames(words, listNameWords(box.element.attribs.alt ?? '')) >= MIN_SIMILARITY ||
      box
        .listWrappers(2)
        .some(({ names }) => /gallery|hero|(?:main|product) (?:image|photo|img|media)/.test(names))
    return (photos.find(isNamed) ?? (photos.length === 1 ? photos[0] : undefined))?.url
  }

  /** From 0 to 1: how surely an item describes the page's own, and not a recommendation. */
  #rateItem(item: Item): number {
    const box = this.findBox(item.element)
    if (box && this.heading && box.contains(this.heading)) return 1
    if (this.isAboutOthers(box)) return 0
    const url = item.scalar('url') ?? item.items('offers')[0]?.scalar('url')
    if (url !== undefined && !this.leadsElsewhere(String(url))) return 1
    const name = item.text('name')
    const compare = (own = ''): number => compareNames(listNameWords(own), listNameWords(name ?? ''))
    const similarity = Math.max(
      compare(this.shownName),
      compare(this.titleName),
      name && this.shownName ? 0 : UNKNOWN_SIMILARITY,
    )
    return url === undefined ? similarity : similarity * 0.85
  }

  #selectOwnItems(candidates: Item[]): Item[] {
    const rated = candidates.map((item) => ({ item, rating: this.#rateItem(item) }))
    // A page's only item is its own, even if the names have little in common.
    const isOnly = new Set(candidates.map((item) => item.text('name'))).size === 1
    const best = maxBy(rated, ({ rating }) => rating)?.rating ?? 0
    const enough = isOnly ? Number.MIN_VALUE : clamp(best, MIN_SIMILARITY, 0.9)
    const own = rated.filter(({ rating }) => rating >= enough).map(({ item }) => item)
    const names = new Set(own.flatMap((item) => item.text('name') ?? []))
    // The items of a category all resemble its heading, and a recommendation is named where others are.
    const isListed = (name: string): boolean =>
      this.layout.texts.some(({ text, box }) => text.startsWith(name) && this.isAboutOthers(box))
    const isDoubtful = names.size > 1 ? best < 1 : best < MIN_SIMILARITY && [...names].some(isListed)
    return isDoubtful ? [] : own
  }
}
