import { compileSelector } from '../../document/select.ts'
import { cleanText, rawText } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { checkName } from '../../template/checks/names.ts'
import { createUniqueNamer, pluralize, splitWords } from '../labels/names.ts'
import { NOT_A_TOPIC, STOP_WORD } from '../words.ts'
import { findSiteWords } from './template.ts'

const TITLE = compileSelector('title')
const MAX_WORD_LENGTH = 14

function meaningfulWords(text: string, max: number): string[] {
  const words = splitWords(text).filter((word) => !STOP_WORD.test(word) && word.length <= MAX_WORD_LENGTH)
  return words.slice(0, max)
}

/**
 * Gives each candidate's collection a name of its own, such as `acme_products`. The site is part of it
 * because a field has one type in a collection, and two sites' guesses would clash.
 */
export function createCollectionNamer({
  page,
  document,
}: OpenPage): (noun: string | undefined, onePerPage: boolean) => string {
  const title = TITLE.first(document)
  const folder = /^\w+:\/\/[^/]+(?:\/\w\w)?\/([a-z]{4,14})(?:[/?.]|$)/.exec(page.url)?.[1]
  const topic = meaningfulWords(title ? cleanText(rawText(title)) : '', 2).join(' ')
  const site = meaningfulWords(findSiteWords(page).join(' '), 4).slice(-1)
  const giveName = createUniqueNamer()
  return (noun, onePerPage) => {
    // The title of a page about one thing names that thing, not its kind.
    const ideas = [
      noun,
      folder && !NOT_A_TOPIC.test(folder) ? pluralize(folder) : '',
      onePerPage ? 'pages' : topic,
      'items',
    ]
    const told = ideas.map((idea) => meaningfulWords(idea ?? '', 3).filter((word) => !site.includes(word)))
    const name = [...site, ...(told.find(({ length }) => length > 0) ?? [])].join('_')
    return giveName(checkName(name, 'collection') ? `${name}_items` : name)
  }
}
