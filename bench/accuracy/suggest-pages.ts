import type { Page } from '../../src/extract/types.ts'
import { decodePage } from '../../src/fetch/decode.ts'
import { bytesOf } from '../../test/support/corpus.ts'

/** A page of the corpus's truth files, with the labels of its set. */
export interface Labelled {
  file: string
  site: string
  url?: string
}

/** How one page was read: a score from 0 to 1, and how much it counts. */
export interface Mark {
  score: number
  weight: number
}

export function pageOf(set: string, { file, url }: Labelled): Page {
  return { url: url ?? `https://corpus.example/${file}`, ...decodePage(bytesOf(set, file), 'text/html') }
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

export function textsIn(record: Record<string, unknown>): string[] {
  return Object.values(record)
    .flat()
    .filter((value) => value !== null)
    .map(String)
}

export function squeezed(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\s\u200b-\u200f\u00ad\ufeff]+/g, '')
    .toLowerCase()
}
