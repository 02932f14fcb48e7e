import { GleaneryError } from '../errors.ts'
import { exportFormatNames, exportFormats } from '../export/formats.ts'
import type { ExportField } from '../export/types.ts'
import { asParentField, ENTITY_FIELD, type QueryCollection, type QueryField } from '../query/fields.ts'
import { parseIncludes } from '../query/include.ts'
import { rejectQuery } from '../query/input.ts'
import { readCurrency } from '../query/money.ts'
import { parseSelection } from '../query/selection.ts'
import type { Catalog } from '../store/catalog.ts'
import { Job } from '../threads/job.ts'
import { EXPORT_TIMEOUT_FACTOR, type ExportQuery, type Queries } from './queries/queries.ts'
import type { SearchAnswer } from './queries/shapes.ts'
import type { Services } from './services.ts'

/** Reads the first page now, so that a query that fails or takes too long is refused before a file has begun. */
async function prefetchFirstPage<Page>(pages: AsyncIterable<Page>): Promise<AsyncIterable<Page>> {
  const iterator = pages[Symbol.asyncIterator]()
  let next = await iterator.next()
  return (async function* () {
    for (; !next.done; next = await iterator.next()) yield next.value
  })()
}

/** The fields of a collection, then those of each ancestor that follows it. */
function listFields([collection, ...ancestors]: QueryCollection[], currency?: string): ExportField[] {
  if (!collection) return []
  const entity = collection.match ? [{ ...ENTITY_FIELD, label: 'Entity' }] : []
  const inherited = listFields(ancestors, currency).map((field) => ({
    ...asParentField(field),
    label: field.label && `${field.label} (parent)`,
  }))
  const own = collection.fields.flatMap((field: QueryField & ExportField): ExportField[] => {
    if (!currency || !field.currencies) return [field]
    const { name, type, list, label = name } = field
    return [
      field,
      { name: `${name}_${currency}`, type, list, label: `${label} (${currency})`, convertedFrom: name },
    ]
  })
  return [...own, ...entity, ...inherited]
}

async function countRecords(
  queries: Queries,
  name: string,
  { q, where, sort, distinct, currency }: ExportQuery,
): Promise<Pick<SearchAnswer, 'total' | 'unconverted'>> {
  if (!q && !distinct && !currency) return { total: await queries.count(name, where) }
  return queries.search(name, { q, where, sort, distinct, currency, limit: 0 })
}

export function createExport(catalog: Catalog, queries: Queries): Services['export'] {
  return async (name, { format: formatName, ...query }, job = new Job()) => {
    const known = exportFormatNames.find((candidate) => candidate === formatName.toLowerCase())
    if (!known)
      throw new GleaneryError('query_invalid', `format must be one of ${exportFormatNames.join(', ')}`)
    const { contentType, extension, maxRecords, isNested, write } = exportFormats[known]
    const collection = catalog.get(name)
    const includes = parseIncludes(
      query.include,
      parseSelection(query, collection, catalog.all()),
      catalog.all(),
    )
    const nested = includes.find(({ kind }) => kind !== 'parent')
    if (nested && !isNested)
      rejectQuery(
        'include',
        `${known} has one row for a record, and cannot hold its ${nested.name}. Use jsonl, or export children with include=parent`,
      )
    const fields = listFields(
      [collection, ...includes.flatMap((include) => (include.kind === 'parent' ? include.chain : []))],
      query.currency && readCurrency(query.currency),
    )
    const pages = queries.forJob(job).recordPages(name, query)
    const { total, unconverted } =
      maxRecords === undefined && !query.currency
        ? { total: 0 }
        : await job.runStep(job.timeoutMs * EXPORT_TIMEOUT_FACTOR, (step) =>
            countRecords(queries.forJob(step), name, query),
          )
    if (maxRecords !== undefined && total > maxRecords) {
      throw new GleaneryError(
        'too_large',
        `${total} records match, but ${known} holds ${maxRecords} at most. Narrow \`where\`, or use csv.`,
      )
    }
    return {
      fileName: `${name}.${extension}`,
      contentType,
      unconverted,
      content: write({ name, fields, pages: await prefetchFirstPage(pages) }),
    }
  }
}
