import { Unreadable } from './unreadable.ts'

const hourMs = 3_600_000
const dayMs = 24 * hourMs

/** By hours east of UTC. Where an abbreviation stands twice, the template's zone picks the meaning. */
const abbreviations = Object.entries({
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
}).map(([hours, names]) => ({ offset: Number(hours) * hourMs, names: names.split(' ') }))

function offsetsOf(abbreviation: string): number[] {
  return abbreviations.filter(({ names }) => names.includes(abbreviation)).map(({ offset }) => offset)
}

export function isAbbreviation(word: string): boolean {
  return offsetsOf(word).length > 0
}

export function numericOffset(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] =
    /([-+−])(\d\d?)(?:(?::|\.(?=30|45))?(\d\d))?(?::(\d\d))?$/.exec(text) ?? []
  if (!sign) return undefined
  return (sign === '+' ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds))
}

/** From a wall-clock time, counted as if it were UTC, and the zone written beside it, to the instant. */
export type ZoneResolver = (wall: number, written?: string) => number | Unreadable

export function zoneResolver(timeZone = 'UTC'): ZoneResolver {
  let format: Intl.DateTimeFormat | undefined
  const offsetAt = (instant: number): number => {
    if (timeZone === 'UTC') return 0
    format ??= new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' })
    return numericOffset(format.format(instant)) ?? 0
  }
  /** Two when the clocks go back, the earlier instant's first; none when they skip this time. */
  const localOffsets = (wall: number): number[] => {
    const [before, after] = [offsetAt(wall - dayMs), offsetAt(wall + dayMs)]
    return before === after
      ? [before]
      : [before, after].filter((offset) => offsetAt(wall - offset) === offset)
  }

  const elsewhere = new Map<string, ZoneResolver>()
  const resolveAt = (place: string, wall: number): number | Unreadable => {
    try {
      const resolve = elsewhere.get(place) ?? zoneResolver(place)
      const instant = resolve(wall)
      elsewhere.set(place, resolve)
      return instant
    } catch {
      return new Unreadable(`names the zone ${place}, which is unknown`)
    }
  }

  return (wall, written) => {
    if (written === 'UTC' || written?.includes('/')) return resolveAt(written, wall)
    if (!written) {
      const [offset, other] = localOffsets(wall)
      if (offset !== undefined && other === undefined) return wall - offset
      return new Unreadable(
        `is a time that the clocks of ${timeZone} ${other === undefined ? 'skip' : 'show twice'}`,
      )
    }
    const meanings = offsetsOf(written)
    const offset =
      numericOffset(written) ??
      (meanings.length === 1 ? meanings[0] : localOffsets(wall).find((local) => meanings.includes(local)))
    return offset === undefined || Math.abs(offset) > 14 * hourMs
      ? new Unreadable(
          `names the zone ${written.toUpperCase()}, which is unknown or has several meanings; set \`timezone\``,
        )
      : wall - offset
  }
}
