import { hash } from 'node:crypto'
import type { MultiSearchQuery, Settings } from 'meilisearch'
import type { Term } from '../../query/text/terms.ts'
import type { SearchIndex } from './state.ts'
import { encodeTerm } from './tokens.ts'

// Meilisearch tries only the first 1,000 completions of a prefix, gives no sign of it, and cannot count words.
// So one in 16 of each index's tokens, chosen by a hash, is also a document of its own in the index that holds the sync token.

/** Meilisearch keeps all the matches of a prefix up to this length. */
const MAX_KEPT_PREFIX_BYTES = 4
const SAMPLE_BITS = 4
/** Of 1,000 completions, 62 are expected in the sample, and fewer than this once in 100 million prefixes. */
export const MIN_SAMPLED_COMPLETIONS = 24
const MAX_ENTRY_LENGTH = 240

export const VOCABULARY_SETTINGS: Settings = {
  searchableAttributes: ['token'],
  filterableAttributes: ['index'],
  typoTolerance: { enabled: false },
}

export function isSampled(token: string): boolean {
  // FNV-1a, and then MurmurHash3's finalizer, without which serial numbers would not be spread evenly.
  let bits = 0x811c9dc5
  for (let position = 0; position < token.length; position++)
    bits = Math.imul(bits ^ token.charCodeAt(position), 0x01000193)
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b)
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
  return bits >>> (32 - SAMPLE_BITS) === 0
}

/** One word in any script, which begins with the end of the index's uid. */
function encodeEntry({ uid }: SearchIndex, token: string): string {
  return (uid.slice(-6) + Buffer.from(token).toString('hex')).slice(0, MAX_ENTRY_LENGTH)
}

export function writeVocabularyEntry(index: SearchIndex, token: string): Record<string, string> {
  return { id: hash('md5', index.uid + token), index: index.uid, token: encodeEntry(index, token) }
}

/** The search that counts the sampled completions of the last term, unless it cannot have too many. */
export function writeCompletionsQuery(index: SearchIndex, terms: Term[]): MultiSearchQuery | undefined {
  const last = terms.at(-1)
  const token = last?.isPrefix ? encodeTerm(last) : ''
  if (Buffer.byteLength(token) <= MAX_KEPT_PREFIX_BYTES) return undefined
  return { indexUid: index.vocabulary, q: encodeEntry(index, token), limit: 0 }
}
