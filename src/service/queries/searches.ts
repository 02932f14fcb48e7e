import { sumBy, uniq } from 'es-toolkit'
import { GleaneryError } from '../../errors.ts'
import { listCurrencyFacets, parseFacetFilters } from '../../query/facets.ts'
import { parseIncludes } from '../../query/include.ts'
import { readBoolean, readNames } from '../../query/input.ts'
import { estimateJsonSize } from '../../query/json-size.ts'
import { mayMixCurrencies } from '../../query/money.ts'
import { withinScope } from '../../query/scope.ts'
import { needsStore, parseHitLimit, parseSearch, type SearchQuery } from '../../query/search.ts'
import { parseTerms } from '../../query/text/terms.ts'
import { buildUnconvertedFilter } from '../../query/unconverted.ts'
import { searchBestVariant } from '../../query/variants.ts'
import { rankMatches } from '../../search/index/rank.ts'
import type { IndexSearcher } from '../../search/index/searcher.ts'
import type { Catalog } from '../../store/catalog.ts'
import type { QueryCache } from '../../store/query/cache.ts'
import type { CurrencyTracker } from '../../store/query/currencies.ts'
import { embedIncludes } from '../../store/query/include.ts'
import { listMatches, readPoints } from '../../store/query/search.ts'
import type { AutoIndexer } from '../../store/query/sort-indexes.ts'
import type { Store } from '../../store/store.ts'
import type { Job } from '../../threads/job.ts'
import { runFacetedSearch, runSearch, type SearchContext } from './engines.ts'
import { buildHits, formatFacets } from './present.ts'
import type { SearchAllAnswer, SearchAllRequest, SearchAnswer, SearchRequest } from './shapes.ts'
import type { CatalogView } from './view.ts'

/** Meilisearch can come back with no write to the store, so the store's fallback result is cached only briefly. */
const FALLBACK_TTL_MS = 500

export interface Searches {
  one(
    cache: QueryCache,
    job: Job,
    view: CatalogView,
    collection: string,
    request: SearchRequest,
  ): Promise<SearchAnswer>
  all(cache: QueryCache, job: Job, request: SearchAllRequest): Promise<SearchAllAnswer>
  /** The `num` of every match in order, with commas between. */
  list(cache: QueryCache, job: Job, search: SearchQuery): Promise<string>
}

export function createSearches(
  store: Store,
  catalog: Catalog,
  searcher: IndexSearcher | undefined,
  indexIfSlow: AutoIndexer,
  tracker: CurrencyTracker,
): Searches {
  const contextFor = (cache: QueryCache, job: Job): SearchContext => ({ store, searcher, cache, job })

  async function countUnconverted(cache: QueryCache, job: Job, search: SearchQuery): Promise<number> {
    const filter = buildUnconvertedFilter(search, search.facets)
    const { conversion } = search.collection
    if (!filter || !conversion || (await tracker.areAllIn(cache, catalog.all(), conversion.latest))) return 0
    return (
      await runSearch(contextFor(cache, job), {
        ...search,
        filter,
        sort: [],
        distinct: undefined,
        facets: [],
        limit: 0,
        offset: 0,
      })
    ).total
  }

  function cached<Answer extends Pick<SearchAnswer, 'records' | 'engine'>>(
    cache: QueryCache,
    job: Job,
    key: unknown[],
    compute: (job: Job) => Promise<Answer>,
  ): Promise<Answer> {
    return cache.share(job, JSON.stringify(key), compute, (answer) => ({
      size: estimateJsonSize(answer),
      ttl: searcher && answer.engine === 'store' ? FALLBACK_TTL_MS : undefined,
    }))
  }

  return {
    one(cache, job, view, name, request) {
      const search = parseSearch(request, view.get(name), view.all())
      if (search.distinct && request.facetMode === 'any') search.countsGroups = true
      const { conversion } = search.collection
      const facetFilters = parseFacetFilters(request, search.facets, search.collection, view.all())
      const mixable = search.facets.filter(mayMixCurrencies)
      const counted = { ...search, facets: [...search.facets, ...listCurrencyFacets(search.facets)] }
      const highlight = readBoolean(request.highlight ?? false, 'highlight')
      const includes = parseIncludes(request.include, search, view.all())
      const answer = (): Promise<SearchAnswer> =>
        cached(
          cache,
          job,
          [highlight, request.include, conversion, { ...search, collection: name }, ...facetFilters],
          async (shared) => {
            const { rows, total, facets, engine, terms, nextOffset } = await searchBestVariant(
              counted,
              (variant) => runFacetedSearch(contextFor(cache, shared), variant, facetFilters),
            )
            const points =
              search.near?.field.ofParent &&
              (await readPoints(
                store.readerFor(shared),
                search.near.field,
                rows.map(({ num }) => num),
              ))
            const records = buildHits(rows, { ...search, terms }, highlight, points)
            await embedIncludes(store.readerFor(shared), records, includes)
            const currencies = facets.slice(search.facets.length)
            const mixed = mixable.filter((_, index) => (currencies[index]?.counts.length ?? 0) > 1)
            const asked = facets
              .slice(0, search.facets.length)
              .map((facet) => (mixed.includes(facet.field) ? { ...facet, range: undefined } : facet))
            const report = conversion && {
              unconverted: await countUnconverted(cache, shared, { ...search, terms }),
              ratesDate: conversion.ratesDate,
            }
            return {
              records,
              total,
              ...report,
              ...(nextOffset && { nextOffset }),
              ...formatFacets(asked),
              engine,
            }
          },
        )
      // The other searches are for Meilisearch, and those with words spend their time on them.
      return needsStore(search) && search.terms.length === 0 ? indexIfSlow(job, search, answer) : answer()
    },

    async list(cache, job, search) {
      const { terms } = await searchBestVariant(search, (variant) =>
        runSearch(contextFor(cache, job), { ...variant, limit: 0 }),
      )
      const ranked = searcher && (await rankMatches(searcher, cache, job, { ...search, terms }))
      return listMatches(store.readerFor(job), { ...search, terms }, ranked && [...ranked.keys()])
    },

    all(cache, job, request) {
      const common = { ...parseTerms(request.q), limit: parseHitLimit(request.limit) }
      const highlight = readBoolean(request.highlight ?? false, 'highlight')
      const names = uniq(readNames(request.collections, 'collections', Infinity)).sort()
      const searched = names.length > 0 ? names.map((name) => catalog.get(name)) : catalog.all()
      return cached(cache, job, [highlight, common, names], async (shared) => {
        const parts = await Promise.all(
          searched.map(async (collection) => {
            const search = {
              ...common,
              collection,
              filter: withinScope(collection),
              sort: [],
              facets: [],
              offset: 0,
            }
            const found = await searchBestVariant(search, (variant) =>
              runSearch(contextFor(cache, shared), variant, true),
            )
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
            buildHits([row], search, highlight).map((hit) =>
              Object.assign(hit, { _collection: search.collection.name }),
            ),
          ),
          total: sumBy(parts, ({ total }) => total),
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
