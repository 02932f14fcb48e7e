import { Unreadable } from './unreadable.ts'

const hourMs = 3_600_000
const dayMs = 24 * hourMs

/** Hours east of UTC. Where an abbreviation has several meanings, the template's zone picks one. */
const abbreviations = new Map<string, number[]>(
  Object.entries({
    z: [0],
    ut: [0],
    utc: [0],
    gmt: [0],
    wet: [0],
    west: [1],
    bst: [1],
    cet: [1],
    cest: [2],
    mest: [2],
    eet: [2],
    eest: [3],
    msk: [3],
    hkt: [8],
    sgt: [8],
    jst: [9],
    kst: [9],
    awst: [8],
    acst: [9.5],
    acdt: [10.5],
    aest: [10],
    aedt: [11],
    nzst: [12],
    nzdt: [13],
    est: [-5],
    edt: [-4],
    cdt: [-5],
    mst: [-7],
    mdt: [-6],
    pst: [-8],
    pdt: [-7],
    hst: [-10],
    cst: [-6, 8],
    ist: [5.5, 1, 2],
    et: [-5, -4],
    ct: [-6, -5],
    mt: [-7, -6],
    pt: [-8, -7],
  }),
)

/** Tells a zone (`EST`, `WAT`, `+01:00`) from a word that only stands where one might (`at`, `next`). */
export function isZone(word: string, text: string): boolean {
  return abbreviations.has(word) || text.includes(word.toUpperCase()) || /\d/.test(word)
}

function numericOffset(text: string): number | undefined {
  const [, sign, hours, minutes = 0, seconds = 0] =
    /([-+−])(\d\d?)(?::?(\d\d))?(?::(\d\d))?$/.exec(text) ?? []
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

  return (wall, written) => {
    if (!written) {
      const [offset] = localOffsets(wall)
      return offset === undefined
        ? new Unreadable(`is a time that the clocks of ${timeZone} skip`)
        : wall - offset
    }
    const meanings = abbreviations.get(written)?.map((hours) => hours * hourMs) ?? []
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
