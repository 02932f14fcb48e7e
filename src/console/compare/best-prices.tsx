import type { VNode } from 'preact'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { findTitleField, formatTitle, valueAt } from '../lib/format.ts'
import { formatConverted } from '../lib/money.ts'
import { linkToRecord } from '../lib/router.ts'
import { FieldValue } from '../ui/field-value.tsx'
import { Table } from '../ui/page.tsx'
import { isComparable, listUnpriced, type Price } from './price.ts'

interface Props {
  collection: Collection
  price: Price | undefined
  currency: string
  /** The answer to `buildComparison`. */
  records: PublicRecord[]
  /** How to get the prices in one currency. */
  advice: string
}

function BestOffer({
  record,
  price,
  currency,
}: {
  record: PublicRecord
  price: Price
  currency: string
}): VNode {
  const { field, owner, isOfChildren } = price
  const offer = isOfChildren ? (record[owner.name] as PublicRecord[])[0] : record
  if (!offer || valueAt(offer, field.name) === null)
    return (
      <td colSpan={2} class="muted">
        No price
      </td>
    )
  // Amounts with no rate are in no order, so the first of them need not be the best.
  if (currency && field.currencies && !formatConverted(offer, field, currency))
    return (
      <td colSpan={2} class="muted">
        No exchange rate
      </td>
    )
  return (
    <>
      <td>
        <FieldValue record={offer} field={field} currency={currency} />{' '}
        {isOfChildren && findTitleField(owner.fields) && <small>{formatTitle(owner, offer)}</small>}
      </td>
      <td>{record._meta.template}</td>
    </>
  )
}

/** One row for each real thing. */
export function BestPrices({ collection, price, currency, records, advice }: Props): VNode {
  const ranking = price && isComparable(price, currency) ? price : undefined
  const unpriced = ranking ? listUnpriced(ranking) : []
  return (
    <>
      {unpriced.length > 0 && (
        <p class="notice warn">
          The offers of {unpriced.join(' and ')} are not compared, as they have no {ranking?.field.name} with
          a currency. Give their price that name and a currency in the template.
        </p>
      )}
      {price && !ranking && (
        <p class="notice">The prices are in several currencies, so none is shown as the best. {advice}</p>
      )}
      <Table label="Best prices" headings={['Name', ...(ranking ? ['Best price', 'From'] : []), 'Sites']}>
        {records.map((record) => (
          <tr key={record._id}>
            <td>
              <a class="title" href={linkToRecord(collection.name, record._id, currency)}>
                {formatTitle(collection, record)}
              </a>
            </td>
            {ranking && <BestOffer record={record} price={ranking} currency={currency} />}
            <td>{1 + (record._matches as PublicRecord[]).length}</td>
          </tr>
        ))}
      </Table>
    </>
  )
}
