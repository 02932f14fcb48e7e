import type { Term } from '../../store/query/words.ts'
import { queryOf } from './tokens.ts'

/** Meilisearch keeps all matches of a beginning up to this length. Of a longer one, it tries 1,000 words. */
const LONGEST_KEPT_BYTES = 4
/** Only records can be counted, not words. Some of those words are of removed records, or share a record. */
const MOST_RECORDS = 500

/** Whether the last term begins so many codes, as a maker's prefix does, that some may go unfound. */
export async function beginsTooManyCodes(
  terms: Term[],
  count: (query: string) => Promise<number>,
): Promise<boolean> {
  const last = terms.at(-1)
  if (last?.kind !== 'code' || Buffer.byteLength(last.text) <= LONGEST_KEPT_BYTES) return false
  const begun = await count(queryOf([last]))
  return begun > MOST_RECORDS && begun - (await count(queryOf([{ ...last, isPrefix: false }]))) > MOST_RECORDS
}
