import { GleaneryError } from '../../errors.ts'

/** `${GLEANERY_SECRET_NAME}`, also as it reads once an address or a form has escaped it. */
const PLACEHOLDER = /(?:\$|%24)(?:\{|%7B)(GLEANERY_SECRET_\w+)(?:\}|%7D)/g

export const inJson = (value: string): string => JSON.stringify(value).slice(1, -1)

export function secretNamesIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name]) => name as string)
}

/** The secrets that one template names. Requests hold placeholders until the moment they are sent. */
export class Secrets {
  readonly #values = new Map<string, string>()
  readonly #spellings: [spelling: string, placeholder: string][] = []

  constructor(settings: object) {
    for (const name of secretNamesIn(JSON.stringify(settings))) {
      const value = process.env[name]
      if (!value) throw new GleaneryError('crawl_refused', `The environment variable ${name} is not set`)
      this.#values.set(name, value)
      if (!isDistinctive(value)) continue
      for (const spelling of spellingsOf(value)) this.#spellings.push([spelling, `\${${name}}`])
    }
    this.#spellings.sort(([a], [b]) => b.length - a.length)
  }

  reveal(text: string, encode: (value: string) => string = String): string {
    if (this.#values.size === 0) return text
    return text.replace(PLACEHOLDER, (placeholder, name: string) => {
      const value = this.#values.get(name)
      return value === undefined ? placeholder : encode(value)
    })
  }

  /** A secret is the proxy's whole address, or else a part of it, such as the password. */
  revealInProxy(address: string): string {
    return this.reveal(address, /^https?:/i.test(address) ? encodeURIComponent : String)
  }

  /** Puts placeholders back where a site repeats a secret, as an API does in its link to the next page. */
  conceal(text: string): string {
    return this.#spellings.reduce(
      (rest, [spelling, placeholder]) => rest.split(spelling).join(placeholder),
      text,
    )
  }

  /** In a query, even a short secret can be told for what it is. */
  concealInAddress(address: string): string {
    return this.conceal(address).replace(/(?<==)[^&#]+/g, (value) => {
      const [name] = [...this.#values].find(([, secret]) => spellingsOf(secret).has(value)) ?? []
      return name ? `\${${name}}` : value
    })
  }

  concealIn(body: Buffer<ArrayBuffer>): Buffer<ArrayBuffer> {
    let bytes = body
    for (const [spelling, placeholder] of this.#spellings) {
      if (!bytes.includes(spelling)) continue
      const parts = bytes.toString('latin1').split(Buffer.from(spelling).toString('latin1'))
      const text = parts.join(placeholder)
      bytes = Buffer.alloc(text.length, text, 'latin1')
    }
    return bytes
  }
}

/** A short word or number also occurs by chance, and replacing it would falsify pages. */
function isDistinctive(value: string): boolean {
  return value.length >= 9 || (value.length >= 6 && !/^(?:\p{L}+|[\d.,]+)$/u.test(value))
}

function spellingsOf(value: string): Set<string> {
  const inForm = new URLSearchParams({ value }).toString().slice('value='.length)
  const inHtml = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  return new Set([value, encodeURIComponent(value), inForm, inJson(value), inHtml])
}
