import { unescape as decodeLeniently } from 'node:querystring'
import { getValueFinder, longestPlainRun, type ValueFinder } from './known-values.ts'
import { mayHoldCredential } from './prefilter.ts'
import { type Credential, isCredential, isDistinctive, isLikelyToken, looksRandom } from './recognize.ts'

/** Stands for a credential that cannot simply be left out. It needs no escaping anywhere. */
export const REDACTED = 'REDACTED'

// Redactions are marked with a noncharacter until the end, as a page may itself contain "REDACTED".
const MARK = '\uFDD0'
const MAX_NESTING = 3
// In a script, a URL may have `\/` for `/` and `\u0026` for `&`. In a log line, that backslash is doubled.
const WORD = /[^\s"<>\\]+(?:\\{1,2}(?:\/|u0026)[^\s"<>\\]*)*/g
// A user with no password is an API key on the web, but not in `ssh://git@host`.
const USER_INFO = /(https?:(?:\\{0,2}\/){2})[^/?#]*@|((?:^|[:=('])(?:\\{0,2}\/){2})[^/?#:@]*:[^/?#]*@/gi
const ORIGIN = /https?:\/\/[^/?#]*/i
const COOKIELESS_PATH =
  /\/\((?:(?:[A-Z]\([\w-]+\))*[SF]\([\w-]{16,}\)(?:[A-Z]\([\w-]+\))*|[a-z0-5]{24})\)(?=\/)/g
const PATH_PARAMETER = /(?<!&amp);([\w.-]+)=([^/?#;&\\]*)/g
const PARAMETER = /([?#]|&(?:amp;)?|\\{1,2}u0026)([\w.%[\]-]+)(?:=([^&#\\]*(?:\\{1,2}\/[^&#\\]*)*))?/g
/** A query that a regex has cut out of its URL. */
const LEADING_PARAMETER = /^([\w.-]+)=([^&#;]+)/
const PLACEHOLDER = /^\$\{GLEANERY_SECRET_\w+\}$/

export interface RedactorOptions {
  credentials?: Credential[]
  /** Whether the crawl is logged in at this origin. A relative URL has none. */
  isLoggedIn?(origin: string | undefined): boolean
  /** Parameters such as `sid` that are known to name pages here. */
  pageParameters?: string[]
  /** Drops every parameter that looks random. For messages, where a URL need not work. */
  isStrict?: boolean
}

/** Takes credentials out of URLs, and out of texts that hold URLs or repeat a credential. */
export class Redactor {
  readonly #options: RedactorOptions
  readonly #credentials: Credential[]
  readonly #finders: ValueFinder[]
  readonly #anchors: string[]

  constructor(options: RedactorOptions = {}) {
    this.#options = options
    this.#credentials = (options.credentials ?? []).toSorted((a, b) => b.value.length - a.value.length)
    this.#finders = this.#credentials
      .filter(({ value, isGuess }) => !isGuess && isDistinctive(value))
      .map(({ value }) => getValueFinder(value))
    this.#anchors = [
      ...this.#finders.flatMap(({ anchors }) => anchors),
      ...this.#credentials.flatMap(({ name, value }) => [longestPlainRun(value), `${name}=`]),
    ]
  }

  /** False if `redact` would change nothing in this text, or in the strings of this JSON. */
  mayChange(text: string): boolean {
    if (this.#options.isStrict || mayHoldCredential(text)) return true
    return this.#anchors.some((anchor) => text.includes(anchor))
  }

  redact(text: string): string {
    return this.#redact(text, 0)
  }

  /** Redacts every string in JSON data. Property names stay. */
  redactAll<Data>(data: Data): Data {
    if (typeof data === 'string') return this.redact(data) as Data
    if (typeof data === 'number') return (this.#isKnownNumber(data) ? null : data) as Data
    if (typeof data !== 'object' || data === null) return data
    if (Array.isArray(data)) return data.map((item) => this.redactAll(item)) as Data
    return Object.fromEntries(
      Object.entries(data).map(([name, item]) => [name, this.redactAll(item)]),
    ) as Data
  }

  #isKnownNumber(number: number): boolean {
    return this.#credentials.some(
      ({ value, isGuess }) => !isGuess && value === String(number) && isDistinctive(value),
    )
  }

  #redact(text: string, depth: number): string {
    if (!this.mayChange(text)) return text
    const marked = this.#finders.reduce(
      (rest, finder) =>
        finder.anchors.some((anchor) => rest.includes(anchor)) ? finder.replace(rest, MARK) : rest,
      text,
    )
    const isProse = /[\s"<]|\('/.test(text)
    return marked
      .replace(WORD, (word) => {
        let end = word.length
        while (isProse && end > 0 && ".,;:!?)]'".includes(word[end - 1] as string)) end--
        return /[/=]/.test(word) ? this.#redactUrl(word.slice(0, end), depth) + word.slice(end) : word
      })
      .replaceAll(MARK, REDACTED)
  }

  #redactUrl(whole: string, depth: number): string {
    const url = whole.replace(USER_INFO, '$1$2').replace(COOKIELESS_PATH, '')
    const isLoggedIn = this.#options.isLoggedIn?.(ORIGIN.exec(url)?.[0]) ?? false
    const isSecret = (name: string, value: string): boolean =>
      this.#isSecret(name, decodeLeniently(value), isLoggedIn)
    // The next parameter takes the `?` or `#` of one that was dropped.
    let dropped: { separator: string; end: number } | undefined
    return url
      .replace(LEADING_PARAMETER, (pair, name, value) =>
        looksRandom(value) && isSecret(name, value) ? `${name}=${MARK}` : pair,
      )
      .replace(PATH_PARAMETER, (pair, name, value) => (isSecret(name, value) ? '' : pair))
      .replace(/(?<=\/)[^/?#;\\]{16,}/g, (segment) => (this.#isSecretSegment(segment) ? MARK : segment))
      .replace(
        PARAMETER,
        (pair: string, own: string, name: string, value: string | undefined, at: number) => {
          const separator = dropped?.end === at && own !== '#' ? dropped.separator : own
          if (value !== undefined && isSecret(name, value)) {
            dropped = { separator, end: at + pair.length }
            return ''
          }
          return separator + name + (value === undefined ? '' : `=${this.#redactNested(value, depth)}`)
        },
      )
  }

  #isSecret(name: string, value: string, isLoggedIn: boolean): boolean {
    if (value === '' || PLACEHOLDER.test(value)) return false
    if (value === MARK) return true
    const mayBeSecret = isCredential(name, value) || (isLoggedIn && isLikelyToken(name, value))
    if (mayBeSecret && !this.#options.pageParameters?.includes(name)) return true
    if (this.#options.isStrict && (looksRandom(value, 10) || /(?:auth|secret|token|^key)$/i.test(name)))
      return true
    return this.#credentials.some((known) => {
      // Under a credential's name, another random value is that of an earlier session.
      if (known.name === name) return known.value === value || (!known.isGuess && looksRandom(value))
      return known.value === value && isDistinctive(value)
    })
  }

  #isSecretSegment(segment: string): boolean {
    if (this.#options.isStrict) return looksRandom(segment, 20) && !/[.:]/.test(segment)
    return this.#credentials.some(({ value }) => value === segment)
  }

  /** A parameter may hold a whole URL, such as where to return to. */
  #redactNested(value: string, depth: number): string {
    if (depth === MAX_NESTING || !/[?%]/.test(value)) return value
    const decoded = decodeLeniently(value)
    const redacted = this.#redact(decoded, depth + 1)
    if (redacted === decoded) return value
    return decoded === value ? redacted : encodeURIComponent(redacted.toWellFormed())
  }
}

/** For logs and messages, whose writer does not know the session's credentials. */
export const strictRedactor = new Redactor({ isStrict: true })
