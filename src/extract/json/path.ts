import { JSONPathEnvironment, JSONPathQuery, type JSONValue } from 'json-p3'
import { MAX_DEPTH } from '../../document/limits.ts'

/** A value and the name or position under which it stands. */
export interface JsonMatch {
  value: JSONValue
  key?: string | number
  /** Where the search began, and the keys that lead from there to the value. */
  from?: JsonMatch
  location?: (string | number)[]
}

export interface JsonPath {
  find(from: JsonMatch): JsonMatch[]
  /** Whether the path names one place. */
  singular: boolean
  /** Each finds, in source code, one of the keys that a match needs. */
  keyPatterns: RegExp[]
}

const environment = new JSONPathEnvironment({ maxRecursionDepth: MAX_DEPTH + 2 })

/** What follows a key in code: its closing quote, perhaps escaped, then a colon. */
const KEY_END = String.raw`(?:\\+(?:x|u00)2[27]|%22|[\\"'\]]*)\s*(?::|\\+(?:x|u00)3[aA]|%3[aA])`

/** A path around its first `[~]` that is not in quotes. */
const OWN_KEY = /^((?:[^'"]|'[^']*'|"[^"]*")*?)\[~\](.*)$/s

function withRoot(path: string): string {
  if (/^[$@](?:$|[.[])/.test(path)) return `$${path.slice(1)}`
  return path === '' || /^[.[]/.test(path) ? `$${path}` : `$.${path}`
}

/** The nearest object around a match. Arrays are passed over. */
function findEnclosingObject({ from, location = [] }: JsonMatch): JsonMatch | undefined {
  if (!from) return undefined
  let nearest: JsonMatch | undefined
  let holder = from
  for (const [index, key] of location.entries()) {
    if (!Array.isArray(holder.value)) nearest = holder
    const value = (holder.value as Record<string, JSONValue>)[key]
    holder = { value, key, from, location: location.slice(0, index + 1) }
  }
  return nearest ?? findEnclosingObject(from)
}

/** A path is RFC 9535 between two extensions: each leading `^` steps out to the enclosing object, and a final `~`. */
function parsePath(path: string): {
  query: JSONPathQuery
  wantsKeys: boolean
  getStart: (from: JsonMatch) => JsonMatch | undefined
} {
  const [, steps = '', standard = '', tilde] = /^(?:[$@]?(\^+))?(.*?)(~?)$/s.exec(path) ?? []
  return {
    query: environment.compile(withRoot(standard)),
    wantsKeys: tilde === '~',
    getStart(from) {
      let start: JsonMatch | undefined = from
      for (let step = 0; start && step < steps.length; step++) start = findEnclosingObject(start)
      return start
    },
  }
}

/** The steps of a path after any `^`. One that `isDeep` begins with `..`, and one with a `name` takes just that member. */
export function listSegments(path: string): { text: string; isDeep: boolean; name?: string }[] {
  return parsePath(path).query.segments.map((segment) => {
    const [only, other] = segment.selectors
    const text = segment.toString()
    const name = only && !other && 'name' in only ? String(only.name) : undefined
    return { text, isDeep: text.startsWith('..'), name }
  })
}

function compileKeyPatterns({ segments }: JSONPathQuery): RegExp[] {
  return segments.flatMap(({ selectors: [only, other] }) =>
    // Other characters may be written as escapes.
    only && !other && 'name' in only && /^\w+$/.test(String(only.name))
      ? new RegExp(`${only.name}(?<![A-Za-z_]${only.name})${KEY_END}`)
      : [],
  )
}

/** In `^.dates[~]`, the brackets hold the record's own position or key. This pairs up arrays that run side by side. */
function compileParallelPath(head: JsonPath, tail: JsonPath): JsonPath {
  return {
    singular: head.singular && tail.singular,
    keyPatterns: head.keyPatterns,
    find(record) {
      const { key = '' } = record
      return head.find(record).flatMap((from) => {
        const holder = from.value as Record<string, JSONValue> | null
        if (typeof holder !== 'object' || !holder || !Object.hasOwn(holder, key)) return []
        return tail.find({ value: holder[key], key, from, location: [key] })
      })
    },
  }
}

/** Most fields name just a member, which is looked up many times faster than the library would. */
function findMember(from: JsonMatch, names: string[]): JsonMatch[] {
  let { value } = from
  for (const name of names) {
    if (typeof value !== 'object' || value === null || Array.isArray(value) || !Object.hasOwn(value, name))
      return []
    value = value[name]
  }
  return [{ value, key: names.at(-1) ?? from.key, from, location: names }]
}

/** The leading `$.` may be left out. `^.name` reads the enclosing object, and a final `~` gives each match's key. */
export function compileJsonPath(path: string): JsonPath {
  const [, head, tail = ''] = OWN_KEY.exec(path) ?? []
  if (head !== undefined) return compileParallelPath(compileJsonPath(head), compileJsonPath(tail))
  const { query, wantsKeys, getStart } = parsePath(path)
  const names = listSegments(path).map(({ name, isDeep }) => (isDeep ? undefined : name))
  const isMember = !wantsKeys && names.every((name) => name !== undefined)
  return {
    singular: query.singularQuery(),
    keyPatterns: compileKeyPatterns(query),
    find(record) {
      const from = getStart(record)
      if (!from) return []
      if (isMember) return findMember(from, names)
      return query.query(from.value).nodes.map(({ value, location }) => {
        const key = location.at(-1) ?? from.key
        return { value: wantsKeys ? key : value, key, from, location }
      })
    },
  }
}

/** As `compileJsonPath`, but in `variants[*].stock` a variant that has no stock gives a null in its position. */
export function compileListPath(path: string): JsonPath {
  const whole = compileJsonPath(path)
  if (OWN_KEY.test(path)) return whole
  const { query, wantsKeys, getStart } = parsePath(path)
  const { segments } = query
  const split =
    segments.findLastIndex((segment) => !new JSONPathQuery(environment, [segment]).singularQuery()) + 1
  if (wantsKeys || split === 0 || split === segments.length) return whole
  const items = new JSONPathQuery(environment, segments.slice(0, split))
  const member = new JSONPathQuery(environment, segments.slice(split))
  return {
    ...whole,
    find(record) {
      const members = items.query(getStart(record)?.value).nodes.map(({ value }) => member.match(value))
      // Gaps alone are no match, so that the search goes on in the page's other scripts.
      if (!members.some(Boolean)) return []
      return members.map((node) => ({ value: node?.value ?? null, key: node?.location.at(-1) }))
    },
  }
}
