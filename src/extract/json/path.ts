import { JSONPathEnvironment, JSONPathQuery, type JSONValue } from 'json-p3'
import { MAX_DEPTH } from '../../document/limits.ts'

/** A value and the name or position under which it stands. */
export interface JsonMatch {
  value: JSONValue
  key?: string | number
}

export interface JsonPath {
  find(from: JsonMatch): JsonMatch[]
  /** Whether the path names one place. */
  singular: boolean
}

const environment = new JSONPathEnvironment({ maxRecursionDepth: MAX_DEPTH + 2 })

function withRoot(path: string): string {
  if (/^[$@](?:$|[.[])/.test(path)) return `$${path.slice(1)}`
  return path === '' || /^[.[]/.test(path) ? `$${path}` : `$.${path}`
}

/** RFC 9535. The leading `$.` may be left out, and a final `~` gives the key of each match. */
export function compileJsonPath(path: string): JsonPath {
  const wantsKeys = path.endsWith('~')
  const query = environment.compile(withRoot(wantsKeys ? path.slice(0, -1) : path))
  return {
    singular: query.singularQuery(),
    find: (from) =>
      query.query(from.value).nodes.map(({ value, location }) => {
        const key = location.at(-1) ?? from.key
        return { value: wantsKeys ? key : value, key }
      }),
  }
}

/** As `compileJsonPath`, but in `variants[*].stock` a variant that has no stock gives a null in its position. */
export function compileListPath(path: string): JsonPath {
  const whole = compileJsonPath(path)
  if (path.endsWith('~')) return whole
  const { segments } = environment.compile(withRoot(path))
  const split =
    segments.findLastIndex((segment) => !new JSONPathQuery(environment, [segment]).singularQuery()) + 1
  if (split === 0 || split === segments.length) return whole
  const items = new JSONPathQuery(environment, segments.slice(0, split))
  const member = new JSONPathQuery(environment, segments.slice(split))
  return {
    singular: false,
    find(from) {
      const members = items.query(from.value).nodes.map(({ value }) => member.match(value))
      // Gaps alone are no match, so that the search goes on in the page's other scripts.
      return members.some(Boolean) ? members.map((node) => ({ value: node?.value ?? null })) : []
    },
  }
}
