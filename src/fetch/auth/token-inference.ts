import { unescape as decodeLeniently } from 'node:querystring'
import { type Credential, isCredential, isLikelyToken, looksRandom } from '../../credentials/recognize.ts'

const PARAMETER = /[?&;]([\w.-]+)=([^&#;?/]+)/g
const ASSET = /\.(?:avif|css|gif|ico|jpe?g|js|png|svg|webp|woff2?)(?:[?;]|$)/i
const MAX_NAMES = 1000
// A parameter with more values is no session token, as a crawl logs in only a few times.
const MAX_VALUES = 20

/** Infers the tokens of a past logged-in crawl from its stored URLs, for migrating old data. */
export class TokenInference {
  /** By name and value, up to two of the pages that links with this parameter lead to. */
  readonly #targets = new Map<string, Map<string, Set<string>>>()

  add(url: string): void {
    if (ASSET.test(url)) return
    for (const [pair, name = '', value = ''] of url.matchAll(PARAMETER)) {
      const values = this.#targets.get(name) ?? new Map<string, Set<string>>()
      if (this.#targets.size < MAX_NAMES) this.#targets.set(name, values)
      const targets = values.get(value) ?? new Set()
      if (values.size <= MAX_VALUES) values.set(value, targets)
      if (targets.size < 2) targets.add(url.replace(pair, ''))
    }
  }

  /** A token has a token's name, or else is one random value that links to different pages all carry. */
  get credentials(): Credential[] {
    return [...this.#targets].flatMap(([name, values]) =>
      [...values].flatMap(([written, targets]): Credential[] => {
        const value = decodeLeniently(written)
        if (!looksRandom(value, 12)) return []
        if (isCredential(name, value) || isLikelyToken(name, value)) return [{ name, value }]
        return values.size === 1 && targets.size > 1 && looksRandom(value) ? [{ name, value }] : []
      }),
    )
  }
}
