import { LRUCache } from 'lru-cache'
import { causeOf, RedirectLoop, Refusal } from './failure.ts'
import type { Reply } from './http/exchange.ts'
import { parseRobots, type RobotsRules } from './robots.ts'

// RFC 9309, 2.4: a copy serves for a day at most.
const KEPT_MS = 24 * 3600_000
const UNREACHABLE_KEPT_MS = 5000

export const noRules: RobotsRules = { allows: () => true, delayMs: 0, sitemaps: [] }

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
      throw new Refusal(
        `${causeOf(error)}. This was on asking for robots.txt, without which no page may be fetched`,
      )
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
