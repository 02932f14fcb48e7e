import type { GeoPoint, SingleValue, Value } from '../extract/types.ts'
import type { PublicRecord } from '../store/shapes.ts'
import type { FieldTypeDescriptor } from '../types/descriptor.ts'
import { findCurrency } from '../types/record-currency.ts'
import { fieldTypes } from '../types/registry.ts'
import type { ExportField } from './types.ts'

export type ExportCell = string | number | boolean | null

export interface ExportColumn {
  /** Unique whatever the letter case, as SQLite needs. */
  name: string
  label: string
  type: FieldTypeDescriptor
  read(record: PublicRecord): ExportCell
}

type ListWriter = (items: (SingleValue | null)[]) => string

const joinItems: ListWriter = (items) =>
  items.map((item) => (item && typeof item === 'object' ? `${item.lat}, ${item.lng}` : item)).join('; ')

function readValue(record: PublicRecord, field: ExportField): Value {
  const { name, ofParent, ofChild, convertedFrom, currencySources } = field
  if (ofChild) return record._child ? readValue(record._child as PublicRecord, ofChild) : null
  if (convertedFrom) return record._converted?.[convertedFrom] ?? null
  if (ofParent) return record.parent ? readValue(record.parent as PublicRecord, ofParent) : null
  if (currencySources) return findCurrency(record, currencySources) ?? null
  return (Object.hasOwn(record, name) ? (record[name] as Value) : null) ?? null
}

function toColumns(field: ExportField, writeList: ListWriter): ExportColumn[] {
  const { name, type, list, label = name } = field
  const valueIn = (record: PublicRecord): Value => readValue(record, field)
  const descriptor = fieldTypes[type]
  if (descriptor.isGeo && !list)
    return (['lat', 'lng'] as const).map((part) => ({
      name: `${name}_${part}`,
      label: `${label} (${part})`,
      type: fieldTypes.number,
      read: (record) => (valueIn(record) as GeoPoint | null)?.[part] ?? null,
    }))
  const read = (record: PublicRecord): ExportCell => {
    const value = valueIn(record)
    return typeof value === 'object' && value !== null ? writeList([value].flat()) : value
  }
  return [{ name, label, type: list ? fieldTypes.string : descriptor, read }]
}

const source: ExportColumn = {
  name: '_url',
  label: 'Source',
  type: fieldTypes.url,
  read: ({ _meta }) => _meta.url,
}
const lastSeen: ExportColumn = {
  name: '_lastSeen',
  label: 'Last seen',
  type: fieldTypes.datetime,
  read: ({ _meta }) => _meta.lastSeen,
}
const provenance: ExportColumn[] = [
  { name: '_id', label: 'Id', type: fieldTypes.string, read: ({ _id }) => _id },
  { name: '_parent', label: 'Parent', type: fieldTypes.string, read: ({ _parent }) => _parent ?? null },
  source,
  { name: '_template', label: 'Template', type: fieldTypes.string, read: ({ _meta }) => _meta.template },
  {
    name: '_firstSeen',
    label: 'First seen',
    type: fieldTypes.datetime,
    read: ({ _meta }) => _meta.firstSeen,
  },
  lastSeen,
]

/** For programs: every field, then all that is known of the record. */
export function dataColumns(fields: ExportField[], writeList = joinItems): ExportColumn[] {
  const taken = new Set<string>()
  return [...fields.flatMap((field) => toColumns(field, writeList)), ...provenance].map((column) => {
    let { name } = column
    while (taken.has(name.toLowerCase())) name += '_'
    taken.add(name.toLowerCase())
    return { ...column, name }
  })
}

function withReadableTimes(column: ExportColumn): ExportColumn {
  if (!column.type.isInstant) return column
  const read = (record: PublicRecord): ExportCell =>
    column
      .read(record)
      ?.toString()
      .replace(/T(.{8}).*Z$/, ' $1 UTC') ?? null
  return { ...column, read }
}

/** For readers: every field, then where and when it was seen. */
export function reportColumns(fields: ExportField[]): ExportColumn[] {
  return [...fields.flatMap((field) => toColumns(field, joinItems)), source, lastSeen].map(withReadableTimes)
}
