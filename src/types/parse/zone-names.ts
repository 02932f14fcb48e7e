// Time zones as people name them: `Central European Summer Time`, `Mitteleuropäische Zeit`, `London time`.
import { alternation, memoizeByLocale, normalizeCharacters } from './text.ts'
import { parseOffset } from './zone.ts'

/** Short names that Intl lacks, with the zone of each. */
const OTHER_NAMES = {
  'America/New_York': 'us eastern time|美东时间|美東時間',
  'America/Los_Angeles': 'us pacific time|美西时间|美西時間',
  'Europe/London': 'uk time',
  'Europe/Moscow': 'moscow time|по москве|по мск|по московскому времени|московское время',
  'Asia/Shanghai': 'beijing time|china time|北京时间|北京時間',
  'Asia/Hong_Kong': '香港时间|香港時間',
  'Asia/Taipei': '台北時間|台灣時間',
  'Asia/Tokyo': 'japan time|日本時間',
  'Asia/Seoul': 'korea time|한국시간|한국 시간',
  'Asia/Ho_Chi_Minh': 'giờ việt nam',
  UTC: 'coordinated universal time|universal time',
}

/** What stands around a city to name its zone. */
const CITY_PATTERNS = ['{} time', '{} local time', 'heure de {}', 'hora de {}', 'ora di {}']

export interface ZoneNames {
  /** From a name in lower case to all that it may mean: IANA names, and offsets such as `GMT+02:00`. */
  meanings: Map<string, Set<string>>
  pattern: RegExp
}

const YEAR = new Date().getUTCFullYear()
/** A day of winter and one of summer, in either order. */
export const SEASONS = [Date.UTC(YEAR, 0, 15), Date.UTC(YEAR, 6, 15)]

/** A zone's names in January and in July. */
function formatNames(
  locale: string,
  timeZone: string,
  timeZoneName: Intl.DateTimeFormatOptions['timeZoneName'],
): string[] {
  const format = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName })
  return SEASONS.map((instant) =>
    normalizeCharacters(
      format.formatToParts(instant).find(({ type }) => type === 'timeZoneName')?.value ?? '',
    ).toLowerCase(),
  )
}

/** One zone stands for all that share its English names, since Intl is slow to make a format. */
const listDistinctZones = memoizeByLocale((locale) => {
  const zones = Intl.supportedValuesOf('timeZone')
  return [...new Map(zones.map((zone) => [formatNames(locale, zone, 'long').join(), zone])).values()]
})

const listIntlNames = memoizeByLocale((locale) =>
  listDistinctZones('en').flatMap((zone): [name: string, meaning: string][] => {
    const [january = '', july = ''] = formatNames(locale, zone, 'long')
    const [generic = ''] = formatNames(locale, zone, 'longGeneric')
    const [first = '', second = ''] = formatNames('en', zone, 'longOffset')
    // The name of a season is a fixed offset, while the generic name follows the clocks. People also say
    // "Eastern Standard Time" in summer, so the winter's name has both meanings.
    const winter = (parseOffset(first) ?? 0) < (parseOffset(second) ?? 0) ? january : july
    if (january !== july)
      return [
        [january, first],
        [july, second],
        [winter, zone],
        [generic, zone],
      ]
    return [
      [january, zone],
      [generic, zone],
    ]
  }),
)

export function listCities(): [city: string, zone: string][] {
  return Intl.supportedValuesOf('timeZone').map((zone) => [
    zone.replace(/.*\//, '').replaceAll('_', ' ').toLowerCase(),
    zone,
  ])
}

export const getZoneNames = memoizeByLocale((locale): ZoneNames => {
  const meanings = new Map<string, Set<string>>()
  for (const [name, meaning] of [...listIntlNames('en'), ...listIntlNames(locale)])
    if (name && parseOffset(name) === undefined)
      meanings.set(name, (meanings.get(name) ?? new Set<string>()).add(meaning))
  const others = [
    ...Object.entries(OTHER_NAMES).flatMap(([zone, names]) => names.split('|').map((name) => [name, zone])),
    ...listCities().flatMap(([city, zone]) => CITY_PATTERNS.map((form) => [form.replace('{}', city), zone])),
  ]
  for (const [name = '', zone = ''] of others) if (!meanings.has(name)) meanings.set(name, new Set([zone]))
  return {
    meanings,
    pattern: new RegExp(`(?<![a-zà-ž])(?:${alternation(meanings.keys())})(?![a-zà-ž])`, 'g'),
  }
})
