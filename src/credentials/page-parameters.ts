// `sid`, `session` and `token` also name shops, talks and files. A session has one id at a time, so a page whose
// URLs differ in nothing but such a parameter shows that it names pages.
import { isCredential, isLikelyToken } from './recognize.ts'

const PAIR = /[?&]([\w-]+)=([\w-]{12,})(?=$|[&#])/g
const ROUTE = /#!page-by=([\w-]+)=[\w-]+$/

function isAmbiguous(name: string, value: string): boolean {
  return !isCredential(name, '') && (isCredential(name, value) || isLikelyToken(name, value))
}

/** The ambiguous names that take at least `minValues` values in URLs that are otherwise equal. */
export function findPageParameters(urls: string[], minValues = 2): string[] {
  const valuesByRest = new Map<string, Set<string>>()
  const names = new Set<string>()
  for (const url of urls) {
    for (const [, name = '', value = ''] of url.matchAll(PAIR)) {
      if (!isAmbiguous(name, value)) continue
      const rest = url.replace(value, '')
      const values = (valuesByRest.get(rest) ?? new Set<string>()).add(value)
      valuesByRest.set(rest, values)
      if (values.size >= minValues) names.add(name)
    }
  }
  return [...names]
}

/** Repeats such a parameter as a route, which is never sent, and which keeps the URL apart from the others. */
export function addRoute(url: string, names: string[]): string {
  const [, name, value] =
    [...url.matchAll(PAIR)].find(
      ([, name = '', value = '']) => names.includes(name) && isCredential(name, value),
    ) ?? []
  return name && !url.includes('#') ? `${url}#!page-by=${name}=${value}` : url
}

export function splitRoute(routed: string): { url: string; name: string | undefined } {
  return { url: routed.replace(ROUTE, ''), name: ROUTE.exec(routed)?.[1] }
}
