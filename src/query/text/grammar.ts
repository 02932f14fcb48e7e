/** Articles and prepositions that link the words of a query. None that negates, and none of one letter. */
export const STOP_WORDS = new Set(
  [
    'an and at by for from in into near of on the to with',
    'au aux avec dans de des du en et la le les pour',
    'con del el las los para',
    'am das dem der fur im mit und von',
    'della di em',
  ].flatMap((words) => words.split(' ')),
)

const MAX_INFLECTED_LENGTH = 30
/** Without their s, these mean something else. */
const NOT_PLURALS = new Set('does glasses goods jeans lens mars news shorts'.split(' '))
const PLURAL_ENDINGS: [plural: RegExp, singular: string][] = [
  [/(?<=..[^s])s$/, ''],
  [/(?<=.(?:ch|sh|[aus]s|.[oxz]))es$/, ''],
  [/(?<=..[^aeiou])ies$/, 'y'],
]

export function listSingulars(word: string): string[] {
  if (word.length > MAX_INFLECTED_LENGTH || !/^[a-z]{3,}s$/.test(word) || NOT_PLURALS.has(word)) return []
  return PLURAL_ENDINGS.filter(([plural]) => plural.test(word))
    .map(([plural, singular]) => word.replace(plural, singular))
    .filter((singular) => !STOP_WORDS.has(singular))
}

/** The regular English singulars and plurals of a word. Each has the word among its own. */
export function listInflections(word: string): string[] {
  const plurals = [`${word}s`, `${word}es`, `${word.slice(0, -1)}ies`]
  return [...listSingulars(word), ...plurals.filter((plural) => listSingulars(plural).includes(word))]
}
