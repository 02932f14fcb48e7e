import { sumBy } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import { fractionWhere, sampleEvenly } from '../../arrays.ts'
import { writeJsonPath } from '../../selectors/json-path.ts'
import { COLUMN_SHARE, NEARLY_ALL, STRUCTURED_SCORE } from '../../weights.ts'
import type { DraftColumn } from '../columns/column.ts'
import { findJsonColumns, isJsonObject } from './json-columns.ts'

/** Similar values in some JSON: the items of an array, or the members of an object that is used as a map. */
export interface JsonSeries {
  path: string
  noun: string | undefined
  items: JSONValue[]
  isMap: boolean
  /** How many plain values the items hold. */
  size: number
}

const MAX_DEPTH = 12
const SAMPLE_SIZE = 20
/** With fewer, an item is only a heading over its inner array. */
const MIN_OWN_VALUES = 3

function countValues(value: JSONValue, weightOfInner: number): number {
  if (typeof value !== 'object' || value === null) return 1
  // The items of an inner array count for little: they make a series of their own.
  const inner = Object.values(value)
  const count = sumBy(inner, (member) => countValues(member, weightOfInner))
  return Array.isArray(value) && inner.some(isJsonObject) ? count * weightOfInner : count
}

/** Keys that are codes, numbers or dates are data, as in `{"EUR": 1.08, "GBP": 1.27}`. */
function isMap(object: Record<string, JSONValue>): boolean {
  const entries = sampleEvenly(Object.entries(object), SAMPLE_SIZE)
  const getKind = (value: JSONValue): string =>
    isJsonObject(value) ? Object.keys(value).slice(0, 2).join() : typeof value
  const [[, first] = []] = entries
  if (
    entries.length < 2 ||
    fractionWhere(entries, ([, value]) => getKind(value) === getKind(first)) < COLUMN_SHARE.sameKind
  )
    return false
  return entries.every(([key]) => /^[A-Z]{2,6}$|\d/.test(key)) || (entries.length > 3 && isJsonObject(first))
}

function isRow(value: JSONValue): boolean {
  return isJsonObject(value) || (Array.isArray(value) && value.length > 1 && !value.some(isJsonObject))
}

function findSeriesAt(
  values: JSONValue[],
  path: string,
  noun: string | undefined,
  depth: number,
): JsonSeries[] {
  if (depth > MAX_DEPTH) return []
  const objects = values.filter(isJsonObject)
  const maps = objects.length > 0 && sampleEvenly(objects, SAMPLE_SIZE).every(isMap)
  const items = maps
    ? objects.flatMap(Object.values)
    : values.flatMap((value) => (Array.isArray(value) ? value : []))
  const found: JsonSeries[] = []
  if (items.length > 0) {
    const itemPath = `${path}[*]`
    if (maps || fractionWhere(items, isRow) > NEARLY_ALL) {
      const sample = sampleEvenly(items, SAMPLE_SIZE)
      const size =
        (sumBy(sample, (item) => countValues(item, STRUCTURED_SCORE.innerArray) + Number(maps)) /
          sample.length) *
        items.length
      found.push({ path: itemPath, noun, items, isMap: maps, size })
    }
    found.push(...findSeriesAt(items, itemPath, noun, depth + 1))
  }
  const keys = maps ? [] : new Set(sampleEvenly(objects, SAMPLE_SIZE).flatMap(Object.keys))
  for (const key of keys) {
    const members = objects.flatMap((object) =>
      Object.hasOwn(object, key) && typeof object[key] === 'object' ? [object[key]] : [],
    )
    if (members.length > 0)
      for (const series of findSeriesAt(members, writeJsonPath([key], path), key, depth + 1))
        found.push(series)
  }
  return found
}

/** The series in some JSON values, the largest first. */
export function findJsonSeries(values: JSONValue[]): JsonSeries[] {
  return findSeriesAt(values, '$', undefined, 0).sort((a, b) => b.size - a.size)
}

/** The series whose items each hold a part of this one and are things themselves, as a product is to its variants. */
export function findOwnerSeries(inner: JsonSeries, all: JsonSeries[]): JsonSeries | undefined {
  const isThing = (item: JSONValue): boolean =>
    isJsonObject(item) &&
    Object.values(item).filter((value) => typeof value !== 'object').length >= MIN_OWN_VALUES
  return all.find(
    ({ path, items }) =>
      inner.path.startsWith(`${path}.`) &&
      items.length > 1 &&
      fractionWhere(sampleEvenly(items, SAMPLE_SIZE), isThing) > NEARLY_ALL,
  )
}

export function findSeriesColumns({ items, isMap: hasKeys }: JsonSeries): DraftColumn[] {
  return [...(hasKeys ? [{ rule: { json: '$~' }, name: 'id' }] : []), ...findJsonColumns(items)]
}
