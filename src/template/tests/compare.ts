// Compares the records that a page gives with those that a test expects.
import { groupBy, isEqual, mapValues, maxBy, omit, pick, sortBy, uniq } from 'es-toolkit'
import { didYouMean } from '../checks/did-you-mean.ts'
import { findCrawlTimeFields } from '../fields.ts'
import type { Template } from '../format/template.ts'
import type { ExpectedRecords } from '../format/test.ts'
import { listGroups } from '../groups.ts'
import { isObject } from '../path.ts'

type Row = Record<string, unknown>
export type RecordsByCollection = Record<string, Row[]>

/** For each collection. After a change that affects every record, more would say nothing new. */
const MAX_SHOWN_RECORDS = 20

function show(value: unknown): string {
  return value === undefined ? 'no such field' : JSON.stringify(value)
}

function listDifferentFields(expected: Row, actual: Row): string[] {
  return Object.keys(expected).filter((name) => !isEqual(expected[name], actual[name]))
}

/** Pairs the records that are equal, whatever their order, and returns the others. */
function dropEqual(expected: Row[], actual: Row[]): { missing: Row[]; extra: Row[] } {
  const [missing, extra] = [new Set(expected), new Set(actual)]
  const byFields = Object.values(groupBy(expected, (row) => JSON.stringify(Object.keys(row).sort())))
  // A record that names few fields must not take the partner of one that names many.
  for (const rows of sortBy(byFields, [([row = {}]) => -Object.keys(row).length])) {
    const names = Object.keys(rows[0] as Row)
    // Sorted, so that `{lat, lng}` equals `{lng, lat}`.
    const toKey = (row: Row): string =>
      JSON.stringify(
        names.map((name) => show(isObject(row[name]) ? Object.entries(row[name]).sort() : row[name])),
      )
    const waiting = groupBy([...extra].reverse(), toKey)
    for (const row of rows) {
      const partner = waiting[toKey(row)]?.pop()
      if (partner && extra.delete(partner)) missing.delete(row)
    }
  }
  return { missing: [...missing], extra: [...extra] }
}

function compareCollection(collection: string, expected: Row[], actual: Row[]): string[] {
  const { missing, extra } = dropEqual(expected, actual)
  const lines: string[] = []
  if (expected.length !== actual.length)
    lines.push(`${collection}: expected ${expected.length}, got ${actual.length} records`)
  for (const row of missing.slice(0, MAX_SHOWN_RECORDS)) {
    const place = `${collection}[${expected.indexOf(row)}]`
    const nearest = maxBy(extra, (other) => -listDifferentFields(row, other).length)
    if (!nearest) {
      lines.push(`${place}: missing ${show(row)}`)
      continue
    }
    extra.splice(extra.indexOf(nearest), 1)
    for (const name of listDifferentFields(row, nearest))
      lines.push(`${place}.${name}: expected ${show(row[name])}, got ${show(nearest[name])}`)
  }
  const unexpected = missing.length > MAX_SHOWN_RECORDS ? [] : extra
  for (const row of unexpected.slice(0, MAX_SHOWN_RECORDS))
    lines.push(`${collection}: unexpected ${show(omit(row, ['_id', '_parent']))}`)
  const hidden = Math.max(missing.length, unexpected.length) - MAX_SHOWN_RECORDS
  return hidden > 0 ? [...lines, `${collection}: ${hidden} more records differ`] : lines
}

function groupExpected(expected: ExpectedRecords, collections: string[]): RecordsByCollection {
  const [first = ''] = collections
  if (Array.isArray(expected) && expected.length > 0) {
    const groups = groupBy(expected, ({ _collection = first }) => String(_collection))
    return mapValues(groups, (rows) => rows.map((row) => omit(row, ['_collection'])))
  }
  // A test that names no record expects none.
  return Object.keys(expected).length > 0
    ? (expected as RecordsByCollection)
    : Object.fromEntries(collections.map((name) => [name, []]))
}

/** A line for each difference. Only the collections and fields that `expected` names are compared. */
export function compareRecords(expected: ExpectedRecords, actual: RecordsByCollection): string[] {
  const collections = Object.keys(actual)
  return Object.entries(groupExpected(expected, collections)).flatMap(([name, rows]) =>
    collections.includes(name)
      ? compareCollection(name, rows, actual[name] as Row[])
      : `${name}: is not a collection of the template${didYouMean(name, collections)}`,
  )
}

/** What a test should expect of these records: not ids, the crawl's time, or what unread detail pages would give. */
export function toExpected(
  template: Template,
  actual: RecordsByCollection,
  hasDetails: boolean,
): RecordsByCollection {
  const groups = listGroups(template).filter(({ detailOf }) => hasDetails || !detailOf)
  const dated = groups.flatMap((group) => [...findCrawlTimeFields(group)].map((name) => `parent.${name}`))
  const collections = uniq(groups.map(({ collection }) => collection))
  return mapValues(pick(actual, collections), (rows, name) => {
    const unstable = groups
      .filter(({ collection }) => collection === name)
      .flatMap((group) => [
        ...findCrawlTimeFields(group, dated),
        ...Object.keys((!hasDetails && group.detail?.fields) || {}),
      ])
    return rows.map((row) => omit(row, ['_id', '_parent', ...unstable]))
  })
}
