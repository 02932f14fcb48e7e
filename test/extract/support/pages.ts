import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { decodePage } from '../../../src/document/decode.ts'
import { bytesOf, corpusFolder, truthOf } from '../../support/corpus.ts'

/** Every HTML page of the corpus, decoded as a crawl would. */
export function* corpusPages() {
  for (const set of readdirSync(corpusFolder)) {
    if (!existsSync(join(corpusFolder, set, 'truth.json')) || set === 'seminars') continue
    for (const { file } of truthOf(set).pages ?? []) {
      const { text, kind } = decodePage(bytesOf(set, file), 'text/html')
      if (kind === 'html') yield { set, name: `${set}/${file}`, text }
    }
  }
}
