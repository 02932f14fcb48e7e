import { fieldTypes } from '../../types/registry.ts'
import { buildUrl, path, savedKey } from '../lib/api.ts'
import { buildSearchRequest, type SearchState } from './search-state.ts'

function shellQuote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`
}

/** The key itself never goes into what may be pasted elsewhere. */
export function buildCurlCommand(state: SearchState): string {
  return [
    `curl ${shellQuote(buildUrl(path`v1/collections/${state.collection.name}/search`).href)}`,
    ...(savedKey() ? ['-H "Authorization: Bearer $GLEANERY_READ_KEY"'] : []),
    "-H 'Content-Type: application/json'",
    `-d ${shellQuote(JSON.stringify(buildSearchRequest(state)))}`,
  ].join(' \\\n  ')
}

/** JSON with bare keys. */
function toGraphqlLiteral(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toGraphqlLiteral).join(', ')}]`
  return typeof value === 'object' ? `{${toArguments(value as object)}}` : JSON.stringify(value)
}

function toArguments(values: object): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}: ${toGraphqlLiteral(value)}`)
    .join(', ')
}

export function buildGraphqlQuery(state: SearchState): string {
  const { collection } = state
  const fields = collection.fields.map(({ name, type }) =>
    fieldTypes[type].isGeo ? `${name} { lat lng }` : name,
  )
  return `{
  ${collection.name}(${toArguments(buildSearchRequest(state))}) {
    total
    records {
      ${fields.join('\n      ')}
    }
  }
}`
}
