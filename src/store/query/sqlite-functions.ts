import type { DatabaseSyncInstance } from '@photostructure/sqlite'
import { LRUCache } from 'lru-cache'
import { fold, textKey } from '../../query/text/fold.ts'
import { foldWords } from '../../query/text/letters.ts'
import { buildTermRegex } from '../../query/text/patterns.ts'
import type { Clause } from '../../query/text/synonyms.ts'

/**
 * Every connection needs these, a writer too: indexes on large collections use them. Each can end the statement,
 * since a single row with long texts may call them hundreds of times.
 */
export function addQueryFunctions(database: DatabaseSyncInstance, throwIfStopped: () => void): void {
  const options = { deterministic: true }
  const patterns = new LRUCache<string, RegExp[][][]>({
    max: 20,
    memoMethod: (list) =>
      (JSON.parse(list) as Clause[]).map((wordings) =>
        wordings.map((terms) => terms.map((term) => new RegExp(buildTermRegex(term), 'u'))),
      ),
  })
  const addTextFunction = (name: string, convert: (text: string) => string): void =>
    database.function(name, options, (text: string | null) => {
      throwIfStopped()
      return text === null ? null : convert(text)
    })
  addTextFunction('fold', fold)
  addTextFunction('text_key', textKey)
  database.function('not_stopped', options, (_anything: number) => {
    throwIfStopped()
    return 1
  })
  database.function('matches_all', options, (text: string, list: string) => {
    throwIfStopped()
    const folded = foldWords(text)
    const hasAll = (wording: RegExp[]): boolean => wording.every((pattern) => pattern.test(folded))
    return Number(patterns.memo(list).every((wordings) => wordings.some(hasAll)))
  })
}
