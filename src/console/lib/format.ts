import type { Collection, CollectionField } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'

const MAX_TITLE_LENGTH = 90

const instants = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' })

const { timeZone } = instants.resolvedOptions()
export const browserTimeZone = timeZone === 'Etc/Unknown' ? undefined : timeZone

export function formatInstant(instant: string): string {
  return instants.format(new Date(instant))
}

export function formatCount(count: number, noun: string): string {
  return `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`
}

export function formatBoolean(value: boolean): string {
  return value ? 'yes' : 'no'
}

export function formatLabel({ name, label }: { name: string; label?: string }): string {
  return label ?? name
}

/** The field that names a record, where one may. */
export function findTitleField(fields: CollectionField[]): CollectionField | undefined {
  const texts = fields.filter(({ type, list }) => fieldTypes[type].isFreeText && !list)
  return texts.find(({ name }) => /^(name|title)$/i.test(name)) ?? texts[0]
}

export function formatTitle(
  { fields }: Pick<Collection, 'fields'>,
  record: Record<string, unknown> | null | undefined,
): string {
  // Each site of a collection may have its own field for the name.
  const filled = fields.filter(
    ({ name, list, type }) => !list && !fieldTypes[type].isGeo && valueAt(record, name) != null,
  )
  const field = findTitleField(filled) ?? filled.find((each) => !isNumeric(each))
  const title = String((field && valueAt(record, field.name)) ?? 'Record')
  return title.length > MAX_TITLE_LENGTH ? `${title.slice(0, MAX_TITLE_LENGTH).toWellFormed()}…` : title
}

export function isNumeric({ type }: Pick<CollectionField, 'type'>): boolean {
  return fieldTypes[type].isNumeric
}

export function isSortable({ type, list }: CollectionField): boolean {
  return !list && fieldTypes[type].compare !== undefined
}

/** A field's value, where a name such as `constructor` must not find what every object inherits. */
export function valueAt<Value>(
  values: Record<string, Value> | null | undefined,
  name: string,
): Value | undefined {
  return values && Object.hasOwn(values, name) ? values[name] : undefined
}

/** The items of a text that has commas between them. */
export function splitList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || [])
}
