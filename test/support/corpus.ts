import { existsSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { gunzipSync } from 'node:zlib'

export const corpusFolder = resolve(
  process.env.GLEANERY_CORPUS ?? join(import.meta.dirname, '../../../shared/corpus'),
)

/** Test options that skip with a word where a part is absent. CI requires every part. */
export function needs(present: boolean, what: string) {
  if (!present && process.env.GLEANERY_TEST_STRICT) throw new Error(`${what} is required, but absent`)
  return { skip: present ? false : `${what} is absent` }
}

export function needsCorpus() {
  return needs(existsSync(corpusFolder), 'the corpus')
}

export function truthOf(set: string) {
  return JSON.parse(readFileSync(join(corpusFolder, set, 'truth.json'), 'utf8'))
}

export function bytesOf(set: string, file: string) {
  return gunzipSync(readFileSync(join(corpusFolder, set, file)))
}
