// Finds the other pages that are like the given ones: by counting, or else through the site's links.
import { range, uniq } from 'es-toolkit'
import { findSitemaps } from '../../../discover/links/sitemaps.ts'
import type { Page } from '../../../extract/types.ts'
import { sampleEvenly } from '../../../induce/arrays.ts'
import {
  findSeriesNumber,
  findWidestGap,
  namesDay,
  writeSeriesRoute,
} from '../../../induce/discovery/series.ts'
import { escapeBraces, readNumberAt, type UrlNumber } from '../../../induce/discovery/url-numbers.ts'
import { isArticle, readsList, writeUrlPattern } from '../../../induce/schema/template.ts'
import type { Template } from '../../../template/format/template.ts'
import type { TrialSite } from './site.ts'
import type { Drafter, ReadPage, Survey } from './types.ts'
import { readPage } from './walk.ts'

const SAMPLED_PAGES = 6
/** A series is taken to have a number near some place if one of so many in a row exists. */
const WINDOW = 3
const NEIGHBOURS = [1, -1, 2, -2, 3, -3, 4, -4, 5, -5]
const MIN_NEIGHBOURS = 2
/** The start of a series is searched for to within so many numbers. */
const PRECISION = 20
const FAR_AHEAD = 1_000_000
const MAX_MISSES = { usual: 100, widest: 2000 }

/** Sorts the pages that it is shown into those that are like the given ones and those that are not. */
class SimilarPages {
  readonly read: ReadPage[]
  readonly blankPages: Page[] = []
  readonly #site: TrialSite
  readonly #template: Template

  constructor(site: TrialSite, template: Template, given: ReadPage[]) {
    this.#site = site
    this.#template = template
    this.read = [...given]
  }

  async check(url: string): Promise<boolean> {
    if (this.read.some(({ page }) => page.url === url)) return true
    const outcome = await this.#site.get({ url })
    if ('failure' in outcome) return false
    const read = await readPage(this.#site, this.#template, outcome.page)
    const [example] = this.read as [ReadPage]
    const isAlike =
      read.filled * 2 > example.filled && !this.read.some(({ rows }) => rows.join() === read.rows.join())
    if (isAlike) this.read.push(read)
    else if (!outcome.response.redirected) this.blankPages.push(read.page)
    return isAlike
  }
}

/** A number at or below the first of a series. The steps down grow until they miss, and then halve. */
async function findLowerBound(lowest: number, exists: (number: number) => Promise<boolean>): Promise<number> {
  const hasNear = async (number: number): Promise<boolean> => {
    for (const each of range(number, number + WINDOW)) if (await exists(each)) return true
    return false
  }
  if (await exists(0)) return 0
  if (lowest <= PRECISION || (await hasNear(1))) return 1
  let [low, high] = [lowest - PRECISION, lowest]
  for (let step = PRECISION * 4; low > 1 && (await hasNear(low)); step *= 4)
    [low, high] = [Math.max(1, low - step), low]
  while (high - low > PRECISION) {
    const middle = Math.floor((low + high) / 2)
    if (await hasNear(middle)) high = middle
    else low = middle
  }
  return Math.max(1, low - PRECISION)
}

async function surveyNumbers(
  similar: SimilarPages,
  place: UrlNumber,
  linked: number[],
): Promise<Survey['route'] | undefined> {
  const own = Number(place.digits)
  const pad = place.digits.startsWith('0') ? place.digits.length : 0
  const found = [own]
  async function exists(number: number): Promise<boolean> {
    const isThere =
      number >= 0 && (await similar.check(place.before + String(number).padStart(pad, '0') + place.after))
    if (isThere) found.push(number)
    return isThere
  }
  for (const offset of NEIGHBOURS) if (found.length <= MIN_NEIGHBOURS) await exists(own + offset)
  if (found.length <= MIN_NEIGHBOURS) return undefined
  for (const number of sampleEvenly(linked, MIN_NEIGHBOURS)) await exists(number)
  // Far past the end, a site shows what it says of a number that it does not have.
  await exists(own + FAR_AHEAD)
  const from = await findLowerBound(Math.min(...found), exists)
  const [below, above] = findWidestGap([...found, ...linked.filter((number) => number >= from)])
  const isGap = above - below >= MAX_MISSES.usual && !(await exists(Math.floor((below + above) / 2)))
  const misses = MAX_MISSES.usual + (isGap ? above - below : 0)
  return misses > MAX_MISSES.widest
    ? undefined
    : writeSeriesRoute(place, { from, ...(pad && { pad }) }, misses)
}

async function hasSitemap(site: TrialSite, url: string): Promise<boolean> {
  const [sitemap] = await findSitemaps([url], site.session)
  const response = sitemap ? await site.session.fetchFile(sitemap) : undefined
  return response?.outcome === 'page' && !/html/i.test(response.contentType ?? '')
}

async function findSimilar(site: TrialSite, draft: Template, given: Page[]): Promise<Survey> {
  const urls = given.map(({ url }) => url)
  const [url] = urls as [string]
  const place = findSeriesNumber(urls)

  const read: ReadPage[] = []
  for (const page of given) read.push(await readPage(site, draft, page))
  const similar = new SimilarPages(site, draft, read)

  // The folder above a page, and the home page, are likely to list such pages.
  const indexes: Page[] = []
  for (const index of uniq([url.endsWith('/') ? '..' : '.', '/'].map((path) => new URL(path, url).href))) {
    const outcome = urls.includes(index) ? undefined : await site.get({ url: index })
    if (outcome && 'page' in outcome) indexes.push(outcome.page)
  }
  const pattern = writeUrlPattern(urls.map((each) => new URL(each)))
  const linked = await site.run('findLinks', { pages: [...given, ...indexes], pattern })
  const numbers = linked.flatMap((link) => (place && readNumberAt(place, link)) ?? []).sort((a, b) => a - b)
  const survey = { site, draft, read: similar.read, blankPages: similar.blankPages, isComplete: false }
  const fetch = site.fetch && { fetch: site.fetch }

  const route = place && numbers.length * 2 >= linked.length && (await surveyNumbers(similar, place, numbers))
  if (route) {
    const name = Object.keys(route.discover.params as object)[0] as string
    for (const each of similar.read)
      each.page = { ...each.page, params: { [name]: readNumberAt(place, each.page.url) ?? 0 } }
    return { ...survey, route: { ...route, ...fetch } }
  }

  for (const link of sampleEvenly(linked, SAMPLED_PAGES)) await similar.check(link)
  const discover = {
    type: 'links',
    start: uniq([...urls, ...indexes.map((page) => page.url)].map(escapeBraces)),
    match: [pattern],
    ...((await hasSitemap(site, url)) && { sitemap: true }),
  }
  const blankPages = [...similar.blankPages, ...indexes.filter((page) => new RegExp(pattern).test(page.url))]
  return { ...survey, blankPages, route: { discover, ...fetch } }
}

/**
 * A list on such a page may be only a part of the one thing that each page describes, as more pages show to `drafter`.
 * If not, the other pages' lists are taken only where the pages are numbered or dated.
 */
export async function surveySeries(
  site: TrialSite,
  draft: Template,
  given: Page[],
  drafter?: Drafter,
): Promise<Survey | undefined> {
  if (!readsList(draft)) return findSimilar(site, draft, given)
  const urls = given.map(({ url }) => url)
  const isDated = urls.every(namesDay)
  if (!drafter && !isDated && !findSeriesNumber(urls)) return undefined
  const survey = await findSimilar(site, draft, given)
  const pages = survey.read.slice(0, SAMPLED_PAGES).map(({ page }) => page)
  const best =
    (pages.length > MIN_NEIGHBOURS && (await drafter?.(pages))?.find((each) => !isArticle(each))) || undefined
  if (best && !readsList(best)) return findSimilar(site, best, given)
  return survey.route.discover.type === 'sequence' || (isDated && pages.length > given.length)
    ? survey
    : undefined
}
