import { GleaneryError } from '../errors.ts'
import { exportFormatNames, exportFormats } from '../export/formats.ts'
import type { ExportField } from '../export/types.ts'
import { asParentField, ENTITY_FIELD, type QueryCollection, type QueryField } from '../query/fields.ts'
import { type Include, parseIncludes } from '../query/include.ts'
import { rejectQuery } from '../query/input.ts'
import { readCurrency } from '../query/money.ts'
import { parseSelection } from '../query/selection.ts'
import type { Catalog } from '../store/catalog.ts'
import type { PublicRecord } from '../store/shapes.ts'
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
    const { name, type, list, label = name, currencies } = field
    const columns: ExportField[] = [field]
    if (currencies && currency)
      columns.push({
        name: `${name}_${currency}`,
        type,
        list,
        label: `${label} (${currency})`,
        convertedFrom: name,
      })
    // Otherwise no column would say which currency a site's amounts are in.
    if (new Set(Object.values(currencies ?? {})).size > 1)
      columns.push({
        name: `${name}_currency`,
        type: 'string',
        list: false,
        label: `${label} (currency)`,
        currencySources: currencies,
      })
    return columns
  })
  return [...own, ...entity, ...inherited]
}

/** The one child collection that a table can hold beside the records. */
function findJoinedChildren(
  includes: Include[],
  format: string,
): Extract<Include, { kind: 'children' }> | undefined {
  const joined = includes.find((include) => include.kind === 'children')
  const other = includes.find((include) => include.kind !== 'parent' && include !== joined)
  if (other)
    rejectQuery(
      'include',
      `${format} can hold a record's parents and one child collection, but not also its ${other.name}. Use jsonl`,
    )
  return joined
}

function listChildFields(name: string, child: QueryCollection, currency?: string): ExportField[] {
  const fields: ExportField[] = [
    ...listFields([child], currency),
    { name: '_id', type: 'string', list: false, label: 'Id' },
  ]
  return fields.map((field) => ({
    name: `${name}.${field.name}`,
    type: field.type,
    list: field.list,
    label: field.label && `${field.label} (${name})`,
    ofChild: field,
  }))
}

/** A row for each child, or one for a record that has none. */
async function* joinChildren(
  pages: AsyncIterable<PublicRecord[]>,
  name: string,
): AsyncIterable<PublicRecord[]> {
  for await (const page of pages)
    yield page.flatMap((record) => {
      const children = record[name] as PublicRecord[]
      return children.length > 0 ? children.map((_child) => ({ ...record, _child })) : record
    })
}

async function countRows(pages: AsyncIterable<PublicRecord[]>, limit: number): Promise<number> {
  let count = 0
  for await (const { length } of pages) {
    count += length
    if (count > limit) break
  }
  return count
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
    const joined = isNested ? undefined : findJoinedChildren(includes, known)
    const currency = query.currency && readCurrency(query.currency)
    const ancestors = includes.flatMap((include) => (include.kind === 'parent' ? include.chain : []))
    const fields = [
      ...listFields([collection, ...ancestors], currency),
      ...(joined ? listChildFields(joined.name, joined.selection.collection, currency) : []),
    ]
    function readRows(): AsyncIterable<PublicRecord[]> {
      const pages = queries.forJob(job).recordPages(name, query)
      return joined ? joinChildren(pages, joined.name) : pages
    }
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
    if (maxRecords !== undefined && joined && (await countRows(readRows(), maxRecords)) > maxRecords)
      throw new GleaneryError(
        'too_large',
        `With their ${joined.name}, the records have more than the ${maxRecords} rows that ${known} holds. Narrow \`where\`, or use csv.`,
      )
    return {
      fileName: `${name}.${extension}`,
      contentType,
      unconverted,
      content: write({
        name,
        fields,
        isJoined: joined !== undefined,
        pages: await prefetchFirstPage(readRows()),
      }),
    }
  }
}
