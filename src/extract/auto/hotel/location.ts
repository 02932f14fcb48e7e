// Where a hotel is, by its markup or its map.
import { compileSelector } from '../../../document/select.ts'
import { ParseFailure } from '../../../types/parse/failure.ts'
import { parseGeoPoint } from '../../../types/parse/geo.ts'
import type { ItemPage } from '../page/item-page.ts'
import type { Box } from '../page/layout.ts'
import { getMember, getText, type StateObject } from '../page/state.ts'

const FRAMES = compileSelector('iframe')
const MAP_URL = /maps?\b|^geo:/i
const IN_SCRIPT = ['lat(?:itude)?', '(?:lng|lon|longitude)'].map(
  (name) => new RegExp(String.raw`(?<![a-z])${name}["']?\s*[:=]\s*["']?(-?\d{1,3}\.\d{3,})`, 'gi'),
)

/** As `latitude, longitude`. Sites write 0, 0 for a place that they have not located. */
function toPoint(text: string | undefined): string | undefined {
  const point = parseGeoPoint(text ?? '')
  return point instanceof ParseFailure || (point.lat === 0 && point.lng === 0)
    ? undefined
    : `${point.lat}, ${point.lng}`
}

const fromPair = (latitude: string | undefined, longitude: string | undefined): string | undefined =>
  latitude && longitude && toPoint(`lat: ${latitude} lng: ${longitude}`)

/** A map of several places does not say which is the hotel. */
function findOnly(values: (string | undefined)[]): string | undefined {
  const distinct = new Set(values.filter(Boolean))
  return distinct.size === 1 ? [...distinct][0] : undefined
}

function readAttributes({ element: { attribs } }: Box): string | undefined {
  const find = (name: RegExp): string | undefined =>
    attribs[Object.keys(attribs).find((key) => name.test(key)) ?? '']
  const link = attribs.href ?? attribs.src ?? ''
  return (
    fromPair(find(/^data-(?:.*-)?lat(?:itude)?$/), find(/^data-(?:.*-)?(?:lng|lon|long|longitude)$/)) ??
    toPoint(find(/^data-.*(?:latlng|latlon|coords|coordinates)$/) ?? (MAP_URL.test(link) ? link : undefined))
  )
}

export function findLocation(
  page: ItemPage,
  boxes: Box[],
  getState: () => StateObject[],
): string | undefined {
  const inMeta = (name: string): string | undefined =>
    [...page.meta].find(([key]) => key.endsWith(`:${name}`))?.[1]
  const inState = (): string | undefined => {
    const holders = getState().flatMap((object) => {
      const place = getMember(object, ['geo', 'coordinates', 'coords', 'position', 'location', 'address'])
      return [object, place, getMember(place, ['coordinates', 'geo'])]
    })
    return fromPair(getText(holders, ['latitude', 'lat']), getText(holders, ['longitude', 'lng', 'lon']))
  }
  const inScripts = (): string | undefined => {
    const [latitude, longitude] = IN_SCRIPT.map((pattern) =>
      findOnly(Array.from(page.open.page.text.matchAll(pattern), ([, value]) => value)),
    )
    return fromPair(latitude, longitude)
  }
  return (
    page.items
      .flatMap((item) => [...item.items('geo'), item])
      .map((item) => fromPair(item.text('latitude'), item.text('longitude')))
      .find(Boolean) ??
    fromPair(inMeta('latitude'), inMeta('longitude')) ??
    toPoint(page.getMeta('geo.position', 'icbm') ?? page.getProperty('hasmap')) ??
    findOnly(boxes.map(readAttributes)) ??
    inState() ??
    findOnly(
      FRAMES.all(page.open.document).map(({ attribs }) => toPoint(attribs['data-src'] ?? attribs.src)),
    ) ??
    inScripts()
  )
}
