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
  readUnstruckText,
  showsNumber,
} from './rows.ts'

/**
 * A record, or some of its values, that the template no longer reads although the page still shows it. That is the
 * surest sign of a broken template, since what has really gone is not on the page.
 */
export interface Leftover extends ExtractedRecord {
  /** The fields that were lost. Absent if the whole record was. */
  fields?: string[]
  /** Where its values stood in the page, if they are now read from elsewhere. */
  layout?: string
}

/** A price may have moved since the row was last read. */
const NUMBER_TOLERANCE = 0.6
const FORMER_PRICE = /old|was|regular|list|original|before|previous|compare|rrp|msrp/i
const MAX_COMPARED_ROWS = 200
/** Searching the source first spares most pages the walk through their tree, unless there is too much to search. */
const MAX_SEARCHED_BYTES = 2e8

export interface Comparison {
  open: OpenPage
  group: GroupPlan
  /** The group's fields that this page fills. */
  fields: FieldPlan[]
  /** Those of them that were found on the page, somewhere, but could not be read although they hold a number. */
  unreadable: Set<string>
  /** Where the page's own values stood, and stand now. */
  layouts: [before: string | undefined, now: string | undefined]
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

function findLostFields({ fields }: Comparison, old: Values, record: ExtractedRecord): FieldPlan[] {
  // A former price that is now the price has not been lost.
  const isReadElsewhere = (value: Value): boolean =>
    fields.some(({ name }) => valueIn(record.values, name) === value && valueIn(old, name) !== value)
  return fields.filter(
    ({ name }) =>
      valueIn(old, name) !== null &&
      valueIn(record.values, name) === null &&
      !record.answered?.includes(name) &&
      !(FORMER_PRICE.test(name) && isReadElsewhere(valueIn(old, name))),
  )
}

/** Amounts that have halved or doubled. If the old one is still in the row, the selector has found another. */
function findHalved(fields: FieldPlan[], old: Leftover, record: ExtractedRecord): FieldPlan[] {
  if (old.id !== record.id) return []
  return fields.filter(({ name, type }) => {
    const [before, now] = [valueIn(old.values, name), valueIn(record.values, name)]
    if (
      type !== 'number' ||
      typeof before !== 'number' ||
      typeof now !== 'number' ||
      (now * 2 > before && now < before * 2)
    )
      return false
    return before !== now && !Object.values(record.values).includes(before)
  })
}

function listMissingNumbers(fields: FieldPlan[], { values }: ExtractedRecord): string[] {
  return fields
    .filter((field) => isNumeric(field) && valueIn(values, field.name) === null)
    .map(({ name }) => name)
}

function answer(record: ExtractedRecord, names: string[]): void {
  if (names.length > 0) record.answered = [...new Set([...(record.answered ?? []), ...names])]
}

/** A selector that now matches elsewhere, as in a box of related products, reads another amount than the page's own. */
function findDisplaced(
  { open, fields, layouts }: Comparison,
  old: Leftover,
  record: ExtractedRecord,
): Leftover | undefined {
  const [layout, now] = [old.layout ?? layouts[0], layouts[1]]
  const field = fields.find(({ type }) => type !== 'string' && type !== 'url')
  const [value, oldValue] = [record, old].map(({ values }) => field && valueIn(values, field.name))
  if (!field || typeof value !== 'number' || typeof oldValue !== 'number' || value === oldValue)
    return undefined
  // The first place is the text's. If that has moved too, the page has a new design and the selectors still fit.
  const [[oldText, oldPlace], [text, place]] = [(layout ?? '').split(' '), (now ?? '').split(' ')]
  if (!oldPlace || !place || oldPlace === place || oldText !== text) return undefined
  const shown = readUnstruckText(open.document)
  return showsValue(shown, oldValue) || SOLD_OUT.test(shown)
    ? { ...old, id: record.id, fields: [field.name], layout }
    : undefined
}

function comparePage(comparison: Comparison): Leftover[] {
  const {
    open,
    group,
    fields,
    former: [old],
    current: [record],
  } = comparison
  if (!old) return []
  const displaced = record && findDisplaced(comparison, old, record)
  if (displaced) return [displaced]
  const lost = findLostFields(comparison, old.values, record ?? { ...old, values: {} })
  const wasSoldOut = record && old.answered && listMissingNumbers(fields, record).length > 0
  if (lost.length === 0 && !wasSoldOut) return []
  const whole = open.isMarkup && !group.readsSource ? textNodesOf(open.document).join('\n') : open.page.text
  const text = withoutTexts(whole, listTexts(fields, record?.values ?? {}))
  const shown = lost
    .filter(({ name }) => comparison.unreadable.has(name) || showsValue(text, valueIn(old.values, name)))
    .map(({ name }) => name)
  const isSoldOut = SOLD_OUT.test(text)
  // A record that is rejected has lost only its required values. Its others are bound to be on the page still.
  const required = fields.filter((field) => field.required).map(({ name }) => name)
  const isShown = required.length > 0 ? required.every((name) => shown.includes(name)) : shown.length > 0
  if (!record) return isShown && !isSoldOut ? [{ ...old, fields: undefined }] : []
  if (shown.length > 0) return [{ ...old, id: record.id, fields: shown }]
  if (isSoldOut) answer(record, listMissingNumbers(fields, record))
  return []
}

function compareList(comparison: Comparison): Leftover[] {
  const { open, group, fields, former, current, explained } = comparison
  const byKeyFirst = fields.toSorted((a, b) => Number(b.isKey) - Number(a.isKey))
  const joinTexts = ({ values }: { values: Values }): string => listTexts(fields, values).join('\n')
  const byId = new Map(current.map((record) => [record.id, record]))
  const names = new Set(group.hasKey ? [] : current.map(({ values }) => listTexts(fields, values)[0]))
  let byTexts: Map<string, ExtractedRecord> | undefined
  const changes = former.flatMap((old) => {
    if (!byId.has(old.id)) byTexts ??= new Map(current.map((record) => [joinTexts(record), record]))
    // A row whose id has changed with its price or its date is still read.
    const record = byId.get(old.id) ?? byTexts?.get(joinTexts(old))
    const lost = record && [
      ...findLostFields(comparison, old.values, record),
      ...findHalved(fields, old, record),
    ]
    const isRenamed = !group.hasKey && names.has(listTexts(fields, old.values)[0])
    const isLost = lost ? lost.length > 0 : !group.filtersRows && !explained.has(old.id) && !isRenamed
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

  const liveRows = current.slice(0, MAX_COMPARED_ROWS).flatMap(({ values }) => findRows(values))
  const places = new Set(liveRows.map(({ place }) => place))
  const sections = new Set(liveRows.map(({ section }) => section))
  const showsRecord = (row: Row, values: Values): boolean => {
    const texts = listTexts(fields, values)
    const numbers = fields
      .filter(isNumeric)
      .flatMap(({ name }) => (valueIn(values, name) as number | null) ?? [])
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

  return candidates.flatMap(({ old, record, lost = [] }): Leftover[] => {
    const rows = findRows((record ?? old).values).filter(
      (row) => (!record && group.keepsSoldOut && places.has(row.place)) || !isSoldOut(row),
    )
    if (!record)
      return rows.some((row) => showsRecord(row, old.values)) ? [{ ...old, fields: undefined }] : []
    const texts = rows.map((row) => withoutTexts(row.readUnstruck(), listTexts(fields, record.values)))
    const shown = lost.filter(({ name }) =>
      texts.some(
        (text) =>
          showsValue(text, valueIn(old.values, name)) || (comparison.unreadable.has(name) && /\d/.test(text)),
      ),
    )
    return shown.length > 0 ? [{ ...old, id: record.id, fields: shown.map(({ name }) => name) }] : []
  })
}

/** Also marks a number as answered where it is missing because the page says that the thing is sold out. */
export function findLeftovers(comparison: Comparison): Leftover[] {
  return comparison.group.repeated ? compareList(comparison) : comparePage(comparison)
}
