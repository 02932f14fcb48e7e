import { visibleTextNodes } from '../../../document/text.ts'
import { SOLD_OUT } from '../../../extract/phrases.ts'
import { getValue } from '../../../extract/record-values.ts'
import type { ExtractedRecord } from '../../../extract/types.ts'
import { fieldTypes } from '../../../types/registry.ts'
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
import { readUnstruckText } from './rows.ts'

/** A selector that now matches elsewhere, as in a box of related products, reads another amount than the page's own. */
function findDisplaced(
  { open, fields, layouts }: PageComparison,
  old: Leftover,
  record: ExtractedRecord,
): Leftover | undefined {
  const [layout, now] = [old.layout ?? layouts[0], layouts[1]]
  const field = fields.find(({ type }) => !fieldTypes[type].isLenient)
  const [value, oldValue] = [record, old].map(({ values }) => field && getValue(values, field.name))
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

export function comparePage(comparison: PageComparison): Leftover[] {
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
  const whole =
    open.isMarkup && !group.readsSource ? visibleTextNodes(open.document).join('\n') : open.page.text
  const text = withoutTexts(whole, listTexts(fields, record?.values ?? {}))
  const shown = lost
    .filter(({ name }) => comparison.unreadable.has(name) || showsValue(text, getValue(old.values, name)))
    .map(({ name }) => name)
  const isSoldOut = SOLD_OUT.test(text)
  // A record that is rejected has lost only its required values. Its others are bound to be on the page still.
  const required = fields.filter((field) => field.required).map(({ name }) => name)
  const isShown = required.length > 0 ? required.every((name) => shown.includes(name)) : shown.length > 0
  if (!record) return isShown && !isSoldOut ? [{ ...old, fields: undefined }] : []
  if (shown.length > 0) return [{ ...old, id: record.id, fields: shown }]
  if (isSoldOut) markAnswered(record, listMissingNumbers(fields, record))
  return []
}
