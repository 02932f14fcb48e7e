import { SOLD_OUT } from '../../../extract/phrases.ts'
import { getValue } from '../../../extract/record-values.ts'
import type { ExtractedRecord, Values } from '../../../extract/types.ts'
import { fieldTypes } from '../../../types/registry.ts'
import { type FieldPlan, isNumeric, isText } from '../../group-plan.ts'
import {
  findLostFields,
  type Leftover,
  listMissingNumbers,
  listTexts,
  markAnswered,
  type PageComparison,
  showsValue,
  withoutTexts,
} from './comparison.ts'
import {
  type FindRows,
  findRowsInSource,
  findRowsInTree,
  includesWords,
  showsNumber,
  type VisibleRow,
} from './rows.ts'

/** A price may have moved since the row was last read. */
const NUMBER_TOLERANCE = 0.6
const MAX_COMPARED_ROWS = 200
/** Searching the source first spares most pages the walk through their tree, unless there is too much to search. */
const MAX_SEARCHED_BYTES = 2e8

/** Amounts that have halved or doubled. If the old one is still in the row, the selector has found another. */
function findHalved(fields: FieldPlan[], old: Leftover, record: ExtractedRecord): FieldPlan[] {
  return fields.filter(({ name, type }) => {
    const [before, now] = [getValue(old.values, name), getValue(record.values, name)]
    if (
      !fieldTypes[type].isFloat ||
      typeof before !== 'number' ||
      typeof now !== 'number' ||
      (now * 2 > before && now < before * 2)
    )
      return false
    return before !== now && !Object.values(record.values).includes(before)
  })
}

/** A former row that is no longer read or, if it is read as `record`, has `lost` some fields. */
interface LostRow {
  old: Leftover
  record: ExtractedRecord | undefined
  lost: FieldPlan[] | undefined
}

function findLostRows(comparison: PageComparison): LostRow[] {
  const { group, fields, former, current, explained } = comparison
  // Yesterday's row has another id than today's, but the same values in the rest of its key.
  const keyFields = group.hasDatedIds ? fields.filter(({ isKey }) => isKey) : []
  const joinTexts = ({ values }: { values: Values }): string =>
    (keyFields.length > 0
      ? keyFields.map(({ name }) => getValue(values, name))
      : listTexts(fields, values)
    ).join('\n')
  const isExplained = (id: string): boolean => (group.hasDatedIds ? explained.size > 0 : explained.has(id))
  const byId = new Map(current.map((record) => [record.id, record]))
  const names = new Set(group.hasKey ? [] : current.map(({ values }) => listTexts(fields, values)[0]))
  let byTexts: Map<string, ExtractedRecord> | undefined
  return former.flatMap((old) => {
    if (!byId.has(old.id)) byTexts ??= new Map(current.map((record) => [joinTexts(record), record]))
    // A row whose id has changed with its price or its date is still read.
    const record = byId.get(old.id) ?? byTexts?.get(joinTexts(old))
    const lost = record && [
      ...findLostFields(comparison, old.values, record),
      ...(old.id === record.id || !group.hasKey ? findHalved(fields, old, record) : []),
    ]
    const isRenamed = !group.hasKey && names.has(listTexts(fields, old.values)[0])
    const isLost = lost ? lost.length > 0 : !group.filtersRows && !isExplained(old.id) && !isRenamed
    return isLost ? { old, record, lost } : []
  })
}

/** Finds a record's rows by its name, which is the first of its texts that the page shows: a key may be in an attribute. */
function createRowFinder(
  { open, group, fields, current }: PageComparison,
  everyRecord: ExtractedRecord[],
): (values: Values) => VisibleRow[] {
  const byKeyFirst = fields.toSorted((a, b) => Number(b.isKey) - Number(a.isKey))
  const finders = new Map<string, FindRows>()
  return (values) => {
    for (const { name } of byKeyFirst.filter(isText)) {
      const value = getValue(values, name) as string | null
      if (value === null) continue
      const names = (): Set<string> =>
        new Set(everyRecord.flatMap((record) => (getValue(record.values, name) as string | null) ?? []))
      const find =
        finders.get(name) ??
        (open.isMarkup && !group.readsSource
          ? findRowsInTree(open.document.children, names())
          : findRowsInSource(open.page.text, open.page.kind !== 'text'))
      finders.set(name, find)
      const rows = find(value)
      if (
        rows.length > 0 ||
        current.slice(0, 3).some((record) => find(String(getValue(record.values, name))).length > 0)
      )
        return rows
    }
    return []
  }
}

function isSoldOut({ text, labels }: VisibleRow): boolean {
  return SOLD_OUT.test(`${text} ${labels}`)
}

/** Tests whether a row shows a record as one of the list's entries. `liveRows` are those that are still read. */
function createEntryTest(
  { open, group, fields }: PageComparison,
  liveRows: VisibleRow[],
): (row: VisibleRow, values: Values) => boolean {
  const places = new Set(liveRows.map(({ place }) => place))
  const sections = new Set(liveRows.map(({ section }) => section))
  return (row, values) => {
    const texts = listTexts(fields, values)
    const numbers = fields
      .filter(isNumeric)
      .flatMap(({ name }) => (getValue(values, name) as number | null) ?? [])
    const rest = withoutTexts(row.text, texts)
    const showsNumbers = (tolerance: number): boolean =>
      numbers.every((number) => showsNumber(rest, number, tolerance))
    if (texts.filter((text) => includesWords(row.text, text)).length * 2 < texts.length) return false
    // A row of the same shape in another section, such as past events, has been moved out of the list.
    if (places.has(row.place) && !sections.has(row.section)) return false
    // A line of text has no other use, whatever its numbers are by now.
    if (open.page.kind === 'text') return /\d/.test(rest) || numbers.length === 0
    // A name alone may stand in a menu or a list of recent visits.
    const isInPlace = places.size === 0 || places.has(row.place)
    return isInPlace
      ? group.keepsSoldOut || /\p{Sc}/u.test(rest) || showsNumbers(NUMBER_TOLERANCE)
      : numbers.length > 0 && showsNumbers(0)
  }
}

/** The names of the lost fields whose former values a record's rows still show. */
function listShownFields(
  { fields, unreadable }: PageComparison,
  { old, record, lost = [] }: LostRow,
  rows: VisibleRow[],
): string[] {
  const texts = rows.map((row) => withoutTexts(row.readUnstruck(), listTexts(fields, record?.values ?? {})))
  return lost
    .map(({ name }) => name)
    .filter((name) =>
      texts.some(
        (text) => showsValue(text, getValue(old.values, name)) || (unreadable.has(name) && /\d/.test(text)),
      ),
    )
}

/** Finds the rows and values that a list still shows but no longer gives, and marks its sold-out rows as answered. */
export function compareList(comparison: PageComparison): Leftover[] {
  const { open, group, fields, current } = comparison
  const lostRows = findLostRows(comparison)
  const priceless = current.filter((record) => listMissingNumbers(fields, record).length > 0)
  if (lostRows.length + priceless.length === 0) return []

  const source = open.page.text
  const soldOut = priceless.length > 0 && SOLD_OUT.test(source) ? priceless : []
  const mayShow = (text: string): boolean =>
    lostRows.length * source.length > MAX_SEARCHED_BYTES ||
    source.includes(text.split(/[^\w ]/, 1)[0] as string)
  const candidates = lostRows.filter(({ old }) => listTexts(fields, old.values).some(mayShow))
  if (candidates.length + soldOut.length === 0) return []

  const findRows = createRowFinder(comparison, [...candidates.map(({ old }) => old), ...current])
  for (const record of soldOut)
    if (findRows(record.values).some(isSoldOut)) markAnswered(record, listMissingNumbers(fields, record))

  const liveRows = current.slice(0, MAX_COMPARED_ROWS).flatMap(({ values }) => findRows(values))
  const places = new Set(liveRows.map(({ place }) => place))
  const showsEntry = createEntryTest(comparison, liveRows)
  return candidates.flatMap((lostRow): Leftover[] => {
    const { old, record } = lostRow
    const rows = findRows((record ?? old).values).filter(
      (row) => (!record && group.keepsSoldOut && places.has(row.place)) || !isSoldOut(row),
    )
    if (!record) return rows.some((row) => showsEntry(row, old.values)) ? [{ ...old, fields: undefined }] : []
    const shown = listShownFields(comparison, lostRow, rows)
    return shown.length > 0 ? [{ ...old, id: record.id, fields: shown }] : []
  })
}
