import { LRUCache } from 'lru-cache'
import type { Meilisearch, SearchResponse } from 'meilisearch'
import type { QueryField } from '../../query/fields.ts'
import { MAX_PAGE_BYTES } from '../../query/limits.ts'
import { textKey } from '../../query/text/fold.ts'
import type { FacetCounts } from '../../store/query/facets.ts'
import { readInBatches } from '../../store/query/row-batches.ts'
import { getRowValue } from '../../store/query/rows.ts'
import type { Scalar } from '../../template/format/common.ts'
import { fieldTypes } from '../../types/registry.ts'
import { type FilterContext, quote } from './filter.ts'
import { decodeKey } from './keys.ts'
import { findIndexedField, type IndexedField } from './layout.ts'

/** A key stands for one text for ever. */
const knownTexts = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (text, key) => text.length + key.length + 50,
})

/** A key cannot be read backwards, so its text is taken from one of the records that have it. */
async function lookUpTexts(
  client: Meilisearch,
  { store, job, index }: FilterContext,
  { field, attribute }: IndexedField,
  keys: string[],
): Promise<Map<string, string | undefined>> {
  const texts = new Map(keys.map((key) => [key, knownTexts.get(key)]))
  const queries = keys
    .filter((key) => texts.get(key) === undefined)
    .map((key) => ({
      indexUid: index.uid,
      filter: `${attribute} = ${quote(key)}`,
      limit: 1,
      attributesToRetrieve: ['num'],
    }))
  if (queries.length === 0) return texts

  const { results } = await client.multiSearch({ queries }, { signal: job.signal })
  const nums = results.flatMap(({ hits }) => hits.map(({ num }) => num as number))
  for await (const rows of readInBatches(store.readerFor(job), nums, MAX_PAGE_BYTES)) {
    for (const row of rows) {
      const value = getRowValue(row, JSON.parse(row.fields), field)
      for (const text of [value ?? []].flat().map(String)) {
        const key = textKey(text)
        texts.set(key, text)
        knownTexts.set(key, text)
      }
    }
  }
  return texts
}

/** Undefined where a key does not tell its value: a number has a remainder, or no record has the text any more. */
export async function readFacet(
  client: Meilisearch,
  context: FilterContext,
  field: QueryField,
  { facetDistribution = {}, facetStats = {} }: Pick<SearchResponse, 'facetDistribution' | 'facetStats'>,
): Promise<FacetCounts | undefined> {
  const keyed = findIndexedField(context.index, field) as IndexedField
  const byKey = Object.entries(facetDistribution[keyed.attribute] ?? {})
  if (fieldTypes[field.type].isText) {
    const texts = await lookUpTexts(
      client,
      context,
      keyed,
      byKey.map(([key]) => key),
    )
    const counts = byKey.map(([key, count]) => [texts.get(key), count])
    return counts.some(([text]) => text === undefined)
      ? undefined
      : { field, counts: counts as FacetCounts['counts'] }
  }

  const remainders = facetStats[keyed.remainder ?? '']
  if (remainders?.min || remainders?.max) return undefined
  const valueAt = (key: string | number): Scalar => decodeKey(field, Number(key))
  const keys = fieldTypes[field.type].isNumeric ? facetStats[keyed.attribute] : undefined
  return {
    field,
    counts: byKey.map(([key, count]) => [String(valueAt(key)), count]),
    range: keys && { min: Number(valueAt(keys.min)), max: Number(valueAt(keys.max)) },
  }
}
