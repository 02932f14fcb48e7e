import type { Document } from 'domhandler'
import { compileSelector } from '../../../document/select.ts'
import { groupBy } from '../../arrays.ts'
import { quoteCssString } from '../../selectors/escape.ts'
import { MAX_COLUMNS } from '../columns/column.ts'
import type { ItemSet } from './items.ts'
import { nameFromKeys } from './json-columns.ts'

const METAS = compileSelector('meta[content]')
/** The protocol's own namespaces, and that of a site's own types, such as `shop-app:price`. */
const PROPERTY = /^(?!(?:twitter|al|dc|dcterms):)[\w-]+:\S+$/

/** The pages' OpenGraph tags, as one record a page. */
export function findOpenGraph(documents: Document[]): ItemSet[] {
  const tags = documents.flatMap((document) =>
    METAS.all(document).flatMap(({ attribs }) => {
      const attribute =
        attribs.property === undefined && attribs.name?.startsWith('og:') ? 'name' : 'property'
      const property = attribs[attribute] ?? ''
      return PROPERTY.test(property)
        ? { css: `meta[${attribute}=${quoteCssString(property)}]`, property, document }
        : []
    }),
  )
  if (!tags.some(({ property, document }) => property.startsWith('og:') && document === documents[0]))
    return []
  const columns = [...groupBy(tags, ({ css }) => css)].slice(0, MAX_COLUMNS).map(([css, alike]) => {
    const isList = new Set(alike.map(({ document }) => document)).size < alike.length
    return {
      rule: { css, ...(isList && { list: true }) },
      ...nameFromKeys(alike[0]?.property.split(':').slice(1) ?? []),
    }
  })
  return [{ type: 'OpenGraph page', count: 1, columns, layout: () => ({}) }]
}
