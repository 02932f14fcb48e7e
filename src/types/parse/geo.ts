import type { GeoPoint } from '../value.ts'
import { ParseFailure } from './failure.ts'

const degrees = String.raw`([-+]?\d{1,3}(?:\.\d+)?)`
const precise = String.raw`([-+]?\d{1,3}\.\d+)`
/** Minutes or a hemisphere after some degrees would change their meaning. */
const nothingMore = String.raw`(?![.,]?\d|\s*[°º]?\s*(?:[SWO]\b|South|West|[юз]\.)|\s*[°º]\s*\d|\s+\d+\s*['′])`
const named = (names: string): RegExp =>
  new RegExp(
    String.raw`(?:\b|_)m?(?:${names})["']?\s*[:=\s]\s*["']?([-+]?\d{1,3}(?:[.,]\d+)?)${nothingMore}`,
    'i',
  )
const [latitude, longitude] = [named('lat|latitude'), named('lng|lon|long|longitude')]

/** A bare pair, or one in the URL of a map. `48,85` is one number, so a comma alone needs decimals. */
const latitudeFirst = [
  new RegExp(String.raw`^\(?${degrees}°?(?:\s*;\s*|\s*,\s+)${degrees}°?\)?$`),
  new RegExp(String.raw`^\(?${precise}°?[\s,]+${precise}°?\)?$`),
  /^([-+]?\d{1,3},\d+)[;,]?[\s;]([-+]?\d{1,3},\d+)$/,
  new RegExp(`!3d${precise}!4d${precise}`),
  new RegExp(String.raw`#map=\d+/${precise}/${precise}`),
  new RegExp(
    `(?:geo:|@|[?&](?:q|query|ll|center|destination|daddr)=)${precise}(?:,|%2C)[ +]?${precise}`,
    'i',
  ),
]
/** Well-known text, GeoJSON, Yandex's maps and Google's embedded ones put the longitude first. */
const longitudeFirst = [
  new RegExp(String.raw`(?:POINT\s*\(|"coordinates"\s*:\s*\[)\s*${degrees}[\s,]+${degrees}`, 'i'),
  new RegExp(String.raw`\byandex\.\S*[?&](?:ll|pt)=${precise}(?:,|%2C)${precise}`, 'i'),
  new RegExp(String.raw`/embed\?\S*?!2d${precise}!3d${precise}`),
]

const angle = String.raw`(\d{1,3}(?:\.\d+)?)\s*[°º]?\s*(?:([0-5]?\d(?:\.\d+)?)\s*['′]\s*)?(?:([0-5]?\d(?:\.\d+)?)\s*(?:["″”]|'')\s*)?`
const withHemispheres = new RegExp(
  String.raw`(?<![\d.,-])${angle}([NS])[\s,;/]*(?:[Ll]\w+:?\s*)?${angle}([EW])\b`,
)
const afterHemispheres = new RegExp(String.raw`^([NS])\s*${angle}[,;]?\s*([EW])\s*${angle}$`)

function toDegrees([whole, minutes = '0', seconds = '0', hemisphere]: (string | undefined)[]): number {
  const size = Number(whole) + Number(minutes) / 60 + Number(seconds) / 3600
  return Number(size.toFixed(8)) * (hemisphere === 'S' || hemisphere === 'W' ? -1 : 1)
}

function findPair(text: string, patterns: RegExp[]): string[] | undefined {
  return patterns
    .find((pattern) => pattern.test(text))
    ?.exec(text)
    ?.slice(1)
}

function findCoordinates(text: string): number[] | undefined {
  const sexagesimal = withHemispheres.exec(text)
  if (sexagesimal) return [toDegrees(sexagesimal.slice(1, 5)), toDegrees(sexagesimal.slice(5))]
  const [, north, ...rest] = afterHemispheres.exec(text) ?? []
  if (north) return [toDegrees([...rest.slice(0, 3), north]), toDegrees([...rest.slice(4), rest[3]])]
  const labelled = [latitude.exec(text)?.[1], longitude.exec(text)?.[1]]
  const pair = labelled.includes(undefined)
    ? (findPair(text, longitudeFirst)?.reverse() ?? findPair(text, latitudeFirst))
    : labelled
  return pair?.map((number) => Number(number?.replace(',', '.')))
}

export function parseGeoPoint(text: string): GeoPoint | ParseFailure {
  const [lat, lng] = findCoordinates(text) ?? []
  if (lat === undefined || lng === undefined) return new ParseFailure('holds no latitude and longitude')
  return Math.abs(lat) <= 90 && Math.abs(lng) <= 180
    ? { lat, lng }
    : new ParseFailure('is not on the globe; the latitude comes first')
}
