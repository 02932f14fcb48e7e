import { namesFormerPrice } from '../../../extract/former-price.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import { getValue } from '../../../extract/record-values.ts'
import type { ExtractedRecord, Value, Values } from '../../../extract/types.ts'
import { type FieldPlan, type GroupPlan, isNumeric, isText } from '../../group-plan.ts'
import { includesWords, showsNumber } from './rows.ts'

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

export interface PageComparison {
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

/** A record's texts, but for links that are kept as text, which no reader sees. */
export function listTexts(fields: FieldPlan[], values: Values): string[] {
  const texts = fields.filter(isText).flatMap(({ name }) => (getValue(values, name) as string | null) ?? [])
  return texts.filter((text) => !/^(?:https?:)?\/\S*$/.test(text))
}

/** A digit or a letter is on any page by chance. */
export function showsValue(text: string, value: Value): boolean {
  if (typeof value === 'number') return String(Math.abs(value)).length > 1 && showsNumber(text, value)
  return typeof value === 'string' && value.length > 2 && includesWords(text, value)
}

export function withoutTexts(text: string, texts: string[]): string {
  return texts.reduce((rest, part) => rest.replace(part, '\n'), text)
}

export function findLostFields(
  { fields }: PageComparison,
  old: Values,
  record: ExtractedRecord,
): FieldPlan[] {
  // A former price that is now the price has not been lost.
  const isReadElsewhere = (value: Value): boolean =>
    fields.some(({ name }) => getValue(record.values, name) === value && getValue(old, name) !== value)
  return fields.filter(
    ({ name }) =>
      getValue(old, name) !== null &&
      getValue(record.values, name) === null &&
      !record.answered?.includes(name) &&
      !(namesFormerPrice(name) && isReadElsewhere(getValue(old, name))),
  )
}

export function listMissingNumbers(fields: FieldPlan[], { values }: ExtractedRecord): string[] {
  return fields
    .filter((field) => isNumeric(field) && getValue(values, field.name) === null)
    .map(({ name }) => name)
}

export function markAnswered(record: ExtractedRecord, names: string[]): void {
  if (names.length > 0) record.answered = [...new Set([...(record.answered ?? []), ...names])]
}
