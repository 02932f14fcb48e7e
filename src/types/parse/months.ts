import { alternation, memoizeByLocale, normalizeCharacters } from './text.ts'

export interface MonthNames {
  /** From a name in lower case to its number. */
  numbers: Map<string, number>
  /** A regex that matches any name. */
  pattern: string
}

/** In wide use, but unknown to Intl. */
const OTHER_SPELLINGS = Object.entries({ jänner: 1, feber: 2, mrz: 3, maerz: 3, setiembre: 9 })

/** Month names of a locale and of English: long and short, alone and inflected as in a date. */
export const getMonthNames = memoizeByLocale((locale): MonthNames => {
  const numbers = new Map([['sept', 9]])
  for (const language of ['en', locale])
    for (const month of ['long', 'short'] as const)
      for (const day of [undefined, 'numeric'] as const) {
        const format = new Intl.DateTimeFormat(language, { month, day, calendar: 'gregory', timeZone: 'UTC' })
        for (let number = 1; number <= 12; number++) {
          const part = format
            .formatToParts(Date.UTC(2001, number - 1, 15))
            .find(({ type }) => type === 'month')
          const name = normalizeCharacters(part?.value ?? '')
            .toLowerCase()
            .replace(/^d(?:e |')|[.॰]$/g, '')
          if (/\p{L}/u.test(name))
            for (const spelling of listSpellings(name, language)) numbers.set(spelling, number)
        }
      }
  addAbbreviations(numbers)
  for (const [name, number] of OTHER_SPELLINGS) numbers.set(name, number)
  return { numbers, pattern: alternation(numbers.keys()) }
})

/** Sites drop accents (`fevrier`), pad numbered months (`tháng 03`) and write in capitals (`NİSAN`). */
function listSpellings(name: string, locale: string): string[] {
  return [
    name,
    name.normalize('NFD').replace(/[\u0300-\u036f]/g, ''),
    name.replace(/ (\d)$/, ' 0$1'),
    name.toLocaleUpperCase(locale).toLowerCase(),
  ]
}

/** Three letters stand for a month where no other month starts with them. */
function addAbbreviations(numbers: Map<string, number>): void {
  const names = [...numbers]
  for (const [name, number] of names) {
    const start = name.slice(0, 3)
    if (names.every(([other, its]) => its === number || !other.startsWith(start))) numbers.set(start, number)
  }
}
