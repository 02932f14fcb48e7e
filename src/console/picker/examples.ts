import type { ExampleRecord } from '../../induce/examples/shapes.ts'
import { toFieldName } from '../../induce/labels/names.ts'
import { normalizeName, uniqueName } from '../lib/names.ts'
import type { Pick } from './messages.ts'

/** A field, with its value in the first record and, for a list, in a second. */
export interface PickedField {
  name: string
  values: (Partial<Pick> | undefined)[]
}

export function suggestFieldName(hint: string, fields: { name: string }[]): string {
  return uniqueName(toFieldName(hint) ?? 'value', fields)
}

/** Renames the fields that still have their suggested names, for when other names are taken. */
export function withNamesBeside(
  fields: PickedField[],
  before: { name: string }[],
  after: { name: string }[],
): PickedField[] {
  const renamed = [...fields]
  for (const [row, { name, values }] of fields.entries()) {
    const hint = values[0]?.hint
    if (hint !== undefined && name === suggestFieldName(hint, [...before, ...fields.slice(0, row)]))
      renamed[row] = { name: suggestFieldName(hint, [...after, ...renamed.toSpliced(row, 1)]), values }
  }
  return renamed
}

/** Whether the first values all lie in one record of a list. One value may be that of any repeated label. */
export function areInOneRecord(fields: PickedField[]): boolean {
  const [first = [], ...others] = fields.flatMap(({ values }) =>
    values[0]?.records ? [values[0].records] : [],
  )
  return others.length > 0 && first.some((record) => others.every((records) => records.includes(record)))
}

/** An id names an element of one showing of the page, so it is of no use in the next. */
export function withoutIds(fields: PickedField[]): PickedField[] {
  return fields.map(({ name, values }) => ({
    name,
    values: values.map((value) => value && { ...value, id: undefined }),
  }))
}

export function withValue(
  fields: PickedField[],
  row: number,
  record: number,
  value: Partial<Pick>,
): PickedField[] {
  const { name, values } = fields[row] as PickedField
  return fields.with(row, { name, values: Object.assign([...values], { [record]: value }) })
}

/** Fills in a field's value for the second record, and those of the fields that take its link. */
export function withSecondPick(fields: PickedField[], row: number, pick: Pick): PickedField[] {
  const link = fields[row]?.values[0]?.link
  return withValue(fields, row, 1, pick).map(({ name, values }) => ({
    name,
    values: link && values[0]?.text === link && !values[1]?.text ? [values[0], { text: pick.link }] : values,
  }))
}

/** Throws where the names would lose a field. */
export function toExampleRecords(fields: PickedField[], count: number): ExampleRecord[] {
  const names = fields.map(({ name }) => normalizeName(name))
  if (names.includes('') || new Set(names).size < names.length)
    throw new Error('Give each field a name of its own.')
  const records = Array.from({ length: count }, (_, record) =>
    Object.fromEntries(
      fields.flatMap(({ values }, row) => {
        const { text: value, css } = values[record] ?? {}
        return value ? [[names[row], css ? { value, css } : value]] : []
      }),
    ),
  )
  return records.filter((record) => Object.keys(record).length > 0)
}
