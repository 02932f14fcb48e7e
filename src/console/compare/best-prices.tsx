import type { VNode } from 'preact'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { formatTitle } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { Table } from '../ui/page.tsx'
import { formatPrice, isComparable, type Price } from './price.ts'

interface Props {
  collection: Collection
  price: Price | undefined
  currency: string
  /** The answer to `buildComparison`. */
  records: PublicRecord[]
}

/** One row for each real thing. */
export function BestPrices({ collection, price, currency, records }: Props): VNode {
  const ranking = price && isComparable(price, currency) ? price : undefined
  return (
    <>
      {price && !ranking && (
        <p class="notice">
          The prices are in several currencies. To see the best ones, choose a currency, which needs exchange
          rates.
        </p>
      )}
      <Table label="Best prices" headings={['Name', ...(ranking ? ['Best price', 'From'] : []), 'Sites']}>
        {records.map((record) => (
          <tr key={record._id}>
            <td>
              <a
                class="title"
                href={linkTo(['search', collection.name, record._id], currency ? { currency } : {})}
              >
                {formatTitle(collection, record)}
              </a>
            </td>
            {ranking && (
              <>
                <td class="date">
                  {formatPrice(
                    ranking.isOfChildren ? (record[ranking.owner.name] as PublicRecord[])[0] : record,
                    ranking,
                    currency,
                  )}
                </td>
                <td>{record._meta.template}</td>
              </>
            )}
            <td>{1 + (record._matches as PublicRecord[]).length}</td>
          </tr>
        ))}
      </Table>
    </>
  )
}
