import { LRUCache } from 'lru-cache'
import type { Meilisearch, SearchResponse } from 'meilisearch'
import { isNumeric, isText, type QueryField } from '../../store/query/fields.ts'
import { textKey } from '../../store/query/fold.ts'
import type { Facet } from '../../store/query/matching.ts'
import { rowsByNums } from '../../store/query/rows.ts'
import { valueIn } from '../../store/records.ts'
import { type FilterContext, literalOf } from './filter.ts'
import { attributeOf, valueOfNumber } from './layout.ts'

/** A key stands for one text for ever. */
const knownTexts = new LRUCache<string, string>({
  maxSize: 4_000_000,
  sizeCalculation: (text, key) => text.length + key.length + 50,
})

/** A key cannot be read backwards, so its text is taken from one of the records that have it. */
async function textsOf(
  client: Meilisearch,
  { store, index, collection }: FilterContext,
  field: QueryField,
  keys: string[],
): Promise<Map<string, string | undefined>> {
  const texts = new Map(keys.map((key) => [key, knownTexts.get(key)]))
  const queries = keys
    .filter((key) => texts.get(key) === undefined)
    .map((key) => ({
      indexUid: index.uid,
      filter: `${attributeOf(index, field)} = ${literalOf(key)}`,
      limit: 1,
      attributesToRetrieve: ['num'],
    }))
  if (queries.length === 0) return texts

  const { results } = await client.multiSearch({ queries })
  const nums = results.flatMap(({ hits }) => hits.map(({ num }) => num as number))
  for (const row of await rowsByNums(store, collection, nums)) {
    const value = field.column
      ? row[field.column as keyof typeof row]
      : valueIn(JSON.parse(row.fields), field.name)
    for (const text of [value ?? []].flat().map(String)) {
      const key = textKey(text)
      texts.set(key, text)
      knownTexts.set(key, text)
    }
  }
  return texts
}

/** Undefined where the index counts a value that the store has ceased to hold. */
export async function readFacet(
  client: Meilisearch,
  context: FilterContext,
  field: QueryField,
  { facetDistribution, facetStats }: Pick<SearchResponse, 'facetDistribution' | 'facetStats'>,
): Promise<Facet | undefined> {
  const attribute = attributeOf(context.index, field) as string
  const byKey = Object.entries(facetDistribution?.[attribute] ?? {})
  if (!isText(field)) {
    const counts: Facet['counts'] = byKey.map(([key, count]) => [
      String(valueOfNumber(field, Number(key))),
      count,
    ])
    return { field, counts, range: isNumeric(field) ? facetStats?.[attribute] : undefined }
  }
  const texts = await textsOf(
    client,
    context,
    field,
    byKey.map(([key]) => key),
  )
  const counts = byKey.map(([key, count]) => [texts.get(key), count])
  return counts.some(([text]) => text === undefined)
    ? undefined
    : { field, counts: counts as Facet['counts'] }
}
