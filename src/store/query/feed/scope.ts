import { GleaneryError } from '../../../errors.ts'
import { type Filter, MATCH_ALL } from '../../../query/filter.ts'
import { describeValue, readText, rejectQuery } from '../../../query/input.ts'
import { parseWhere } from '../../../query/where.ts'
import { loadCrawlRows, parseSerial } from '../../crawl/crawls.ts'
import type { Collection } from '../../shapes.ts'
import type { DbContext } from '../../store.ts'
import type { ChangesRequest } from '../shapes.ts'

/** A collection that a reader of the feed follows. */
export interface FeedSource {
  collection: string
  filter: Filter
  /** A scoped key's filter, which `filter` includes. */
  scope?: Filter
}

/** Which changes a reader of the feed wants. */
export interface FeedScope {
  /** Where absent, every collection. */
  sources?: FeedSource[]
  template?: string
  /** Its changes all lie after `seqBefore`, which spares a scan of the history before it. */
  crawl?: { id: number; seqBefore: number }
  /** The collections whose records have an `_entity`. */
  matched: string[]
}

async function loadCrawlScope(reader: DbContext, value: unknown): Promise<FeedScope['crawl']> {
  const text = readText(value, 'crawl')
  const id =
    parseSerial(text) ?? rejectQuery('crawl', `must be the id of a crawl, not ${describeValue(text)}`)
  const [row] = await loadCrawlRows(reader, { id })
  return { id, seqBefore: (row && JSON.parse(row.progress).seqBefore) ?? 0 }
}

async function hasExisted({ db }: DbContext, collection: string): Promise<boolean> {
  if (collection.includes('\0')) return false
  const erased = db.selectFrom('records').select('num').where('collection', '=', collection)
  const renamed = db
    .selectFrom('changes')
    .select('record')
    .where('former_collection', '=', collection)
    .where('former_id', 'is not', null)
  return (
    ((await erased.limit(1).executeTakeFirst()) ?? (await renamed.limit(1).executeTakeFirst())) !== undefined
  )
}

/**
 * A collection that was erased or renamed still has a feed, which ends with the removal of all its records. So a scoped
 * key gives its `scopes` by name, for those too.
 */
export async function parseFeedScope(
  reader: DbContext,
  request: Pick<ChangesRequest, 'collection' | 'template' | 'crawl' | 'where'>,
  collections: Collection[],
  scopes?: ReadonlyMap<string, Filter>,
): Promise<FeedScope> {
  const template = request.template ? readText(request.template, 'template') : undefined
  const matched = collections.filter(({ match }) => match).map((collection) => collection.name)

  async function parseSource(name: string): Promise<FeedSource> {
    const scope = scopes?.get(name)
    const collection = collections.find((candidate) => candidate.name === name)
    if (collection)
      return {
        collection: name,
        scope,
        filter: parseWhere(request.where, collection, collections, { isFeed: true }),
      }
    if (scopes ? scope : await hasExisted(reader, name))
      return { collection: name, scope, filter: scope ?? MATCH_ALL }
    throw new GleaneryError('not_found', `There is no collection "${name}"`)
  }

  if (request.where && !request.collection) rejectQuery('where', 'needs a `collection`')
  const names = request.collection ? [request.collection] : scopes && [...scopes.keys()]
  const crawl = request.crawl ? await loadCrawlScope(reader, request.crawl) : undefined
  return { template, crawl, matched, sources: names && (await Promise.all(names.map(parseSource))) }
}
