import type { DatabaseSyncInstance } from '@photostructure/sqlite'
import { LRUCache } from 'lru-cache'
import { fold, textKey } from './fold.ts'

/** Every connection needs these, a writer too: indexes on large collections use `text_key`. */
export function addQueryFunctions(database: DatabaseSyncInstance): void {
  const options = { deterministic: true }
  const patterns = new LRUCache<string, RegExp[]>({
    max: 20,
    memoMethod: (list) => list.split('\n').map((pattern) => new RegExp(pattern)),
  })
  database.function('fold', options, (text: string | null) => (text === null ? null : fold(text)))
  database.function('text_key', options, (text: string | null) => (text === null ? null : textKey(text)))
  database.function('matches_all', options, (text: string, list: string) => {
    const folded = fold(text).normalize('NFC')
    return Number(patterns.memo(list).every((pattern) => pattern.test(folded)))
  })
}
