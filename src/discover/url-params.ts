import { escapeRegExp } from 'es-toolkit'
import type { Params } from '../template/format/common.ts'
import type { Template } from '../template/format/template.ts'

/** The discovery parameters that a URL shows, in its query or in the places of `discover.url`. */
export function readUrlParams({ discover }: Template, pageUrl: string): Params {
  const url = new URL(pageUrl)
  const params: Params = Object.fromEntries(url.searchParams)
  if (typeof discover.url !== 'string') return params
  const pattern = discover.url.replace(/^\w+:\/\/[^/]*/, '').split(/\{(\w+)\}/)
  const source = pattern.map((part, index) => (index % 2 === 0 ? escapeRegExp(part) : '([^/?&]+?)')).join('')
  const match = new RegExp(`^${source}(?:$|[?&])`).exec(url.pathname + url.search)
  match?.slice(1).forEach((value, index) => {
    params[pattern[2 * index + 1] as string] = new URLSearchParams(`value=${value}`).get('value') as string
  })
  return params
}
