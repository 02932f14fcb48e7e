import type { Collection } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { buildUrl, path, savedKey } from '../lib/api.ts'
import { isNumeric } from '../lib/format.ts'
import { buildSearchRequest, type SearchState } from './search-state.ts'

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** The key itself never goes into what may be pasted elsewhere. */
export function buildCurlCommand(collection: Collection, state: SearchState): string {
  return [
    `curl ${shellQuote(buildUrl(path`v1/collections/${collection.name}/search`).href)}`,
    ...(savedKey() ? ['-H "Authorization: Bearer $GLEANERY_READ_KEY"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellQuote(JSON.stringify(buildSearchRequest(state)))}`,
  ].join(' \\\n  ')
}

function toGraphqlLiteral(value: unknown, isQuoted: boolean): string {
  if (Array.isArray(value)) return `[${value.map((item) => toGraphqlLiteral(item, isQuoted)).join(', ')}]`
  if (isQuoted) return JSON.stringify(value)
  return value === 'true' || value === 'false' ? value : String(Number(value))
}

function toGraphqlWhere({ fields }: Collection, { where }: SearchState): string {
  const conditions = Object.entries(where).map(([name, tests]) => {
    const field = fields.find((candidate) => candidate.name === name)
    const isQuoted = !field || !(isNumeric(field) || fieldTypes[field.type].isBoolean)
    const text = Object.entries(tests).map(([test, value]) => `${test}: ${toGraphqlLiteral(value, isQuoted)}`)
    return name.split('.').reduceRight((inner, step) => `${step}: {${inner}}`, text.join(', '))
  })
  return `{${conditions.join(', ')}}`
}

export function buildGraphqlQuery(collection: Collection, state: SearchState): string {
  const args = Object.entries(buildSearchRequest(state)).map(
    ([name, value]) =>
      `${name}: ${name === 'where' ? toGraphqlWhere(collection, state) : JSON.stringify(value)}`,
  )
  const fields = collection.fields.map(({ name, type }) =>
    fieldTypes[type].isGeo ? `${name} { lat lng }` : name,
  )
  return `{
  ${collection.name}(${args.join(', ')}) {
    total
    records {
      ${fields.join('\n      ')}
    }
  }
}`
}
