import { JSONPathEnvironment, type JSONValue } from 'json-p3'
import { MAX_DEPTH } from '../markup/limits.ts'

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

function rooted(path: string): string {
  if (/^[$@](?:$|[.[])/.test(path)) return `$${path.slice(1)}`
  return path === '' || /^[.[]/.test(path) ? `$${path}` : `$.${path}`
}

/** RFC 9535. The leading `$.` may be left out, and a final `~` gives the key of each match. */
export function compileJsonPath(path: string): JsonPath {
  const wantsKeys = path.endsWith('~')
  const query = environment.compile(rooted(wantsKeys ? path.slice(0, -1) : path))
  return {
    singular: query.singularQuery(),
    find: (from) =>
      query.query(from.value).nodes.map(({ value, location }) => {
        const key = location.at(-1) ?? from.key
        return { value: wantsKeys ? key : value, key }
      }),
  }
}
