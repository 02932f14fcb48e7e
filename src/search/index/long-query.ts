import type { Meilisearch, SearchParams } from 'meilisearch'
import type { Term } from '../../query/text/terms.ts'
import { type FilterContext, oneOf } from './filter.ts'
import { writeQuery } from './tokens.ts'

/** Meilisearch silently ignores the later words of a query. */
const MAX_WORDS = 10
/** It takes about 15 ms to give a thousand hits. */
const MAX_CANDIDATES = 5000

/** Meilisearch divides a word after the Arabic article, and where Latin letters meet those of another script. */
const DIVISION = /^\u0627\u0644|\p{sc=Latin}(?=\P{sc=Latin})|\P{sc=Latin}(?=\p{sc=Latin})/gu

function countWords(terms: Term[]): number {
  const plain = terms.filter(({ kind }) => kind === 'plain')
  return terms.length + plain.flatMap(({ text }) => text.match(DIVISION) ?? []).length
}

/** Runs of terms that fit in a query. They overlap where they can, as more words leave fewer candidates. */
function splitTerms(terms: Term[]): Term[][] {
  const chunks: Term[][] = []
  for (let covered = 0; covered < terms.length; ) {
    let [start, end] = [covered, covered + 1]
    while (end < terms.length && countWords(terms.slice(start, end + 1)) <= MAX_WORDS) end++
    while (start > 0 && countWords(terms.slice(start - 1, end)) <= MAX_WORDS) start--
    chunks.push(terms.slice(start, end))
    covered = end
  }
  return chunks
}

/** A space says that the last word is whole. */
function writeChunk(terms: Term[]): string {
  return writeQuery(terms) + (terms.at(-1)?.isPrefix === false ? ' ' : '')
}

/**
 * The `q` and `filter` that find all the terms among what `filter` leaves. A long query is sent a chunk at a
 * time, each among the hits of the one before. Undefined where those are too many.
 */
export async function fitTerms(
  client: Meilisearch,
  { index, job }: FilterContext,
  terms: Term[],
  filter: string[],
): Promise<(Pick<SearchParams, 'q'> & { filter: string[] }) | undefined> {
  const chunks = splitTerms(terms)
  // The parts of a compound must be in one query to be tried as one word.
  if (chunks.slice(0, -1).some((chunk) => chunk.at(-1)?.compound)) return undefined
  let candidates = filter
  for (const chunk of chunks.slice(0, -1)) {
    const q = writeChunk(chunk)
    const request = { filter: candidates, matchingStrategy: 'all' as const, attributesToRetrieve: ['num'] }
    const find = (limit: number) =>
      client.index(index.uid).search(q, { ...request, limit }, { signal: job.signal })
    if (((await find(0)).estimatedTotalHits ?? 0) > MAX_CANDIDATES) return undefined
    const { hits } = await find(MAX_CANDIDATES + 1)
    if (hits.length > MAX_CANDIDATES) return undefined
    candidates = [
      oneOf(
        'num',
        hits.map(({ num }) => num),
      ),
    ]
  }
  return { q: writeChunk(chunks.at(-1) ?? []), filter: candidates }
}
