import type { PageOutcome } from '../types.ts'

const MAX_URL_LENGTH = 2000
const MAX_SEGMENT_REPEATS = 3
const MAX_EMPTY_LEVELS = 50
const MAX_EMPTY_PAGES = 1000
// A far date is a trap only if it was reached step by step, not if the site links to it directly.
const CALENDAR_DEPTH = 12
const YEARS_AHEAD = 2
const YEARS_BACK = 50

const YEAR = String.raw`(1[89]\d\d|2[01]\d\d)`
const DATES = [
  new RegExp(String.raw`(?<![\d-])${YEAR}-(?:0?[1-9]|1[0-2])(?!\d)`),
  new RegExp(String.raw`[?&](?:y|yr|year)=${YEAR}(?!\d)`, 'i'),
  new RegExp(String.raw`(?:\bcal|calendar|agenda|date|day|month)s?[/=]${YEAR}(?:[/-]?\d\d?){0,2}(?!\d)`, 'i'),
]
const TOKEN_IN_QUERY = /[?&;][^=&]+=(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{8,}(?:&|$)/i

/**
 * Recognises links that go on for ever. Size alone never makes a trap: what does is a URL that no
 * site would write, or going on and on without a new record.
 */
export class TrapDetector {
  readonly #thisYear = new Date().getUTCFullYear()
  #deepest = 0
  #emptyLevels = 0
  #emptyPages = 0

  recordPage(depth: number, outcome: PageOutcome): void {
    if (outcome === 'new') {
      this.#emptyLevels = 0
      this.#emptyPages = 0
    } else {
      this.#emptyPages++
      if (depth > this.#deepest) this.#emptyLevels++
    }
    this.#deepest = Math.max(this.#deepest, depth)
  }

  /** Why the link is not followed, if it is not. */
  detect(url: string, depth: number): string | undefined {
    if (url.length > MAX_URL_LENGTH) return `URLs grew longer than ${MAX_URL_LENGTH} characters`
    if (depth > MAX_SEGMENT_REPEATS && repeatsItself(url)) return 'paths repeat themselves without end'
    if (depth > CALENDAR_DEPTH && this.#isFarDate(url)) {
      return `a calendar goes on for more than ${YEARS_AHEAD} years ahead or ${YEARS_BACK} back`
    }
    if (depth > this.#deepest && this.#emptyLevels >= MAX_EMPTY_LEVELS) {
      return `endless pages: ${MAX_EMPTY_LEVELS} links in a row led to no new record`
    }
    if (this.#emptyPages >= MAX_EMPTY_PAGES && TOKEN_IN_QUERY.test(url)) {
      return `URLs seem to hold session ids: ${MAX_EMPTY_PAGES} pages in a row gave no new record`
    }
    return undefined
  }

  #isFarDate(url: string): boolean {
    return DATES.some((date) => {
      const ahead = Number(date.exec(url)?.[1]) - this.#thisYear
      return ahead > YEARS_AHEAD || ahead < -YEARS_BACK
    })
  }
}

/** Detects a relative link that resolves one folder deeper on every page. Repeated numbers are normal. */
function repeatsItself(url: string): boolean {
  const segments = (url.split('?')[0] as string).split('/').slice(3)
  if (segments.length <= MAX_SEGMENT_REPEATS) return false
  const words = segments.filter((segment) => /\D./.test(segment)).sort()
  return words.some((word, index) => word === words[index + MAX_SEGMENT_REPEATS])
}
