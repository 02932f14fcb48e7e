import { unescape as decodeLeniently } from 'node:querystring'
import { compileRegex } from '../../extract/regex.ts'
import type { LinksOptions } from '../../template/format/discover.ts'
import type { UrlRules } from '../types.ts'

const ORIGIN = /^https?:\/\/(?:[^/@]*@)?(?:www\.)?([^/]*)/

export function toArray(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat()
}

/** Where in a URL the first of the patterns matches, or -1. Escaped letters match as letters too. */
function compilePatterns(patterns: string[]): (url: string) => number {
  const regexes = patterns.map(compileRegex)
  const search = (text: string): number => {
    const offsets = regexes.map((regex) => text.search(regex)).filter((offset) => offset >= 0)
    return offsets.length > 0 ? Math.min(...offsets) : -1
  }
  return (url) => {
    const offset = search(url)
    return offset < 0 && url.includes('%') ? search(decodeLeniently(url)) : offset
  }
}

/** A link leaves the start hosts only by a pattern that matches its host, not just its path. */
export function compileScope({ start, follow }: LinksOptions): (url: string) => boolean {
  const hosts = new Set(toArray(start).map((url) => ORIGIN.exec(new URL(url).href)?.[1]))
  const findMatch = compilePatterns(toArray(follow))
  return (url) => {
    const [origin = '', host] = ORIGIN.exec(url) ?? []
    if (follow === undefined) return hosts.has(host)
    const offset = findMatch(url)
    return offset >= 0 && (offset < origin.length || hosts.has(host))
  }
}

export function compileLinkRules(options: LinksOptions): UrlRules {
  const findMatch = compilePatterns(toArray(options.match))
  return {
    // With a depth of 0 the start pages are all that is wanted, so no link counts as cut off.
    follows: options.maxDepth === 0 ? undefined : compileScope(options),
    extracts: options.match === undefined ? undefined : (url): boolean => findMatch(url) >= 0,
  }
}
