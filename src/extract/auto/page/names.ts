// Compares the names that a page gives to one thing in its heading, its title and its markup.
import { cleanText } from '../../../document/text.ts'

const WORD = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]|[\p{L}\p{N}\p{M}]+/gu
const MAX_NAME_LENGTH = 400

export function listNameWords(name: string): Set<string> {
  return new Set(name.slice(0, MAX_NAME_LENGTH).toLowerCase().match(WORD))
}

/** From 0 to 1. A name that is only part of the other, as a heading is of a title, still scores well. */
export function compareNames(first: Set<string>, second: Set<string>): number {
  let shared = 0
  for (const word of first) if (second.has(word)) shared++
  if (shared === 0) return 0
  return (shared / Math.min(first.size, second.size) + shared / Math.max(first.size, second.size)) / 2
}

/** A page's title without the site's name, which follows a bar or a dash. */
export function stripSiteName(title: string): string {
  return cleanText(title.split(/ [|–—•·»] | - (?!.* - )|｜/)[0] ?? '')
}
