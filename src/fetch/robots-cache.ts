import { LRUCache } from 'lru-cache'
import { describeError, PermanentError, RedirectLoopError } from './errors.ts'
import type { HttpResponse } from './http/dispatch.ts'
import { parseRobots, type RobotsRules } from './robots.ts'

// RFC 9309, 2.4: a cached copy may be used for a day at most.
const TTL_MS = 24 * 3600_000
const UNREACHABLE_TTL_MS = 5000

export const ALLOW_ALL: RobotsRules = { allows: () => true, delayMs: 0, sitemaps: [] }

/** Gives each origin's rules, fetched once. Where they are unreachable, it rejects. */
export function createRobotsCache(
  get: (url: string) => Promise<HttpResponse>,
): (origin: string) => Promise<RobotsRules> {
  const cache = new LRUCache<string, Promise<RobotsRules>>({ max: 1000, ttl: TTL_MS, ttlResolution: 1000 })

  async function load(origin: string): Promise<RobotsRules> {
    try {
      const { status, body } = await get(`${origin}/robots.txt`)
      if (status >= 500 || status === 429) throw new Error(`HTTP ${status}`)
      return status < 300 && body ? parseRobots(origin, body) : ALLOW_ALL
    } catch (error) {
      if (error instanceof RedirectLoopError) return ALLOW_ALL
      cache.set(origin, cache.get(origin), { ttl: UNREACHABLE_TTL_MS })
      if (error instanceof PermanentError) throw error
      throw new PermanentError(
        `${describeError(error)}. This was on asking for robots.txt, without which no page may be fetched`,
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
