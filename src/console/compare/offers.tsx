import type { VNode } from 'preact'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { ChartCard } from '../chart/chart-card.tsx'
import { api, path } from '../lib/api.ts'
import { formatTitle } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { SITE } from '../search/filter-fields.ts'
import { Card } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await } from '../ui/states.tsx'
import { UrlLink } from '../ui/value.tsx'
import { formatPrice, type Price } from './price.ts'

interface Props {
  collection: Collection
  entity: string
  price: Price | undefined
  currency: string
}

/** What each site offers for one real thing, and how its prices have moved. */
export function Offers({ collection, entity, price, currency }: Props): VNode {
  const where = { _entity: { eq: entity } }
  const child = price?.isOfChildren ? price.owner : undefined
  const query = {
    where,
    currency,
    include: child?.name,
    sort: price && [child?.name, price.field.name].filter(Boolean).join('.'),
  }
  const loaded = useLoad(
    () => api<RecordsAnswer>(path`v1/collections/${collection.name}/records`, { query }),
    [query],
  )
  return (
    <>
      <Await loaded={loaded}>
        {({ records }) => (
          <div class="columns">
            {records.map((record) => (
              <Card
                key={record._id}
                title={`On ${record._meta.template}`}
                actions={<UrlLink url={record._meta.url} />}
              >
                <a href={linkTo(['search', collection.name, record._id], currency ? { currency } : {})}>
                  {formatTitle(collection, record)}
                </a>
                {child ? (
                  <RecordTable
                    label={`${child.name} on ${record._meta.template}`}
                    fields={child.fields}
                    records={record[child.name] as PublicRecord[]}
                    collection={child.name}
                    currency={currency}
                  />
                ) : (
                  price && <strong>{formatPrice(record, price, currency)}</strong>
                )}
              </Card>
            ))}
          </div>
        )}
      </Await>
      {price && (
        <ChartCard
          collection={price.owner}
          selection={{ where: child ? { parent: where } : where, currency }}
          groupBy={SITE.name}
        />
      )}
    </>
  )
}
