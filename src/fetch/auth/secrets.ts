import { escapeRegExp } from 'es-toolkit'
import { anyEscapingPattern } from '../../credentials/escapings.ts'
import { isDistinctive, mayNameCredential } from '../../credentials/recognize.ts'
import { GleaneryError } from '../../errors.ts'
import type { Params, Scalar } from '../../template/format/common.ts'
import { createBodyEscaper, type EscapeValue, isJsonType } from '../body.ts'

/** `{name}`, also as it reads after one or two rounds of percent-encoding. */
export const bracedPattern = (name: string): string => String.raw`(?:\{|%7B|%257B)(${name})(?:\}|%7D|%257D)`

const VARIABLE = String.raw`(?:\$|%24|%2524)${bracedPattern(String.raw`GLEANERY_SECRET_\w+`)}`
// A token in Base64 may also start with a slash, but has no dot and is not all in lower case.
const LINK = /^https?:\/\/|^\/\S*\.[a-z]\w{1,4}(?:$|\?)|^(?:\/[a-z\d_-]+){2,}\/?$/
const DATE = /^\d{1,4}([-/.])\d\d?\1\d{1,4}(?:$|[T ])/
const WORDS = /^\p{Lu}?\p{Ll}{1,14}(?:[ _-]\p{Lu}?\p{Ll}{1,14})*$/u
// Responses that are still in flight may repeat a value that has been renewed.
const MAX_VALUES_PER_NAME = 4

export function findSecretNames(text: string): string[] {
  return [...text.matchAll(new RegExp(VARIABLE, 'g'))].map(([, name]) => name as string)
}

/** A URL or a date from `fetch.before` is also a page's own content, which hiding it would falsify. */
export function isContent(value: Scalar): boolean {
  return LINK.test(String(value)) || DATE.test(String(value))
}

/** Ordinary words, such as a region's name, are in records for their own sake, unless the field's name says otherwise. */
function isPhrase(name: string, value: string): boolean {
  return WORDS.test(value) && !mayNameCredential(name) && !/key|nonce|pass|secret|token/i.test(name)
}

/** Finds one secret in responses. Each regex's only group is the text before the secret. */
interface Mask {
  placeholder: string
  value: string
  inPage: RegExp
  inQuery: RegExp
}

/**
 * A template's secrets: its environment variables, and the values of `fetch.before`. Requests hold placeholders until
 * they are sent, so nothing that is stored depends on a secret.
 */
export class Secrets {
  readonly #settings: string
  readonly #placeholder: RegExp
  readonly #values = new Map<string, Scalar>()
  /** Oldest first. */
  readonly #masksByName = new Map<string, Mask[]>()
  #masks: Mask[] = []

  constructor(settings: object, beforeNames: string[] = []) {
    this.#settings = JSON.stringify(settings)
    const before = bracedPattern(beforeNames.map(escapeRegExp).join('|') || '(?!)')
    this.#placeholder = new RegExp(`${VARIABLE}|${before}`, 'g')
    for (const name of new Set(findSecretNames(this.#settings))) {
      const value = process.env[name]
      if (!value) throw new GleaneryError('crawl_refused', `The environment variable ${name} is not set`)
      this.#values.set(name, value)
      this.#addMask(name, `\${${name}}`, value, isDistinctive(value))
    }
  }

  setValues(values: Params): void {
    for (const [name, value] of Object.entries(values)) {
      if (this.#values.get(name) === value) continue
      this.#values.set(name, value)
      const text = String(value)
      // A placeholder in the place of a bare number would break JSON.
      const isUnique = isDistinctive(text) && Number.isNaN(Number(text)) && !isPhrase(name, text)
      if (!isContent(value)) this.#addMask(name, `{${name}}`, text, isUnique)
    }
  }

  /** The names of the secrets that a text has placeholders for. */
  findNames(text: string): string[] {
    return [...text.matchAll(this.#placeholder)].map(([, variable, name]) => (variable ?? name) as string)
  }

  reveal(text: string, escapeValue: EscapeValue = String): string {
    if (this.#values.size === 0) return text
    return text.replace(this.#placeholder, (placeholder, variable, name, at: number) => {
      const value = this.#values.get(variable ?? name)
      if (value === undefined) return placeholder
      const escaped = escapeValue(value, at)
      return placeholder.startsWith('%25') ? encodeURIComponent(escaped) : escaped
    })
  }

  revealInBody(body: string, contentType: string | undefined, charset: string | undefined): string {
    if (this.#values.size === 0) return body
    // As with parameters, a JSON string that is only a placeholder takes the value's type.
    const typed = isJsonType(contentType)
      ? body.replace(/(?<!\\)"(\{(\w+)\})"/g, (quoted, bare, name) =>
          typeof (this.#values.get(name) ?? '') === 'string' ? quoted : bare,
        )
      : body
    return this.reveal(typed, createBodyEscaper(typed, contentType, charset))
  }

  /** A link from `fetch.before` that starts a URL's path replaces the URL up to there. */
  revealLink(url: string): string {
    const [start, name = ''] = /^https?:\/\/[^/]+\/%7B(\w+)%7D/.exec(url) ?? []
    const link = String(this.#values.get(name))
    if (!start || !/^(?:https?:\/)?\//.test(link)) return url
    const rest = url.slice(start.length)
    return URL.parse(link + (link.includes('?') ? rest.replace('?', '&') : rest), url)?.href ?? url
  }

  /** A secret is the proxy's whole URL, or else a part of it, such as the password. */
  revealInProxy(url: string): string {
    return this.reveal(url, /^https?:/i.test(url) ? encodeURIComponent : String)
  }

  /** Puts placeholders back where a site repeats a secret, as an API does in its link to the next page. */
  concealInBody(body: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
    if (this.#masks.length === 0) return body
    const bytes = body.toString('latin1')
    const concealed = this.#replace(bytes, 'inPage')
    return concealed === bytes ? body : Buffer.alloc(concealed.length, concealed, 'latin1')
  }

  conceal(text: string): string {
    return this.concealInBody(Buffer.from(text)).toString()
  }

  /** As the whole value of a query parameter, even a short secret can be recognised. */
  concealInUrl(url: string): string {
    return this.#replace(this.conceal(url), 'inQuery')
  }

  #replace(bytes: string, where: 'inPage' | 'inQuery'): string {
    return this.#masks.reduce(
      (rest, { placeholder, value, [where]: regex }) =>
        rest.replace(regex, (found, prefix: string) => {
          // A URL inside a query, such as where to return to, is escaped twice, and must be so again.
          const isNested = found.includes('%25') && !value.includes('%')
          return prefix + (isNested ? encodeURIComponent(encodeURIComponent(placeholder)) : placeholder)
        }),
      bytes,
    )
  }

  /** A value that is not unique is matched only after the text that precedes it in the template. */
  #addMask(name: string, placeholder: string, value: string, isUnique: boolean): void {
    const secret = anyEscapingPattern(value, 'bytes')
    const prefixes = findPrefixes(placeholder, this.#settings).map((text) =>
      anyEscapingPattern(text, 'bytes'),
    )
    const inPage = isUnique ? `()${secret}` : `(${prefixes.join('|') || '(?!)'})${secret}(?![a-zA-Z\\d])`
    const mask = {
      placeholder,
      value,
      inPage: new RegExp(inPage, 'g'),
      inQuery: new RegExp(
        isUnique || placeholder.startsWith('$') ? `(=|%3[dD])${secret}(?=$|[&#]|%26)` : inPage,
        'g',
      ),
    }
    this.#masksByName.set(name, [...(this.#masksByName.get(name) ?? []), mask].slice(-MAX_VALUES_PER_NAME))
    this.#masks = [...this.#masksByName.values()].flat().sort((a, b) => b.value.length - a.value.length)
  }
}

/** What precedes a secret when the template sends it, such as `key=` or `v2/`. */
function findPrefixes(placeholder: string, settings: string): string[] {
  const uses = new RegExp(String.raw`([\w.-]{1,60})(/|=|":\[?")${escapeRegExp(placeholder)}`, 'g')
  return [...settings.matchAll(uses)].map(([, word, mark]) => word + (mark === '/' ? '/' : '='))
}
