// Words and signs that make a number larger: `k`, `million`, `Mio.`, `lakh`, `万`.
import { distance } from 'fastest-levenshtein'
import { getRegion } from './currency.ts'
import {
  alternation,
  listWords,
  memoizeByLocale,
  normalizeCharacters,
  splitWords,
  type WordsByLanguage,
} from './text.ts'

/** Of scripts that set no space after a word, by their power of ten. */
const SIGNS = new Map(
  Object.entries({
    1: '十 拾 십',
    2: '百 佰 백 ร้อย',
    3: '千 仟 천 พัน',
    4: '万 萬 만 หมื่น',
    5: 'แสน',
    6: 'ล้าน',
    8: '亿 億 억',
    12: '兆 조',
  }).flatMap(([power, signs]) => signs.split(' ').map((sign) => [sign, Number(power)] as const)),
)
const SIGN = new RegExp(alternation(SIGNS.keys()), 'g')
/** Not in 千米 or 千克, where it is the prefix of a unit, nor at the start of the Thai for "breed". */
const LEADING_SIGNS = new RegExp(`^(?![千百][米克瓦卡帕焦赫]|兆[瓦帕赫]|พันธ)(?:${SIGN.source})+`)
/** A last part with no sign counts only after 万, and in full: `1万5` may be 15,000 or 10,005. */
const MYRIADS =
  /(?<![\d.,])(?:(\d+)[亿億억] ?)?(\d,\d{3}|\d{1,4})[万萬만](?: ?(\d)[千천]|(\d,\d{3}|\d{3,4}))?(?![\d百千万萬亿億백천만억]|[.,]\d)/

/** In wide use, but unknown to Intl. By their power of ten. */
const OTHER_WORDS: Record<number, WordsByLanguage> = {
  2: { '*': 'hundred', de: 'hundert', vi: 'trăm', 'id ms': 'ratus' },
  3: { '*': 'thousands tsd', vi: 'ngàn', ar: 'الف ألفا ألفاً ألفًا الفا الاف', hi: 'हजार', ms: 'rb' },
  5: { '*': 'lakh lakhs', 'en hi': 'lac lacs' },
  6: { '*': 'millions mln', en: 'mn', de: 'mill', 'fr it': 'mio', ar: 'مليونا مليوناً مليونًا', ms: 'jt j' },
  7: { '*': 'crore crores', 'en hi': 'cr', hi: 'करोड' },
  9: {
    '*': 'bn',
    en: 'billions bln',
    fr: 'mds mrd',
    it: 'mrd',
    vi: 'tỉ',
    id: 'milyar',
    ar: 'مليارات',
    sv: 'mdr',
  },
  12: { en: 'trillions trn' },
}

/** Slang, and multipliers that are no power of ten or whose power depends on the writer. */
const UNCLEAR_WORDS: WordsByLanguage = {
  '*': 'dozen dozens doz dutzend douzaine douzaines docena docenas dozzine dúzia dúzias dozijn hundreds kk mmm mlns mios crs',
  en: 'grand thou arab kharab lpa wan yi hazar hazaar hajar hazzar peti khoka khokha',
  fr: 'dizaine dizaines centaine centaines briques',
  it: 'decine centinaia migliaia',
  pt: 'dezenas centenas milhares',
  nl: 'ton',
  th: 'ลบ',
  es: 'cientos centenas decenas lucas palos mdp mdd mde mmdp mmdd',
  'id ms': 'puluh lusin kodi',
  ru: 'т тр тыр тыщ лям ляма лямов сотен сотни десятка десятков',
  vi: 'chục củ vạn tá',
}
const UNCLEAR_SPELLINGS =
  /^(?:la+(?:c|ck|kh|hk|kkh|k)s*|la(?:ksh|tch|tsh)a?(?:m|lu)?|mm|(?:cro+re?|karo+[rd]e?|ko[td]i|kotlu)s*)$|illions?$/

/** A page may use the multipliers of another language than its template's. */
const LANGUAGES =
  'af ar az bg bn ca cs da de el en es et fa fi fil fr gu he hi hr hu hy id is it ka kk km kn lt lv mk ml mr ms my nb ne nl pa pl pt ro ru sk sl sq sr sv sw ta te tr uk ur uz vi'
const MIN_MISSPELT_LENGTH = 6

/** The multipliers of one word in a locale's compact notation. A letter keeps its case. */
const listCompactWords = memoizeByLocale((locale) => {
  const words = new Map<string, number>()
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(locale, {
      notation: 'compact',
      compactDisplay,
      numberingSystem: 'latn',
    })
    for (const power of [12, 11, 9, 7, 6, 5, 4, 3])
      for (const count of [1, 1.5, 2, 3, 5]) {
        const written = normalizeCharacters(format.format(count * 10 ** power))
        const [digits = ''] = /\d[\d.,]*/.exec(written) ?? []
        const word = /^\s*([\p{L}\p{M}]+)[.॰]?\s*$/u.exec(written.replace(digits, ''))?.[1]
        if (word && Number(digits.replace(',', '.')) === count)
          words.set(word.length === 1 ? word : word.toLowerCase(), power)
      }
  }
  return words
})

/** From a word in lower case, or a letter of the locale's own, to its power of ten. */
export const getMultipliers = memoizeByLocale((locale) => {
  const isSouthAsian = /^(?:IN|PK|BD|NP|LK)$/.test(getRegion(locale))
  return new Map([
    ...[...listCompactWords('en')].filter(([word]) => word.length > 1),
    ...Object.entries(OTHER_WORDS).flatMap(([power, lists]) =>
      listWords(lists, locale).map((word) => [word, Number(power)] as const),
    ),
    ...(isSouthAsian ? listCompactWords('en-IN') : []),
    ...listCompactWords(locale),
  ])
})

export const getUnclearMultipliers = memoizeByLocale((locale) => new Set(listWords(UNCLEAR_WORDS, locale)))

const listMultiplierLikeWords = memoizeByLocale((locale) => {
  const words = [
    ...LANGUAGES.split(' ').flatMap((language) => [...listCompactWords(language).keys()]),
    ...Object.values(OTHER_WORDS).flatMap((lists) => Object.values(lists).flatMap(splitWords)),
  ].filter((word) => word.length > 1)
  const unaccented = words.map((word) => word.normalize('NFD').replace(/[\u0300-\u036f\u0653-\u0655]/g, ''))
  const all = new Set([...words, ...unaccented, ...getUnclearMultipliers(locale)])
  const long = [...all].filter(({ length }) => length >= MIN_MISSPELT_LENGTH)
  return {
    all,
    byInitial: new Map(long.map(([initial]) => [initial, long.filter((word) => word[0] === initial)])),
  }
})

const putsMultiplierFirst = memoizeByLocale((locale) =>
  /^\p{L}/u.test(new Intl.NumberFormat(locale, { notation: 'compact' }).format(2e6)),
)

/** The multiplier that a text ends in. Swahili, for one, puts it before the number: `elfu 7`, `M2`. */
export function findTrailingMultiplier(text: string, locale?: string): string | undefined {
  const word = /(?<![\p{L}\p{M}])([\p{L}\p{M}]+) ?$/u.exec(text)?.[1]
  if (!word) return undefined
  const isOwn = putsMultiplierFirst(locale) && getMultipliers(locale).has(word)
  return isOwn || (word.length >= 4 && listMultiplierLikeWords(locale).all.has(word.toLowerCase()))
    ? word
    : undefined
}

function isTransposition(word: string, other: string): boolean {
  return distance(word, other) === 2 && [...word].sort().join('') === [...other].sort().join('')
}

/** Whether a word in lower case is a multiplier of any language, or one that is misspelt, inflected or cut short. */
export function resemblesMultiplier(word: string, locale?: string): boolean {
  const { all, byInitial } = listMultiplierLikeWords(locale)
  if (all.has(word) || UNCLEAR_SPELLINGS.test(word)) return true
  const isNear = (other: string): boolean =>
    word.startsWith(other) ||
    (word.length >= 5 && (distance(word, other) === 1 || isTransposition(word, other)))
  if (byInitial.get(word.charAt(0))?.some(isNear)) return true
  return [...getMultipliers(locale)].some(
    ([own, power]) =>
      (power > 2 && word.length >= 3 && own.startsWith(word)) ||
      (own.length >= 4 && word.startsWith(own) && word.length <= own.length + 2),
  )
}

/** The signs such as 千万 that a text starts with. */
export function readMultiplierSigns(text: string): { length: number; power: number } | undefined {
  const written = LEADING_SIGNS.exec(text)?.[0]
  if (!written) return undefined
  const power = (written.match(SIGN) ?? []).reduce((sum, sign) => sum + (SIGNS.get(sign) ?? 0), 0)
  return { length: written.length, power }
}

/** Writes `1億2,000万` and `3万5000` as one numeral. */
export function joinMyriads(text: string): string {
  return text.replace(MYRIADS, (found, large = '', middle, thousands = '', units = '') => {
    if (!(large || thousands || units)) return found
    const [tenThousands = 0, rest = 0] = [middle, units].map((digits) => Number(digits.replace(',', '')))
    return String(large * 1e8 + tenThousands * 1e4 + thousands * 1e3 + rest)
  })
}
