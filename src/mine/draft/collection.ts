import type { OpenPage } from '../../extract/open-page.ts'
import { compileSelector } from '../../extract/select.ts'
import { cleanText, rawTextOf } from '../../extract/text.ts'
import { checkName } from '../../template/checks/names.ts'
import { nameGiver, wordsOfName } from './names.ts'
import { siteWordsOf } from './template.ts'

const TITLE = compileSelector('title')
const SMALL_WORDS = /^(?:the|a|an|of|for|and|in|on|to|at|by|from|your|welcome|home|page|www|com|list|\d.*)$/
const NOT_A_TOPIC =
  /^(?:index|default|search|list|page|home|view|show|html|wiki|main|static|content|detail|results?)$/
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
export function collectionNamer({
  page,
  document,
}: OpenPage): (noun: string | undefined, onePerPage: boolean) => string {
  const title = TITLE.first(document)
  const folder = /^\w+:\/\/[^/]+(?:\/\w\w)?\/([a-z]{4,14})(?:[/?.]|$)/.exec(page.url)?.[1]
  const topic = tellingWords(title ? cleanText(rawTextOf(title)) : '', 2).join(' ')
  const site = tellingWords(siteWordsOf(page).join(' '), 4).slice(-1)
  const giveName = nameGiver()
  return (noun, onePerPage) => {
    // The title of a page about one thing names that thing, not its kind.
    const ideas = [
      noun,
      folder && !NOT_A_TOPIC.test(folder) ? pluralOf(folder) : '',
      onePerPage ? 'pages' : topic,
      'items',
    ]
    const told = ideas.map((idea) => tellingWords(idea ?? '', 3).filter((word) => !site.includes(word)))
    const name = [...site, ...(told.find(({ length }) => length > 0) ?? [])].join('_')
    return giveName(checkName(name, 'collection') ? `${name}_items` : name)
  }
}
