import { GleaneryError } from '../errors.ts'
import { exportFormatNames, exportFormats } from '../export/formats.ts'
import type { Queries } from '../search/queries.ts'
import type { Catalog } from '../store/catalog.ts'
import type { Services } from './services.ts'

export function createExport(catalog: Catalog, queries: Queries): Services['export'] {
  return async (name, { format: formatName, where, sort }) => {
    const known = exportFormatNames.find((candidate) => candidate === formatName.toLowerCase())
    if (!known)
      throw new GleaneryError('query_invalid', `format must be one of ${exportFormatNames.join(', ')}`)
    const { contentType, extension, maxRecords, write } = exportFormats[known]
    const { fields } = catalog.get(name)
    const pages = queries.recordPages(name, { where, sort })
    const count = maxRecords === undefined ? 0 : await queries.count(name, where)
    if (maxRecords !== undefined && count > maxRecords) {
      throw new GleaneryError(
        'too_large',
        `${count} records match, but ${known} holds ${maxRecords} at most. Narrow \`where\`, or use csv.`,
      )
    }
    return { fileName: `${name}.${extension}`, contentType, content: write({ name, fields, pages }) }
  }
}
