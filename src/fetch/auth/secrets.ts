import { anyEscapingPattern } from '../../credentials/escapings.ts'
import { isDistinctive } from '../../credentials/recognize.ts'
import { GleaneryError } from '../../errors.ts'

/** `${GLEANERY_SECRET_NAME}`, also as it reads once an address or a form has escaped it, once or twice. */
const PLACEHOLDER = /(?:\$|%24|%2524)(?:\{|%7B|%257B)(GLEANERY_SECRET_\w+)(?:\}|%7D|%257D)/g

export const escapeJson = (value: string): string => JSON.stringify(value).slice(1, -1)

export function findSecretNames(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name]) => name as string)
}

/** Finds one secret. Each pattern's only group is what leads up to it. */
interface Mask {
  name: string
  value: string
  inPage: RegExp
  inQuery: RegExp
}

/** The secrets that one template names. Requests hold placeholders until the moment they are sent. */
export class Secrets {
  readonly #masks: Mask[]

  constructor(settings: object) {
    const written = JSON.stringify(settings)
    this.#masks = [...new Set(findSecretNames(written))]
      .map((name) => createMask(name, written))
      .sort((a, b) => b.value.length - a.value.length)
  }

  reveal(text: string, encode: (value: string) => string = String): string {
    if (this.#masks.length === 0) return text
    return text.replace(PLACEHOLDER, (placeholder, name: string) => {
      const value = this.#masks.find((mask) => mask.name === name)?.value
      if (value === undefined) return placeholder
      return placeholder.startsWith('%25') ? encodeURIComponent(encode(value)) : encode(value)
    })
  }

  /** A secret is the proxy's whole address, or else a part of it, such as the password. */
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

  /** In a query, even a short secret can be told for what it is. */
  concealInUrl(url: string): string {
    return this.#replace(this.conceal(url), 'inQuery')
  }

  #replace(bytes: string, place: 'inPage' | 'inQuery'): string {
    return this.#masks.reduce(
      (rest, { name, value, [place]: pattern }) =>
        rest.replace(pattern, (found, prefix: string) => {
          // An address inside a query, such as where to return to, is escaped twice, and must be so again.
          const isNested = found.includes('%25') && !value.includes('%')
          return prefix + (isNested ? `%2524%257B${name}%257D` : `\${${name}}`)
        }),
      bytes,
    )
  }
}

function createMask(name: string, settings: string): Mask {
  const value = process.env[name]
  if (!value) throw new GleaneryError('crawl_refused', `The environment variable ${name} is not set`)
  const secret = anyEscapingPattern(value, 'bytes')
  const inPage = isDistinctive(value)
    ? `()${secret}`
    : `(${
        findPrefixes(name, settings)
          .map((prefix) => anyEscapingPattern(prefix, 'bytes'))
          .join('|') || '(?!)'
      })${secret}(?![a-zA-Z\\d])`
  return {
    name,
    value,
    inPage: new RegExp(inPage, 'g'),
    inQuery: new RegExp(`(=|%3[dD])${secret}(?=$|[&#]|%26)`, 'g'),
  }
}

/** What stands before a secret when the template sends it, such as `key=` or `v2/`. */
function findPrefixes(name: string, settings: string): string[] {
  const uses = new RegExp(String.raw`([\w.-]{1,60})(/|=|":\[?")\$\{${name}\}`, 'g')
  return [...settings.matchAll(uses)].map(([, word, mark]) => word + (mark === '/' ? '/' : '='))
}
