import { unescape as decodeLeniently } from 'node:querystring'
import { compileRegex } from '../../extract/regex.ts'
import type { LinksOptions } from '../../template/format/discover.ts'
import type { AddressRules } from '../types.ts'

const ORIGIN = /^https?:\/\/(?:[^/@]*@)?(?:www\.)?([^/]*)/

export function listOf(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat()
}

/** Where in an address the first of the patterns matches, or -1. Escaped letters match as letters too. */
function compilePatterns(patterns: string[]): (url: string) => number {
  const expressions = patterns.map(compileRegex)
  const search = (text: string): number => {
    const places = expressions.map((expression) => text.search(expression)).filter((place) => place >= 0)
    return places.length > 0 ? Math.min(...places) : -1
  }
  return (url) => {
    const place = search(url)
    return place < 0 && url.includes('%') ? search(decodeLeniently(url)) : place
  }
}

/** A link leaves the start hosts only by a pattern that matches its host, not just its path. */
export function compileScope({ start, follow }: LinksOptions): (url: string) => boolean {
  const hosts = new Set(listOf(start).map((url) => ORIGIN.exec(new URL(url).href)?.[1]))
  const placeOfMatch = compilePatterns(listOf(follow))
  return (url) => {
    const [origin = '', host] = ORIGIN.exec(url) ?? []
    if (follow === undefined) return hosts.has(host)
    const place = placeOfMatch(url)
    return place >= 0 && (place < origin.length || hosts.has(host))
  }
}

export function linkRulesOf(options: LinksOptions): AddressRules {
  const placeOfMatch = compilePatterns(listOf(options.match))
  return {
    // With a depth of 0 the start pages are all that is wanted, so no link counts as cut off.
    follows: options.maxDepth === 0 ? undefined : compileScope(options),
    extracts: options.match === undefined ? undefined : (url): boolean => placeOfMatch(url) >= 0,
  }
}
