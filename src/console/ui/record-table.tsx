import type { VNode } from 'preact'
import type { Hit } from '../../search/shapes.ts'
import type { CollectionField } from '../../store/shapes.ts'
import { isNumeric, isSortable, labelOf, valueAt } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { Table, UnseenHeading } from './page.tsx'
import { Value } from './value.tsx'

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
  sorting?: Sorting
}

function Heading({ field, sorting }: { field: CollectionField; sorting?: Sorting }): VNode {
  const alignment = isNumeric(field) ? 'number' : undefined
  if (!sorting || !isSortable(field)) return <th class={alignment}>{labelOf(field)}</th>
  const orders = [field.name, `-${field.name}`, '']
  const index = orders.indexOf(sorting.sort)
  return (
    <th class={alignment} aria-sort={(['ascending', 'descending'] as const)[index]}>
      <button type="button" class="sort" onClick={() => sorting.onSort(orders[(index + 1) % 3] as string)}>
        {labelOf(field)}
      </button>
    </th>
  )
}

export function RecordTable({ label, fields, records, collection, sorting }: Props): VNode {
  const headings = fields.map((field) => <Heading key={field.name} field={field} sorting={sorting} />)
  return (
    <Table
      label={label}
      headings={collection ? [...headings, <UnseenHeading key="" label="Record" />] : headings}
    >
      {records.map((record, row) => (
        <tr key={row}>
          {fields.map((field) => (
            <td key={field.name} class={isNumeric(field) ? 'number' : field.type} data-label={labelOf(field)}>
              <div class="clamp">
                <Value
                  value={valueAt(record, field.name)}
                  type={field.type}
                  highlight={valueAt((record as Hit)._highlights, field.name)}
                />
              </div>
            </td>
          ))}
          {collection && (
            <td class="open">
              <a href={linkTo(['search', collection, String(record._id)])}>Open</a>
            </td>
          )}
        </tr>
      ))}
    </Table>
  )
}
