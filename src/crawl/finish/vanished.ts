import type { Reader } from '../../store/store.ts'
import type { PageState } from '../../store/tables.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Plan } from '../plan.ts'
import { SAMPLE_PAGES } from '../progress.ts'
import type { CrawlState } from '../state.ts'
import type { Coverage } from './coverage.ts'

const PAGE_SIZE = 5000

/** A stored record that the crawl did not see, with what became of its page and of its chain's first page. */
interface Unseen {
  num: number
  id: string
  parent_id: string | null
  url: string
  page_key: string
  state: PageState | null
  chain: string | null
  empty_groups: string | null
  former_chain: string | null
  head_state: PageState | null
  head_empty_groups: string | null
}

/** What a collection has lost. */
export interface Loss {
  collection: string
  /** Then nothing is looked for, as its records are meant to leave the site. */
  accumulates: boolean
  /** The records whose removal the crawl has evidence for. */
  removable: number[]
  /** Records that went with no word from the site that they had. */
  unexplained: number
  /** Those of them whose pages still answer. */
  fromLivePages: number
  samplePages: string[]
}

async function* unseenRecords(
  { db }: Reader,
  plan: Plan,
  collection: string,
  narrowed: boolean,
): AsyncIterable<Unseen> {
  const { id, template } = plan
  const reached = db.selectFrom('frontier').select('key').where('crawl', '=', id)
  const behindReached = db
    .selectFrom('pages')
    .select('key')
    .where('template', '=', template.name)
    .where('chain', 'in', reached)
  for (let after = 0; ; ) {
    const rows = await db
      .selectFrom('records')
      .leftJoin('staged', (join) => join.on('staged.crawl', '=', id).onRef('staged.id', '=', 'records.id'))
      .leftJoin('frontier as page', (join) =>
        join.on('page.crawl', '=', id).onRef('page.key', '=', 'records.page_key'),
      )
      .leftJoin('pages', (join) =>
        join.on('pages.template', '=', template.name).onRef('pages.key', '=', 'records.page_key'),
      )
      .leftJoin('frontier as head', (join) =>
        join.on('head.crawl', '=', id).onRef('head.key', '=', 'pages.chain'),
      )
      .select([
        'num',
        'records.id',
        'parent_id',
        'url',
        'records.page_key',
        'page.state',
        'page.chain',
        'page.empty_groups',
      ])
      .select([
        'pages.chain as former_chain',
        'head.state as head_state',
        'head.empty_groups as head_empty_groups',
      ])
      .where('collection', '=', collection)
      .where('removed_at', 'is', null)
      .where('num', '>', after)
      .where('records.template', '=', template.name)
      .where('records.crawl', '!=', id)
      .where('staged.id', 'is', null)
      // A narrowed crawl can say nothing of the other pages, which may be very many.
      .$if(narrowed, (query) => query.where('records.page_key', 'in', reached.union(behindReached)))
      .orderBy('num')
      .limit(PAGE_SIZE)
      .execute()
    yield* rows
    if (rows.length < PAGE_SIZE) return
    after = (rows.at(-1) as Unseen).num
  }
}

function isRead(state: PageState | null): boolean {
  return state === 'fetched' || state === 'unchanged' || state === 'gone'
}

/** Whether the place where the record was has been read well, or is no longer reached by a complete crawl. */
function wasLookedFor(record: Unseen, { complete, brokenChains }: Coverage, limited: boolean): boolean {
  if (record.state !== null) {
    // A limit may have cut off the rest of a chain.
    return isRead(record.state) && !brokenChains.has(record.chain ?? record.page_key) && !limited
  }
  return (
    complete || (isRead(record.head_state) && !brokenChains.has(record.former_chain as string) && !limited)
  )
}

/** Finds, for each collection, parents first, the records that the crawl did not see. */
export async function findLosses(
  reader: Reader,
  plan: Plan,
  crawl: CrawlState,
  coverage: Coverage,
): Promise<Loss[]> {
  const { extract, discover } = plan.template
  const losses: Loss[] = []
  const unseenParents = new Map<string, { removable: boolean; explained: boolean }>()
  const chainsMayBeCut = crawl.progress.reach === 'cut' && discover.next !== undefined

  for (const collection of new Set(extract.map((group) => group.collection))) {
    const groups = extract.filter((group) => group.collection === collection)
    const isParent = extract.some((group) => group.parent === collection)
    const accumulates = groups.some((group) => group.accumulate)
    // An entry of a list may have moved to any page that was not read. A form's searches are apart.
    const mayMove = discover.type !== 'form' && groups.some((group) => isRepeated(group) && !group.parent)
    const saysEmpty = (indexes: string | null): boolean =>
      (JSON.parse(indexes ?? '[]') as number[]).some((index) => extract[index]?.collection === collection)
    const loss: Loss = {
      collection,
      accumulates,
      removable: [],
      unexplained: 0,
      fromLivePages: 0,
      samplePages: [],
    }
    losses.push(loss)
    if (accumulates) continue

    for await (const record of unseenRecords(reader, plan, collection, crawl.params !== null)) {
      const declaredEmpty = saysEmpty(record.state === null ? record.head_empty_groups : record.empty_groups)
      const fate = unseenParents.get(record.parent_id as string) ?? {
        removable:
          wasLookedFor(record, coverage, chainsMayBeCut) && (coverage.thorough || !mayMove || declaredEmpty),
        // Whoever narrows a crawl to a page that is gone has no use for being asked about it.
        explained: declaredEmpty || (record.state === 'gone' && crawl.params !== null),
      }
      if (isParent) unseenParents.set(record.id, fate)
      if (fate.removable) loss.removable.push(record.num)

      const outOfSight =
        record.state === 'suspect' ||
        (record.state === null &&
          (coverage.suspectPages.length > 0 || (coverage.blind && crawl.progress.pages.failed === 0)))
      if (fate.explained || !(fate.removable || outOfSight)) continue
      loss.unexplained++
      if (outOfSight || (record.state !== null && record.state !== 'gone')) loss.fromLivePages++
      if (loss.samplePages.length < SAMPLE_PAGES && !loss.samplePages.includes(record.url))
        loss.samplePages.push(record.url)
    }
  }
  return losses
}
