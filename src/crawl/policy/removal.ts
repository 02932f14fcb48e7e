// Whether a stored record that a crawl did not find is removed. Pure.

/** What the crawl learned about the page where the record was last seen. */
export type PageFinding =
  /** It was read, and did not give the record. */
  | 'read'
  /** It shows the group's `empty` sign, or a value that the template maps to the record's absence. */
  | 'declaredEmpty'
  /** It responds with 404 or 410. */
  | 'gone'
  /** It has become a category page or a "not found" notice. */
  | 'soft404'
  /** It responds, but has lost its content and does not say why. */
  | 'emptied'
  /** It failed, was skipped, or looks blocked or broken. */
  | 'unread'
  /** The template no longer requests it, as for a day that is past. */
  | 'retired'
  /** Nothing links to it any more. Asked for directly, it does not give the record; or does; or fails. */
  | 'unlinked'
  | 'unlinkedButGives'
  | 'unlinkedAndFails'
  /** The crawl ended before it could be requested. */
  | 'unreached'

/** How far the pages that the record may have moved to were read. */
export type ListFinding =
  | 'whole'
  /** They changed between two visits, or one that had entries has lost them. */
  | 'unsettled'
  /** A page of another list could not be read. */
  | 'otherUnread'
  /** A numbered page of the same list could not be read. */
  | 'pageUnread'
  /** Its own chain broke, or the crawl left out the rest. */
  | 'broken'

export interface Absence {
  page: PageFinding
  list: ListFinding
  /** It was an entry of a list, and not a page's own record. */
  isEntry: boolean
  /** A recheck agreed with the first, and the page shows no error message. */
  isConfirmed: boolean
  /** The page still has it, and the template fails to read it. */
  isStillShown: boolean
  /** Its page, or its whole collection, has lost more than half of its records at once. */
  isSuddenLoss: boolean
  /** The crawl read every page that could have linked to it. */
  isCrawlComplete: boolean
  /** The crawl read only kept pages, which is no new look at the site. */
  isOffline?: boolean
  /** In how many crawls in a row it was missed before, not counting those that could not tell. */
  misses: number
}

/** `wait` counts as a miss, and `keep` does not, as the crawl could not tell. */
export type RemovalVerdict = { action: 'remove' } | { action: 'wait' | 'keep'; reason: KeepReason }

const NEVER = Number.POSITIVE_INFINITY

/** The first rule that applies decides in how many crawls in a row a record must be missed. */
const RULES = {
  stillShown: {
    crawls: NEVER,
    applies: ({ isStillShown }) => isStillShown,
    text: 'They are still on their pages, but the template no longer reads them. Mend the template, or accept the crawl',
  },
  pageUnread: {
    crawls: NEVER,
    applies: ({ page }) => page === 'unread',
    text: 'Their pages could not be read',
  },
  offline: {
    crawls: NEVER,
    applies: ({ isOffline }) => isOffline === true,
    text: 'An offline crawl removes nothing. The next crawl of the site decides',
  },
  unreached: {
    crawls: NEVER,
    applies: ({ page, isCrawlComplete }) =>
      page === 'unreached' ||
      (!isCrawlComplete && (page === 'unlinkedButGives' || page === 'unlinkedAndFails')),
    text: 'The crawl did not get as far as their pages',
  },
  listBroken: {
    crawls: NEVER,
    applies: ({ page, list }) => list === 'broken' && page !== 'declaredEmpty' && page !== 'retired',
    text: 'They may be in the part of their list that was not read',
  },
  unlinked: {
    crawls: 3,
    applies: ({ page }) => page === 'unlinkedButGives',
    text: 'Nothing links to their pages, which still give them. They go after three such crawls in a row',
  },
  emptied: {
    crawls: 3,
    applies: ({ page }) => page === 'emptied',
    text: 'Their pages have lost their content. They go after three such crawls in a row',
  },
  listPageUnread: {
    crawls: 3,
    applies: ({ page, list }) => list === 'pageUnread' && page !== 'declaredEmpty' && page !== 'retired',
    text: 'They may have moved to a page that could not be read. They go after three such crawls in a row',
  },
  soft404: {
    crawls: 2,
    applies: ({ page }) => page === 'soft404',
    text: 'Their pages now show something else. They go if the next crawl finds the same',
  },
  listPageGone: {
    crawls: 2,
    applies: ({ page, isEntry }) => page === 'gone' && isEntry,
    text: 'The page of the list that had them is missing. They go if the next crawl finds the same',
  },
  unconfirmed: {
    crawls: 2,
    applies: ({ page, list, isConfirmed }) =>
      page !== 'retired' &&
      (page === 'unlinkedAndFails' || !isConfirmed || (list !== 'whole' && page !== 'declaredEmpty')),
    text: 'A second look could not confirm that they have gone. They go if the next crawl misses them too',
  },
  suddenLoss: {
    crawls: 2,
    applies: ({ page, isSuddenLoss }) => isSuddenLoss && page !== 'declaredEmpty' && page !== 'retired',
    text: 'Many records went at once. They go if the next crawl misses them too',
  },
} as const satisfies Record<string, { crawls: number; applies(absence: Absence): boolean; text: string }>

export type KeepReason = keyof typeof RULES
const REASONS = Object.keys(RULES) as KeepReason[]

export function describeReason(reason: KeepReason): string {
  return RULES[reason].text
}

export function decideRemoval(absence: Absence): RemovalVerdict {
  const reason = REASONS.find((name) => RULES[name].applies(absence))
  if (!reason || absence.misses + 1 >= RULES[reason].crawls) return { action: 'remove' }
  return { action: RULES[reason].crawls === NEVER ? 'keep' : 'wait', reason }
}
