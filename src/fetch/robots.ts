import { LRUCache } from 'lru-cache'
import robotsParser from 'robots-parser'
import { normaliseEscapes } from './address.ts'
import { causeOf, RedirectLoop, Refusal } from './failure.ts'
import type { Reply } from './http/exchange.ts'

export const PRODUCT_TOKEN = 'Gleanery'

// RFC 9309: at least 500 KiB are parsed (2.5), and a copy serves for a day at most (2.4).
const PARSED_BYTES = 512 * 1024
const KEPT_MS = 24 * 3600_000
const UNREACHABLE_KEPT_MS = 5000

export interface RobotsRules {
  allows(url: string): boolean
  delayMs: number
  sitemaps: string[]
}

export const noRules: RobotsRules = { allows: () => true, delayMs: 0, sitemaps: [] }

// The package's types describe an ES module, while it exports the function itself.
const parse = robotsParser as unknown as typeof robotsParser.default

export function parseRobots(origin: string, body: Uint8Array, agent = PRODUCT_TOKEN): RobotsRules {
  const lines = new TextDecoder()
    .decode(body.subarray(0, PARSED_BYTES))
    .replace(/^\uFFFD/, '')
    .split(/[\r\n]+/)
  // The parser ends a group's list of agents at any other record, which RFC 9309 (2.2.4) forbids.
  const grouped = lines.filter((line) => /^[ \t]*(?:user-agent|(?:dis)?allow|crawl-delay)\s*:/i.test(line))
  const written = grouped.join('\n')
  const rules = parse(origin, normaliseEscapes(written))
  // Crawlers differ on rules that escape plain letters, so such a file must allow a page on both readings.
  const literal = normaliseEscapes(written).length < written.length ? parse(origin, written) : undefined
  const allows = (url: string): boolean =>
    rules.isAllowed(normaliseEscapes(url), agent) === true && literal?.isAllowed(url, agent) !== false
  return {
    allows: (url) => url === `${origin}/robots.txt` || allows(url),
    delayMs: Math.max(0, rules.getCrawlDelay(agent) ?? 0) * 1000,
    sitemaps: lines.flatMap((line) => /^\s*sitemap\s*:\s*(\S+)/i.exec(line)?.[1] ?? []),
  }
}

/** Gives each origin's rules, fetched once. Where they are unreachable, it rejects. */
export function robotsCache(get: (url: string) => Promise<Reply>): (origin: string) => Promise<RobotsRules> {
  const cache = new LRUCache<string, Promise<RobotsRules>>({ max: 1000, ttl: KEPT_MS, ttlResolution: 1000 })

  async function load(origin: string): Promise<RobotsRules> {
    try {
      const { status, body } = await get(`${origin}/robots.txt`)
      if (status >= 500 || status === 429) throw new Error(`HTTP ${status}`)
      return status < 300 && body ? parseRobots(origin, body) : noRules
    } catch (error) {
      if (error instanceof RedirectLoop) return noRules
      cache.set(origin, cache.get(origin), { ttl: UNREACHABLE_KEPT_MS })
      if (error instanceof Refusal) throw error
      throw new Refusal(`${causeOf(error)}, on asking for robots.txt, without which no page may be fetched`)
    }
  }

  return (origin) => {
    let rules = cache.get(origin)
    if (!rules) {
      rules = load(origin)
      cache.set(origin, rules)
    }
    return rules
  }
}
