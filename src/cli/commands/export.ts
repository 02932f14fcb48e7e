import { createWriteStream, realpathSync, renameSync, rmSync, statSync } from 'node:fs'
import { extname } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createExport } from '../../service/export.ts'
import { createQueries } from '../../service/queries/queries.ts'
import { readSettings } from '../../settings.ts'
import { openCatalog } from '../../store/catalog.ts'
import { withStore } from '../store.ts'

interface Options {
  format?: string
  query?: string
  where?: unknown
  sort?: string
  distinct?: string
  include?: string
  currency?: string
  output?: string
}

/** A failure leaves neither half a file nor a damaged earlier one. */
async function writeAtomically(path: string, content: AsyncIterable<string | Uint8Array>): Promise<void> {
  const earlier = statSync(path, { throwIfNoEntry: false })
  // A pipe or a device is written to, never replaced.
  if (earlier && !earlier.isFile()) return pipeline(content, createWriteStream(path))
  const file = earlier ? realpathSync(path) : path
  const unfinished = `${file}.${process.pid}.part`
  try {
    await pipeline(content, createWriteStream(unfinished, { mode: earlier?.mode }))
    renameSync(unfinished, file)
  } finally {
    rmSync(unfinished, { force: true })
  }
}

export function run(
  collection: string,
  { format, query, where, sort, distinct, include, currency, output }: Options,
): Promise<void> {
  return withStore(readSettings(), async (store) => {
    const catalog = await openCatalog(store)
    await catalog.close()
    const request = {
      format: format ?? (extname(output ?? '').slice(1) || 'csv'),
      q: query,
      where,
      sort,
      distinct,
      include,
      currency,
    }
    const { content, unconverted } = await createExport(catalog, createQueries({ store, catalog }))(
      collection,
      request,
    )
    if (unconverted)
      console.error(
        `gleanery: records with an amount that has no rate, which passes no comparison: ${unconverted}`,
      )
    if (output === undefined) return pipeline(content, process.stdout, { end: false })
    await writeAtomically(output, content)
  })
}
