import type { VNode } from 'preact'
import type { Hit } from '../../service/queries/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { findTitleField, formatLabel, formatTitle, isNumeric, isSortable, valueAt } from '../lib/format.ts'
import { linkToRecord } from '../lib/router.ts'
import { FieldValue } from './field-value.tsx'
import { Table, VisuallyHiddenHeading } from './page.tsx'
import { Value } from './value.tsx'

const COLUMNS_IN_VIEW = 4
const WORDS_BEFORE_MATCH = 3

interface Sorting {
  /** A field's name, after `-` when it descends. */
  sort: string
  onSort(sort: string): void
}

interface Props {
  label: string
  fields: CollectionField[]
  records: Record<string, unknown>[]
  /** The collection where the records are stored, if they are: each row then links to its page. */
  collection?: string
  /** The collection of the parents that the records include. */
  parent?: Collection
  /** That of the records' converted amounts. */
  currency?: string
  sorting?: Sorting
}

function Heading({ field, sorting }: { field: CollectionField; sorting?: Sorting }): VNode {
  const alignment = isNumeric(field) ? 'number' : undefined
  if (!sorting || !isSortable(field)) return <th class={alignment}>{formatLabel(field)}</th>
  const orders = [field.name, `-${field.name}`, '']
  const index = orders.indexOf(sorting.sort)
  return (
    <th class={alignment} aria-sort={(['ascending', 'descending'] as const)[index]}>
      <button type="button" class="sort" onClick={() => sorting.onSort(orders[(index + 1) % 3] as string)}>
        {formatLabel(field)}
      </button>
    </th>
  )
}

/** Why a record matched, where that lies in a column which is likely out of view. */
function Excerpt({ fields, hit }: { fields: CollectionField[]; hit: Hit }): VNode | null {
  const index = fields.findIndex(({ name }) => valueAt(hit._highlights, name))
  const field = fields[index]
  if (!field || index < COLUMNS_IN_VIEW) return null
  const html = [valueAt(hit._highlights, field.name)].flat().join(', ')
  const before = html.slice(0, html.indexOf('<mark>')).split(' ')
  const skipped = before.slice(0, -WORDS_BEFORE_MATCH).join(' ').length
  return (
    <small class="line">
      <Value value="" highlight={skipped ? `…${html.slice(skipped)}` : html} />
    </small>
  )
}

function Row({ fields, record, collection, parent, currency }: Props & { record: Hit }): VNode {
  const title = collection && findTitleField(fields)
  const link = linkToRecord(collection ?? '', record._id, currency)
  return (
    <tr>
      {fields.map((field) => {
        const { name, type } = field
        const value = <FieldValue record={record} field={field} currency={currency} />
        return (
          <td key={name} class={isNumeric(field) ? 'number' : type} data-label={formatLabel(field)}>
            <div>
              <div class="line">
                {field === title ? (
                  <a class="title" href={link}>
                    {valueAt(record, name) ? value : formatTitle({ fields }, record)}
                  </a>
                ) : (
                  value
                )}
              </div>
              {field === title && <Excerpt fields={fields} hit={record} />}
            </div>
          </td>
        )
      })}
      {parent && (
        <td data-label={parent.name}>
          {record._parent && (
            <a class="line" href={linkToRecord(parent.name, record._parent, currency)}>
              {formatTitle(parent, record.parent as Hit | null)}
            </a>
          )}
        </td>
      )}
      {collection && !title && (
        <td class="number">
          <a href={link}>Open</a>
        </td>
      )}
    </tr>
  )
}

export function RecordTable(props: Props): VNode {
  const { label, fields, records, collection, parent, sorting } = props
  const headings = fields.map((field) => <Heading key={field.name} field={field} sorting={sorting} />)
  if (parent) headings.push(<th>{parent.name}</th>)
  if (collection && !findTitleField(fields)) headings.push(<VisuallyHiddenHeading label="Record" />)
  return (
    <Table label={label} headings={headings}>
      {records.map((record, row) => (
        <Row key={row} {...props} record={record as Hit} />
      ))}
    </Table>
  )
}
