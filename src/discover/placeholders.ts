import type { Issue } from '../errors.ts'
import { collectIssues, verifyPlaceholders, verifyUrl } from '../fetch/check.ts'
import { encodeFields, encodeValue } from '../fetch/form/encode.ts'
import { stripFragment } from '../fetch/url.ts'
import type { Params } from '../template/format/common.ts'
import { fillText, findPlaceholders, PLACEHOLDER } from '../template/parameters.ts'

/** A URL with `{name}` in it. A value that begins it is itself a URL, and stays unescaped. */
export class UrlTemplate {
  readonly #pattern: string
  readonly #names: Set<string>
  readonly #queryStart: number

  constructor(pattern: string) {
    this.#pattern = stripFragment(pattern.trim())
    this.#names = new Set(findPlaceholders(this.#pattern))
    this.#queryStart = `${this.#pattern}?`.indexOf('?')
  }

  /** The values that have no placeholder in the URL. */
  rest(values: Params): [string, Params[string]][] {
    return Object.entries(values).filter(([name]) => !this.#names.has(name))
  }

  /** As in a browser, only the query is in the site's encoding. */
  fill(values: Params, charset: string | undefined): string {
    const filled = fillText(this.#pattern, values, (value, at) =>
      typeof value === 'number' || at === 0
        ? String(value)
        : encodeValue(value, at > this.#queryStart ? charset : undefined),
    )
    return URL.parse(encodeQuery(filled, charset))?.href ?? filled
  }

  /** The same with the other values in its query, where they replace any of their name. */
  fillWithQuery(values: Params, charset: string | undefined): string {
    const url = this.fill(values, charset)
    const rest = this.rest(values)
    if (rest.length === 0) return url
    const [path, query = ''] = url.split(/\?(.*)/s)
    const replaced = new Set(rest.map(([name]) => encodeValue(name, charset)))
    const kept = query.split('&').filter((pair) => pair !== '' && !replaced.has(pair.split('=')[0] as string))
    return `${path}?${[...kept, encodeFields(rest, charset)].join('&')}`
  }
}

/** Escapes what a template has typed into a query in the site's encoding. */
function encodeQuery(url: string, charset: string | undefined): string {
  if (!charset) return url
  return url.replace(/\?.*/s, (query) => query.replace(/[^\0-\x7f]+/g, (text) => encodeValue(text, charset)))
}

export function checkUrlTemplate(pattern: string, parameters: string[]): Issue[] {
  return collectIssues('discover.url', pattern, () => {
    verifyPlaceholders(pattern, parameters)
    if (pattern.search(PLACEHOLDER) !== 0) verifyUrl(pattern.replace(PLACEHOLDER, '1'))
  })
}
