import { GleaneryError } from '../errors.ts'
import { exportFormatNames, exportFormats } from '../export/formats.ts'
import { ENTITY_FIELD } from '../query/fields.ts'
import type { Catalog } from '../store/catalog.ts'
import { Job } from '../threads/job.ts'
import { EXPORT_TIMEOUT_FACTOR, type Queries } from './queries/queries.ts'
import type { Services } from './services.ts'

/** Reads the first page now, so that a query that fails or takes too long is refused before a file has begun. */
async function prefetchFirstPage<Page>(pages: AsyncIterable<Page>): Promise<AsyncIterable<Page>> {
  const iterator = pages[Symbol.asyncIterator]()
  let next = await iterator.next()
  return (async function* () {
    for (; !next.done; next = await iterator.next()) yield next.value
  })()
}

export function createExport(catalog: Catalog, queries: Queries): Services['export'] {
  return async (name, { format: formatName, where, sort }, job = new Job()) => {
    const known = exportFormatNames.find((candidate) => candidate === formatName.toLowerCase())
    if (!known)
      throw new GleaneryError('query_invalid', `format must be one of ${exportFormatNames.join(', ')}`)
    const { contentType, extension, maxRecords, write } = exportFormats[known]
    const collection = catalog.get(name)
    const fields = collection.match
      ? [...collection.fields, { ...ENTITY_FIELD, label: 'Entity' }]
      : collection.fields
    const pages = queries.forJob(job).recordPages(name, { where, sort })
    const count =
      maxRecords === undefined
        ? 0
        : await job.runStep(job.timeoutMs * EXPORT_TIMEOUT_FACTOR, (step) =>
            queries.forJob(step).count(name, where),
          )
    if (maxRecords !== undefined && count > maxRecords) {
      throw new GleaneryError(
        'too_large',
        `${count} records match, but ${known} holds ${maxRecords} at most. Narrow \`where\`, or use csv.`,
      )
    }
    return {
      fileName: `${name}.${extension}`,
      contentType,
      content: write({ name, fields, pages: await prefetchFirstPage(pages) }),
    }
  }
}
