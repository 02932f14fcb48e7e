import type { ExampleRecord } from '../../learn/shapes.ts'
import type { Pick } from './messages.ts'

/** A field, with its value in the first record and, for a list, in a second. */
export interface PickedField {
  name: string
  values: (Partial<Pick> | undefined)[]
}

export function nameFor(hint: string, fields: PickedField[]): string {
  const words = hint
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .match(/[a-z][a-z\d]*/gi) ?? ['value']
  const stem = words.join('_').toLowerCase()
  for (let count = 1; ; count++) {
    const name = count === 1 ? stem : `${stem}_${count}`
    if (!fields.some((field) => field.name === name)) return name
  }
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

/** Throws where the names would lose a field. */
export function recordsOf(fields: PickedField[], count: number): ExampleRecord[] {
  const names = fields.map(({ name }) => name.trim().replace(/\s+/g, '_'))
  if (names.includes('') || new Set(names).size < names.length)
    throw new Error('Give each field a name of its own.')
  const records = Array.from({ length: count }, (_, record) =>
    Object.fromEntries(
      fields.flatMap(({ values }, row) => (values[record]?.text ? [[names[row], values[record].text]] : [])),
    ),
  )
  return records.filter((record) => Object.keys(record).length > 0)
}
