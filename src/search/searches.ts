import { GleaneryError } from '../errors.ts'
import type { Catalog } from '../store/catalog.ts'
import { readBoolean } from '../store/query/input.ts'
import { matchInStore, type Search } from '../store/query/matching.ts'
import { measure } from '../store/query/size.ts'
import { EVERYTHING } from '../store/query/where.ts'
import type { Store } from '../store/store.ts'
import type { Job } from '../threads/job.ts'
import type { IndexSearcher, RankedMatches } from './index/searcher.ts'
import { parseHitLimit, parseSearch, parseTerms } from './parse.ts'
import { facetsOf, hitsOf } from './present.ts'
import { matchBestReading } from './readings.ts'
import type {
  SearchAllAnswer,
  SearchAllRequest,
  SearchAnswer,
  SearchEngine,
  SearchRequest,
} from './shapes.ts'
import type { View } from './view.ts'

/** Meilisearch can come back with no write to the store, so an answer given in its stead is not kept for long. */
const STAND_IN_TTL_MS = 500

export interface Searches {
  one(view: View, job: Job, collection: string, request: SearchRequest): Promise<SearchAnswer>
  all(view: View, job: Job, request: SearchAllRequest): Promise<SearchAllAnswer>
}

export function createSearches(
  store: Store,
  catalog: Catalog,
  searcher: IndexSearcher | undefined,
): Searches {
  async function match(
    view: View,
    job: Job,
    search: Search,
    ranked = false,
  ): Promise<RankedMatches & { engine: SearchEngine }> {
    const indexed = await searcher?.match(view, job, search, ranked)
    return indexed
      ? { ...indexed, engine: 'meilisearch' }
      : { ...(await matchInStore(store.readerFor(job), search)), engine: 'store' }
  }

  function cached<Answer extends Pick<SearchAnswer, 'records' | 'engine'>>(
    view: View,
    job: Job,
    key: unknown[],
    compute: (job: Job) => Promise<Answer>,
  ): Promise<Answer> {
    return view.share(job, JSON.stringify(key), compute, (answer) => ({
      size: measure(answer),
      ttl: searcher && answer.engine === 'store' ? STAND_IN_TTL_MS : undefined,
    }))
  }

  return {
    one(view, job, name, request) {
      const search = parseSearch(request, catalog.get(name), catalog.all())
      const highlight = readBoolean(request.highlight ?? false, 'highlight')
      return cached(view, job, [highlight, { ...search, collection: name }], async (shared) => {
        const { rows, total, facets, engine, terms, nextOffset } = await matchBestReading(search, (reading) =>
          match(view, shared, reading),
        )
        const records = hitsOf(rows, { ...search, terms }, highlight)
        return { records, total, ...(nextOffset && { nextOffset }), ...facetsOf(facets), engine }
      })
    },

    all(view, job, request) {
      const common = { ...parseTerms(request.q), limit: parseHitLimit(request.limit) }
      const highlight = readBoolean(request.highlight ?? false, 'highlight')
      return cached(view, job, [highlight, common], async (shared) => {
        const parts = await Promise.all(
          catalog.all().map(async (collection) => {
            const search = { ...common, collection, filter: EVERYTHING, sort: [], facets: [], offset: 0 }
            const found = await matchBestReading(search, (reading) => match(view, shared, reading, true))
            if (found.nextOffset)
              throw new GleaneryError(
                'too_large',
                `The hits in ${collection.name} are too large for one answer; use a \`limit\` below ${found.nextOffset}, or search that collection page by page`,
              )
            return { search: { ...search, terms: found.terms }, ...found }
          }),
        )
        // Where scores are equal or absent, the collections take turns.
        const best = parts
          .flatMap(({ search, rows, scores }) =>
            rows.map((row, rank) => ({ search, row, rank, score: scores?.get(row.num) ?? 1 })),
          )
          .sort((a, b) => b.score - a.score || a.rank - b.rank)
          .slice(0, common.limit)
        return {
          records: best.flatMap(({ search, row }) =>
            hitsOf([row], search, highlight).map((hit) =>
              Object.assign(hit, { _collection: search.collection.name }),
            ),
          ),
          total: parts.reduce((sum, { total }) => sum + total, 0),
          collections: Object.fromEntries(
            parts
              .filter(({ total }) => total > 0)
              .map(({ search, total }) => [search.collection.name, total]),
          ),
          engine: searcher && parts.every(({ engine }) => engine === 'meilisearch') ? 'meilisearch' : 'store',
        }
      })
    },
  }
}
