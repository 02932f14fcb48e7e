// Compares all pages of a crawl, to find those that are not what they were requested.

import { groupBy, sumBy } from 'es-toolkit'
import { loadFrontierRows, loadPagesWithAnomaly } from '../../store/crawl/frontier-outcomes.ts'
import { countSharedValues, loadPagesWith, sampleDistinctPages } from '../../store/crawl/similar-pages.ts'
import type { DbContext } from '../../store/store.ts'
import type { FrontierRow, PageAnomaly } from '../../store/tables.ts'
import { parseEvidence } from '../evidence.ts'
import { detailPageKey, fingerprintPrefix, LIST_FINGERPRINT_PREFIX } from '../frontier.ts'
import type { CrawlPlan } from '../plan.ts'
import {
  type ComparedPage,
  classifySameTarget,
  classifySameText,
  excludeOriginals,
  findCopies,
  type SiteProfile,
  type Soft404Verdict,
} from '../policy/soft-404.ts'
import type { CrawlProgress } from '../progress.ts'
import { listUrlTokens, namesSameThing } from '../url-tokens.ts'
import { parseTask } from './coverage.ts'

const BATCH_PAGES = 5000

export interface Soft404Page {
  page: FrontierRow
  doubt: PageAnomaly
  cause: string
}

const toComparedPage = (page: FrontierRow): ComparedPage & { page: FrontierRow } => ({
  ...parseEvidence(page),
  url: parseTask(page).request.url,
  page,
})

/** The note by which later crawls know that an admin has accepted pages with this text or target as real. */
export const acceptedNoteKey = (likeness: string | null): string => `real ${likeness}`

/** The pages that share each value, a few thousand at a time. */
async function* loadGroups(
  reader: DbContext,
  plan: CrawlPlan,
  column: 'fingerprint' | 'target',
  values: string[],
  counts: Map<string, number>,
): AsyncIterable<FrontierRow[]> {
  let [start, pages] = [0, 0]
  for (const [index, value] of values.entries()) {
    pages += counts.get(value) ?? 1
    if (pages < BATCH_PAGES && index < values.length - 1) continue
    const rows = await loadPagesWith(reader, plan.id, column, values.slice(start, index + 1))
    yield* Object.values(groupBy(rows, (page) => fingerprintPrefix(parseTask(page)) + page[column]))
    start = index + 1
    pages = 0
  }
}

async function profileSite(
  reader: DbContext,
  plan: CrawlPlan,
  kind: string,
  shared: Map<string, number>,
  size: number,
): Promise<SiteProfile> {
  const ofKind = [...shared].filter(([fingerprint]) => fingerprint.startsWith(kind))
  const { total, sample } = await sampleDistinctPages(
    reader,
    plan.id,
    kind,
    ofKind.map(([fingerprint]) => fingerprint),
  )
  const members = sample
    .map(toComparedPage)
    .filter(
      ({ page: { doubt }, isFamiliar }) =>
        isFamiliar || doubt === null || doubt === 'leftovers' || doubt === 'broken',
    )
  const direct = members.filter(({ url, page: { target } }) => target === null || namesSameThing(url, target))
  const model = plan.template.discover.type
  return {
    kind:
      kind === fingerprintPrefix({}) ? (['sequence', 'form'].includes(model) ? model : 'links') : 'detail',
    pages: model === 'form' && total === 0 ? size : total,
    distinctPages: total - sumBy(ofKind, ([, count]) => count),
    directPages: direct.length,
    strayPages: members.length - direct.length,
    layouts: new Set(members.flatMap(({ signature }) => signature?.layout ?? [])),
    urlTokens: new Set(members.flatMap(({ url }) => listUrlTokens(url))),
  }
}

function chooseAnomaly(
  likeness: Soft404Verdict,
  members: ComparedPage[],
  site: SiteProfile,
  isRedirect: boolean,
): PageAnomaly {
  if (members.some(({ looksBlocked }) => looksBlocked)) return 'broken'
  if (likeness === 'alike' || site.kind === 'detail') return 'alike'
  // A page with only text may be a block page, so its records are kept for longer.
  return isRedirect ||
    members.some(({ signature }) => signature?.isTyped || signature?.saysNotFound || signature?.isFramed)
    ? 'soft404'
    : 'replaced'
}

export async function findSoft404Pages(
  reader: DbContext,
  plan: CrawlPlan,
  { notes, size }: CrawlProgress,
): Promise<Soft404Page[]> {
  const dubious = await loadPagesWithAnomaly(reader, plan.id, 'dubious')
  const shared = {
    target: await countSharedValues(reader, plan.id, 'target'),
    fingerprint: await countSharedValues(reader, plan.id, 'fingerprint'),
  }
  const sites = new Map<string, SiteProfile>()
  const found = new Map<string, Soft404Page>()
  /** Pages that are only other ways to one that was read. */
  const aliases = new Set<string>()
  for (const column of ['target', 'fingerprint'] as const) {
    const many = [...shared[column]].flatMap(([value, count]) =>
      count > 2 || column === 'target' ? value : [],
    )
    const values = [...new Set([...many, ...dubious.flatMap((page) => page[column] ?? [])])].filter(
      (value) => !notes[acceptedNoteKey(value)] && !value.startsWith(LIST_FINGERPRINT_PREFIX),
    )
    if (values.length === 0) continue
    const detailGroups = plan.template.extract.flatMap(({ detail }, group) => (detail ? group : []))
    const keys =
      column === 'target'
        ? values.flatMap((url) => [url, ...detailGroups.map((group) => detailPageKey(group, url))])
        : []
    const targets = await loadFrontierRows(reader, plan.id, keys)
    for await (const all of loadGroups(reader, plan, column, values, shared[column])) {
      // The page that others redirect to has their text, and is real.
      const candidates = column === 'target' ? all : all.filter(({ key }) => !aliases.has(key))
      const pages = candidates.some(({ key }) => found.has(key))
        ? candidates.filter(({ target }) => target !== null)
        : candidates
      if (pages.length === 0) continue
      const [first] = pages as [FrontierRow]
      const { group } = parseTask(first)
      const kind = fingerprintPrefix({ group })
      const site = sites.get(kind) ?? (await profileSite(reader, plan, kind, shared.fingerprint, size))
      sites.set(kind, site)
      const members = pages.map(toComparedPage)
      const url = (first.target ?? '').split(' ')[0] as string
      const target = {
        url,
        isRead: targets.get(group === undefined ? url : detailPageKey(group, url))?.target === null,
        usesParams: plan.groups.some(({ usesParams }) => usesParams),
      }
      const likeness =
        column === 'target' ? classifySameTarget(members, site, target) : classifySameText(members, site)
      if (!likeness) {
        if (column === 'target' && target.isRead) for (const { key } of pages) aliases.add(key)
        const cause = 'It has turned into a copy of another page, so its stored records are kept'
        for (const { page } of column === 'fingerprint' ? findCopies(members, site) : [])
          if (!found.has(page.key)) found.set(page.key, { page, doubt: 'replaced', cause })
        continue
      }
      const doubt = chooseAnomaly(likeness, members, site, column === 'target')
      const others = pages.length > 1 ? `, as ${pages.length - 1} other pages do` : ''
      const what =
        column === 'target'
          ? `It redirects to ${url}${others}`
          : pages.length > 1
            ? `It gives the same text as ${pages.length - 1} other pages`
            : 'It shows a notice or another kind of page'
      const cause =
        doubt === 'alike'
          ? `${what}, so it may be a "not found" or category page. If it is real, accept the crawl`
          : `${what}, so it is not the page that was asked for`
      for (const { page } of column === 'target' ? members : excludeOriginals(members, site))
        if (!found.has(page.key)) found.set(page.key, { page, doubt, cause })
    }
  }
  return [...found.values()]
}
