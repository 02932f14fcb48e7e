import type { OpenPage } from '../../extract/open-page.ts'
import { compileSelector } from '../../extract/select.ts'
import { cleanText, rawTextOf } from '../../extract/text.ts'
import { nameFault } from '../../template/checks/names.ts'
import { nameGiver, wordsOfName } from './names.ts'
import { siteWordsOf } from './template.ts'

const TITLE = compileSelector('title')
const SMALL_WORDS = /^(?:the|a|an|of|for|and|in|on|to|at|by|from|your|welcome|home|page|www|com|list|\d.*)$/
const LONGEST_WORD = 14

function tellingWords(text: string, most: number): string[] {
  const words = wordsOfName(text).filter((word) => !SMALL_WORDS.test(word) && word.length <= LONGEST_WORD)
  return words.slice(0, most)
}

export function pluralOf(noun: string): string {
  if (/[^s]s$/.test(noun)) return noun
  return /[^aeiou]y$/.test(noun)
    ? `${noun.slice(0, -1)}ies`
    : /(?:ss|x|ch|sh)$/.test(noun)
      ? `${noun}es`
      : `${noun}s`
}

/**
 * Gives each candidate's collection a name of its own, such as `acme_products`. The site is part of it
 * because a field has one type in a collection, and two sites' guesses would clash.
 */
export function collectionNamer({ page, document }: OpenPage): (noun: string | undefined) => string {
  const title = TITLE.first(document)
  const topic = tellingWords(title ? cleanText(rawTextOf(title)) : '', 2)
  const site = tellingWords(siteWordsOf(page).join(' '), 4).slice(-1)
  const giveName = nameGiver()
  return (noun) => {
    const told = tellingWords(noun ?? '', 3)
    const words = new Set([...site, ...(told.length > 0 ? told : topic)])
    if (words.size <= site.length) words.add('items')
    const name = [...words].join('_')
    return giveName(nameFault(name, 'collection') ? `${name}_items` : name)
  }
}
