import { ParseFailure } from './failure.ts'

const HOUR_MS = 3_600_000
const DAY_MS = 24 * HOUR_MS

/** By hours east of UTC. Where an abbreviation stands twice, the template's zone picks the meaning. */
const ABBREVIATIONS = Object.entries({
  '-10': 'hst',
  '-8': 'pst',
  '-7': 'mst pdt',
  '-6': 'cst mdt',
  '-5': 'est cdt',
  '-4': 'edt',
  '0': 'z ut utc gmt wet',
  '1': 'cet mez west bst ist',
  '2': 'cest mest mesz eet ist',
  '3': 'eest msk мск',
  '5.5': 'ist',
  '7': 'ict wib',
  '8': 'cst hkt sgt awst wita',
  '9': 'jst kst',
  '9.5': 'acst',
  '10': 'aest',
  '10.5': 'acdt',
  '11': 'aedt',
  '12': 'nzst',
  '13': 'nzdt',
}).map(([hours, names]) => ({ offset: Number(hours) * HOUR_MS, names: names.split(' ') }))

function listOffsets(abbreviation: string): number[] {
  return ABBREVIATIONS.filter(({ names }) => names.includes(abbreviation)).map(({ offset }) => offset)
}

export function isZoneAbbreviation(word: string): boolean {
  return listOffsets(word).length > 0
}

export function parseOffset(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] =
    /([-+−])(\d\d?)(?:(?::|\.(?=30|45))?(\d\d))?(?::(\d\d))?$/.exec(text) ?? []
  if (!sign) return undefined
  return (sign === '+' ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
}

/** From a wall-clock time, counted as if it were UTC, and the zone written beside it, to the instant. */
export type ZoneResolver = (wallClock: number, written?: string) => number | ParseFailure

export function createZoneResolver(timeZone = 'UTC'): ZoneResolver {
  let format: Intl.DateTimeFormat | undefined
  const offsetAt = (instant: number): number => {
    if (timeZone === 'UTC') return 0
    format ??= new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
    return parseOffset(format.format(instant)) ?? 0
  }
  /** Two when the clocks go back, the earlier instant's first; none when they skip this time. */
  const localOffsets = (wallClock: number): number[] => {
    const [before, after] = [offsetAt(wallClock - DAY_MS), offsetAt(wallClock + DAY_MS)]
    return before === after
      ? [before]
      : [before, after].filter((offset) => offsetAt(wallClock - offset) === offset)
  }

  const elsewhere = new Map<string, ZoneResolver>()
  const resolveAt = (zone: string, wallClock: number): number | ParseFailure => {
    try {
      const resolve = elsewhere.get(zone) ?? createZoneResolver(zone)
      const instant = resolve(wallClock)
      elsewhere.set(zone, resolve)
      return instant
    } catch {
      return new ParseFailure(`names the zone ${zone}, which is unknown`)
    }
  }

  return (wallClock, written) => {
    if (written === 'UTC' || written?.includes('/')) return resolveAt(written, wallClock)
    if (!written) {
      const [offset, other] = localOffsets(wallClock)
      if (offset !== undefined && other === undefined) return wallClock - offset
      return new ParseFailure(
        `is a time that the clocks of ${timeZone} ${other === undefined ? 'skip' : 'show twice'}`,
      )
    }
    const meanings = listOffsets(written)
    const offset =
      parseOffset(written) ??
      (meanings.length === 1
        ? meanings[0]
        : localOffsets(wallClock).find((local) => meanings.includes(local)))
    return offset === undefined || Math.abs(offset) > 14 * HOUR_MS
      ? new ParseFailure(
          `names the zone ${written.toUpperCase()}, which is unknown or has several meanings; set \`timezone\``,
        )
      : wallClock - offset
  }
}
