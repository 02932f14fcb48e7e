// Pages whose URLs differ only in a number.
import { maxBy, uniq, windowed } from 'es-toolkit'
import type { Counter } from '../../template/format/discover.ts'
import type { Route } from './types.ts'
import { listUrlNumbers, readNumberAt, type UrlNumber, writeUrlTemplate } from './url-numbers.ts'

const DAY = /(?<!\d)(?:(?:19|20)\d\d(?:[-/_][01]\d|[01]\d[0-3]\d)|\d\d[-.]\d\d[-.](?:19|20)\d\d)(?!\d)/

export function namesDay(url: string): boolean {
  return DAY.test(url.slice(new URL(url).origin.length))
}

/** The number that may count these pages: one in the query, or in the last part of the path. A day is no such number. */
export function findSeriesNumber(urls: string[]): UrlNumber | undefined {
  const [url] = urls as [string]
  const places = listUrlNumbers(url).filter((place) =>
    urls.every((other) => readNumberAt(place, other) !== undefined),
  )
  const isLate = ({ param, before, after }: UrlNumber): boolean =>
    before.includes('?') ? param !== undefined : !/\/[^?]*\/[^?]/.test(after) && !/\/v$/.test(before)
  const place = places.find(({ param = '' }) => /id$/i.test(param)) ?? places.findLast(isLate)
  return namesDay(url) ? undefined : place
}

/** The two neighbours that are furthest apart. */
export function findWidestGap(numbers: number[]): [number, number] {
  const pairs = windowed(
    uniq(numbers).sort((a, b) => a - b),
    2,
  ) as [number, number][]
  return maxBy(pairs, ([below, above]) => above - below) ?? [0, 0]
}

/** It has no last number, so that it finds the pages that are added later. */
export function writeSeriesRoute(place: UrlNumber, counter: Counter, stopAfterMisses: number): Route {
  return {
    discover: {
      type: 'sequence',
      url: writeUrlTemplate(place, 'id'),
      params: { id: counter },
      stopAfterMisses,
    },
    paramFields: { id: { param: 'id', type: 'integer' } },
    paramKey: ['id'],
  }
}
