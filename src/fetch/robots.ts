import { escapeBytes, normalizeEscapes } from './url.ts'

export const PRODUCT_TOKEN = 'Gleanery'

// RFC 9309, 2.5: at least 500 KiB are parsed.
const MAX_PARSED_BYTES = 512 * 1024
const RECORD = /^[ \t]*([a-z-]+)[ \t]*:[ \t]*([^#]*)/i
// URL parsers differ on whether to escape these. In a rule, `*` and `$` are literal only when escaped (2.2.3).
const UNSAFE = /[ "'<>[\\\]^`{|}*$]/g

export interface RobotsRules {
  allows(url: string): boolean
  delayMs: number
  sitemaps: string[]
}

interface Rule {
  isAllow: boolean
  pattern: string
}

/** The merged rules for one user agent. */
interface Group {
  rules: Rule[]
  delaySeconds: number
}

/** Reads a robots.txt by RFC 9309. */
export function parseRobots(origin: string, body: Uint8Array, agent = PRODUCT_TOKEN): RobotsRules {
  const records = readRecords(body)
  const { rules, delaySeconds } = mergeGroups(records, agent.toLowerCase()) ??
    mergeGroups(records, '*') ?? { rules: [], delaySeconds: 0 }
  const interpretations = [compileRules(rules, normalizeEscapes)]
  // Crawlers differ on rules that escape plain letters, so such a file must allow a page under both interpretations.
  if (rules.some(({ pattern }) => normalizeEscapes(pattern).length < pattern.length)) {
    interpretations.push(compileRules(rules, String))
  }
  return {
    allows(url) {
      if (rules.length === 0 || url === `${origin}/robots.txt`) return true
      const path = /^[^/]*\/\/[^/?#]*([^#]*)/.exec(url)?.[1] || '/'
      return interpretations.every((allows) => allows(path))
    },
    delayMs: delaySeconds * 1000,
    sitemaps: records.filter(([name, value]) => name === 'sitemap' && value).map(([, value]) => value),
  }
}

function readRecords(body: Uint8Array): [name: string, value: string][] {
  const text = Buffer.from(body.subarray(0, MAX_PARSED_BYTES)).toString('latin1')
  const lines = text.replace(/^\xef(?:\xbb\xbf?)?/, '').split(/[\r\n]+/)
  // The last line may be truncated, and a truncated rule matches too much.
  if (body.length > MAX_PARSED_BYTES) lines.pop()
  return lines.flatMap((line) => {
    const [, name, value = ''] = RECORD.exec(line) ?? []
    return name ? [[name.toLowerCase(), escapeBytes(value).trimEnd()] as [string, string]] : []
  })
}

/** Undefined if no group names the agent. One that does counts even with no rules (2.2.1). */
function mergeGroups(records: [string, string][], agent: string): Group | undefined {
  let merged: Group | undefined
  let isOurGroup = false
  let isOurDelay = false
  let [hasRules, hasDelay] = [false, false]
  for (const [name, value] of records) {
    if (name === 'user-agent') {
      const isUs = /^(?:\*(?!\S)|[a-z_-]+)/.exec(value.toLowerCase())?.[0] === agent
      // Only a rule ends a group's list of agents (2.2.4), but a delay is meant for the agents just above it.
      isOurGroup = isUs || (isOurGroup && !hasRules)
      isOurDelay = isUs || (isOurDelay && !hasRules && !hasDelay)
      hasRules = hasDelay = false
      if (isUs) merged ??= { rules: [], delaySeconds: 0 }
    } else if (name === 'allow' || name === 'disallow') {
      hasRules = true
      if (isOurGroup && value) merged?.rules.push({ isAllow: name === 'allow', pattern: value })
    } else if (name === 'crawl-delay') {
      hasDelay = true
      if (isOurDelay && merged && Number(value) >= 0) merged.delaySeconds = Number(value)
    }
  }
  return merged
}

/** The longest matching rule decides, and of two as long, the one that allows (2.2.2). */
function compileRules(rules: Rule[], normalize: (text: string) => string): (path: string) => boolean {
  const canonicalize = (text: string): string =>
    normalize(text).replace(UNSAFE, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`)
  const compiled = rules
    .map(({ isAllow, pattern }) => {
      const isAnchored = pattern.endsWith('$')
      const canonical = (isAnchored ? pattern.slice(0, -1) : pattern).split('*').map(canonicalize).join('*')
      const parts = canonical.split('*')
      const queryParts = canonical.includes('?') ? unescapeQuery(canonical).split('*') : undefined
      return { isAllow, isAnchored, parts, queryParts, length: canonical.length + Number(isAnchored) }
    })
    .sort((a, b) => b.length - a.length || Number(b.isAllow) - Number(a.isAllow))
  return (path) => {
    const canonical = canonicalize(path)
    const unescaped = unescapeQuery(canonical)
    const rule = compiled.find(({ parts, queryParts, isAnchored }) =>
      queryParts ? matches(queryParts, isAnchored, unescaped) : matches(parts, isAnchored, canonical),
    )
    return rule?.isAllow ?? true
  }
}

/** A URL inside a query is the same whether or not its `:` and `/` are escaped (the table in 2.2.2). */
function unescapeQuery(path: string): string {
  return path.replace(/\?.*/, (query) => query.replace(/%3A|%2F/g, decodeURIComponent))
}

/** `parts` are what lies between a pattern's wildcards. No regex is made, as a site could make that run away. */
function matches(parts: string[], isAnchored: boolean, path: string): boolean {
  const first = parts[0] as string
  if (!path.startsWith(first)) return false
  let end = first.length
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index] as string
    const at = isAnchored && index === parts.length - 1 ? path.lastIndexOf(part) : path.indexOf(part, end)
    if (at < end) return false
    end = at + part.length
  }
  return !isAnchored || end === path.length
}
