// How a list in an API's response may go on.
import { camelCase, snakeCase, uniq, uniqBy } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import { isObject } from '../../template/path.ts'
import { parsePageUrl } from '../schema/template.ts'
import { type JsonLeaf, listLeaves, writeJsonFilter, writeJsonPath } from '../selectors/json-path.ts'
import type { PagerGuess, PagingClues } from './types.ts'
import { removePaging } from './url-numbers.ts'
import { CURSOR_PARAM, MORE_FLAG, normalizeName, OFFSET_PARAM, PAGE_PARAM } from './words.ts'

const SAMPLED_ITEMS = 6
/** A response with just so many items may have been cut off, so more names are tried for its counter. */
const USUAL_LIMITS = [10, 20, 25, 30, 50, 100, 200, 250, 500, 1000, 2000]
const OTHER_COUNTERS = ['skip', 'start', 'resultOffset', 'startIndex', 'pageNumber']

/** The values that a request sends, in its query or its body, by name. */
export type SentValues = Record<string, string>

const isInItem = ({ keys }: JsonLeaf): boolean => keys.some((key) => typeof key === 'number')
const isLink = ({ value }: JsonLeaf): boolean => /^(?:https?:\/\/|\/\w|\?)/.test(String(value))

function guessLinks(leaves: JsonLeaf[]): PagerGuess[] {
  return leaves.filter(isLink).flatMap((leaf): PagerGuess[] => {
    const { keys, holders } = leaf
    if (!isInItem(leaf)) return /next/i.test(keys.join()) ? [{ next: writeJsonPath(keys) }] : []
    const holder = holders.at(-1)
    if (!isObject(holder) || holder.rel !== 'next') return []
    const list = writeJsonPath(keys.slice(0, -2)) + writeJsonFilter(['rel'], 'next')
    return [{ next: writeJsonPath(keys.slice(-1), list) }]
  })
}

/** `nextPageToken` is sent back as `pageToken`, and `endCursor` as `after`. */
function guessCursors(leaves: JsonLeaf[], sent: SentValues): PagerGuess[] {
  return leaves.flatMap((leaf) => {
    const name = String(leaf.keys.at(-1))
    const path = normalizeName(leaf.keys.join())
    const isCursor = /next/.test(path) || CURSOR_PARAM.test(normalizeName(name))
    if (!isCursor || /prev|before|start/.test(path) || typeof leaf.value === 'boolean' || isInItem(leaf))
      return []
    const stem = (name.includes('_') ? snakeCase : camelCase)(name.replace(/^(?:next|end)/i, ''))
    const usual = typeof leaf.value === 'number' ? ['page', 'offset'] : []
    const known = Object.keys(sent).filter((each) => CURSOR_PARAM.test(normalizeName(each)))
    return uniq([...known, stem, ...usual, 'cursor', 'after', name].filter(Boolean)).map((sendAs) => ({
      next: { json: writeJsonPath(leaf.keys), sendAs },
    }))
  })
}

function guessCounters(names: string[], rowCount: number): PagerGuess[] {
  return uniq(names).flatMap((counter) => {
    const word = normalizeName(counter)
    if (PAGE_PARAM.test(word)) return [1, 0].map((from) => ({ next: { counter, from } }))
    return OFFSET_PARAM.test(word) ? [0, 1].map((from) => ({ next: { counter, from, step: rowCount } })) : []
  })
}

/** What the page's own script has changed to get the second response is a value of the first, or a count. */
function guessFromSecond(
  leaves: JsonLeaf[],
  sent: SentValues,
  second: SentValues,
  rowCount: number,
): PagerGuess[] {
  return Object.entries(second).flatMap(([name, value]): PagerGuess[] => {
    if (sent[name] === value) return []
    const counters = [1, rowCount]
      .map((step) => ({ counter: name, from: Number(value) - step, ...(step > 1 && { step }) }))
      .filter(({ from }) => from === 0 || from === 1)
    const keys = leaves.findLast((leaf) => String(leaf.value) === value)?.keys
    const json = keys && writeJsonPath(keys).replace(`[${rowCount - 1}]`, '[-1]')
    const cursors = json ? [{ json, sendAs: name }] : []
    const isCounted = PAGE_PARAM.test(normalizeName(name)) || OFFSET_PARAM.test(normalizeName(name))
    return (isCounted ? [...counters, ...cursors] : [...cursors, ...counters]).map((next) => ({ next }))
  })
}

/** `sent` is what the response's request had, and `second` what the request for its next page had, if that was seen. */
export function findJsonPaging(
  open: OpenPage,
  rowCount: number,
  sent: SentValues,
  second: SentValues = {},
): PagingClues {
  const { href } = parsePageUrl(open.page)
  const leaves = listLeaves(open.json, SAMPLED_ITEMS)
  const stated = leaves.flatMap((leaf) => (isInItem(leaf) ? [] : String(leaf.keys.at(-1))))
  const numbered = Object.keys(sent).filter((name) => /^\d+$/.test(sent[name] as string))
  const hasLaterPages = leaves.some(
    (leaf) => !isInItem(leaf) && leaf.value === true && MORE_FLAG.test(String(leaf.keys.at(-1))),
  )
  const usual = [
    'page',
    'offset',
    ...(hasLaterPages || USUAL_LIMITS.includes(rowCount) ? OTHER_COUNTERS : []),
  ]
  const pagers = [
    ...guessFromSecond(leaves, sent, second, rowCount),
    ...guessLinks(leaves),
    ...guessCursors(
      leaves.filter((leaf) => !isLink(leaf)),
      sent,
    ),
    ...guessCounters([...numbered, ...stated, ...usual], rowCount),
  ]
  return {
    hasLaterPages,
    earlierPages: [removePaging(href)].filter((url) => url !== href),
    pagers: uniqBy(pagers, ({ next }) => JSON.stringify(next)).map((guess) =>
      typeof guess.next === 'string' ? guess : { ...guess, isBlind: true },
    ),
  }
}
