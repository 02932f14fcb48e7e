import type { OpenPage } from '../../extract/open-page.ts'
import { valueIn } from '../../extract/record-values.ts'
import { textNodesOf } from '../../extract/text.ts'
import type { ExtractedRecord, Value, Values } from '../../extract/types.ts'
import { type FieldPlan, type GroupPlan, isNumeric, isText } from '../group-plan.ts'
import { SOLD_OUT } from './phrases.ts'
import {
  type FindRows,
  findRowsInSource,
  findRowsInTree,
  includesWords,
  type Row,
  showsNumber,
} from './rows.ts'

/**
 * A record, or some of its values, that the template no longer reads although the page still shows it. That is the
 * surest sign of a broken template, since what has really gone is not on the page.
 */
export interface Leftover extends ExtractedRecord {
  /** The fields that were lost. Absent if the whole record was. */
  fields?: string[]
}

/** A price may have moved since the row was last read. */
const NUMBER_TOLERANCE = 0.35
/** Searching the source first spares most pages the walk through their tree, unless there is too much to search. */
const MAX_SEARCHED_BYTES = 2e8

export interface Comparison {
  open: OpenPage
  group: GroupPlan
  /** The group's fields that this page fills. */
  fields: FieldPlan[]
  former: Leftover[]
  current: ExtractedRecord[]
  /** Ids of the rows that the template did read, and then rejected for a reason of their own. */
  explained: Set<string | undefined>
}

function listTexts(fields: FieldPlan[], values: Values): string[] {
  return fields.filter(isText).flatMap(({ name }) => (valueIn(values, name) as string | null) ?? [])
}

/** A digit or a letter is on any page by chance. */
function showsValue(text: string, value: Value): boolean {
  if (typeof value === 'number') return String(Math.abs(value)).length > 1 && showsNumber(text, value)
  return typeof value === 'string' && value.length > 2 && includesWords(text, value)
}

function withoutTexts(text: string, texts: string[]): string {
  return texts.reduce((rest, part) => rest.replace(part, '\n'), text)
}

function findLostFields(fields: FieldPlan[], old: Values, record: ExtractedRecord): FieldPlan[] {
  return fields.filter(
    ({ name }) =>
      valueIn(old, name) !== null &&
      valueIn(record.values, name) === null &&
      !record.answered?.includes(name),
  )
}

function listMissingNumbers(fields: FieldPlan[], { values }: ExtractedRecord): string[] {
  return fields
    .filter((field) => isNumeric(field) && valueIn(values, field.name) === null)
    .map(({ name }) => name)
}

function answer(record: ExtractedRecord, names: string[]): void {
  if (names.length > 0) record.answered = [...new Set([...(record.answered ?? []), ...names])]
}

function comparePage({ open, group, fields, former: [old], current: [record] }: Comparison): Leftover[] {
  if (!old) return []
  const lost = findLostFields(fields, old.values, record ?? { ...old, values: {} })
  const wasSoldOut = record && old.answered && listMissingNumbers(fields, record).length > 0
  if (lost.length === 0 && !wasSoldOut) return []
  const whole = open.isMarkup && !group.readsSource ? textNodesOf(open.document).join('\n') : open.page.text
  const text = withoutTexts(whole, listTexts(fields, record?.values ?? {}))
  const shown = lost.filter(({ name }) => showsValue(text, valueIn(old.values, name))).map(({ name }) => name)
  const isSoldOut = SOLD_OUT.test(text)
  if (!record) return shown.length > 0 && !isSoldOut ? [{ ...old, fields: undefined }] : []
  if (shown.length > 0) return [{ ...old, id: record.id, fields: shown }]
  if (isSoldOut) answer(record, listMissingNumbers(fields, record))
  return []
}

function compareList({ open, group, fields, former, current, explained }: Comparison): Leftover[] {
  const byKeyFirst = fields.toSorted((a, b) => Number(b.isKey) - Number(a.isKey))
  const joinTexts = ({ values }: { values: Values }): string => listTexts(fields, values).join('\n')
  const byId = new Map(current.map((record) => [record.id, record]))
  let byTexts: Map<string, ExtractedRecord> | undefined
  const changes = former.flatMap((old) => {
    if (!byId.has(old.id)) byTexts ??= new Map(current.map((record) => [joinTexts(record), record]))
    // A row whose id has changed with its price or its date is still read.
    const record = byId.get(old.id) ?? byTexts?.get(joinTexts(old))
    const lost = record && findLostFields(fields, old.values, record)
    const isLost = lost ? lost.length > 0 : !group.filtersRows && !explained.has(old.id)
    return isLost ? { old, record, lost } : []
  })
  const priceless = current.filter((record) => listMissingNumbers(fields, record).length > 0)
  if (changes.length + priceless.length === 0) return []

  const source = open.page.text
  const soldOut = priceless.length > 0 && SOLD_OUT.test(source) ? priceless : []
  const mayShow = (text: string): boolean =>
    changes.length * source.length > MAX_SEARCHED_BYTES ||
    source.includes(text.split(/[^\w ]/, 1)[0] as string)
  const candidates = changes.filter(({ old }) => listTexts(fields, old.values).some(mayShow))
  if (candidates.length + soldOut.length === 0) return []

  // A record's name is the first of its texts that the page shows: a key may come from an attribute.
  const everyRecord = [...candidates.map(({ old }) => old), ...current]
  const finders = new Map<string, FindRows>()
  const findRows = (values: Values): Row[] => {
    for (const { name } of byKeyFirst.filter(isText)) {
      const value = valueIn(values, name) as string | null
      if (value === null) continue
      const names = (): Set<string> =>
        new Set(everyRecord.flatMap((record) => (valueIn(record.values, name) as string | null) ?? []))
      const find =
        finders.get(name) ??
        (open.isMarkup && !group.readsSource
          ? findRowsInTree(open.document.children, names())
          : findRowsInSource(source, open.page.kind !== 'text'))
      finders.set(name, find)
      const rows = find(value)
      if (
        rows.length > 0 ||
        current.slice(0, 3).some((record) => find(String(valueIn(record.values, name))).length > 0)
      )
        return rows
    }
    return []
  }
  const isSoldOut = ({ text, labels }: Row): boolean => SOLD_OUT.test(`${text} ${labels}`)
  for (const record of soldOut)
    if (findRows(record.values).some(isSoldOut)) answer(record, listMissingNumbers(fields, record))

  const places = new Set(
    current.slice(0, 5).flatMap(({ values }) => findRows(values).map(({ place }) => place)),
  )
  const showsRecord = (row: Row, values: Values): boolean => {
    const texts = listTexts(fields, values)
    const numbers = fields
      .filter(isNumeric)
      .flatMap(({ name }) => (valueIn(values, name) as number | null) ?? [])
    const rest = withoutTexts(row.text, texts)
    const showsNumbers = (tolerance: number): boolean =>
      numbers.every((number) => showsNumber(rest, number, tolerance))
    if (texts.filter((text) => includesWords(row.text, text)).length * 2 < texts.length) return false
    // A name alone may stand in a menu or a list of recent visits.
    const isInPlace = places.size === 0 || places.has(row.place)
    return isInPlace ? showsNumbers(NUMBER_TOLERANCE) : numbers.length > 0 && showsNumbers(0)
  }

  return candidates.flatMap(({ old, record, lost = [] }): Leftover[] => {
    const rows = findRows((record ?? old).values).filter((row) => !isSoldOut(row))
    if (!record)
      return rows.some((row) => showsRecord(row, old.values)) ? [{ ...old, fields: undefined }] : []
    const texts = rows.map((row) => withoutTexts(row.text, listTexts(fields, record.values)))
    const shown = lost.filter(({ name }) => texts.some((text) => showsValue(text, valueIn(old.values, name))))
    return shown.length > 0 ? [{ ...old, id: record.id, fields: shown.map(({ name }) => name) }] : []
  })
}

/** Also marks a number as answered where it is missing because the page says that the thing is sold out. */
export function findLeftovers(comparison: Comparison): Leftover[] {
  return comparison.group.repeated ? compareList(comparison) : comparePage(comparison)
}
