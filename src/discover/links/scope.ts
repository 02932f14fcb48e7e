import { unescape as decodeLeniently } from 'node:querystring'
import { compileExpression } from '../../extract/expression.ts'

const ORIGIN = /^https?:\/\/(?:[^/@]*@)?(?:www\.)?([^/]*)/

export function listOf(value: string | string[] | undefined): string[] {
  return value === undefined ? [] : [value].flat()
}

/** Where in an address the first of the patterns matches, or -1. Escaped letters match as letters too. */
export function compilePatterns(patterns: string[]): (url: string) => number {
  const expressions = patterns.map(compileExpression)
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
export function compileScope(start: string[], follow: string[]): (url: string) => boolean {
  const hosts = new Set(start.map((url) => ORIGIN.exec(new URL(url).href)?.[1]))
  const placeOfMatch = compilePatterns(follow)
  return (url) => {
    const [origin = '', host] = ORIGIN.exec(url) ?? []
    if (follow.length === 0) return hosts.has(host)
    const place = placeOfMatch(url)
    return place >= 0 && (place < origin.length || hosts.has(host))
  }
}
