import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { MatchDecision, RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { ChartCard } from '../chart/chart-card.tsx'
import { api, path } from '../lib/api.ts'
import { formatTitle } from '../lib/format.ts'
import { linkToRecord } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { SITE } from '../search/filter-fields.ts'
import { ConfirmButton } from '../ui/dialog.tsx'
import { FieldValue } from '../ui/field-value.tsx'
import { Card } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await } from '../ui/states.tsx'
import { UrlLink } from '../ui/value.tsx'
import { Decided, decideMatches } from './decide.tsx'
import type { Price } from './price.ts'

interface Props {
  collection: Collection
  entity: string
  price: Price | undefined
  currency: string
  /** Given if the viewer may part records that were linked wrongly. */
  onParted?(): void
}

/** What each site offers for one real thing, and how its prices have moved. */
export function Offers({ collection, entity, price, currency, onParted }: Props): VNode {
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
  const [parted, setParted] = useState<MatchDecision[]>()
  function show(decisions?: MatchDecision[]): void {
    setParted(decisions)
    loaded.reload()
    onParted?.()
  }
  async function part({ _id: a }: PublicRecord, records: PublicRecord[]): Promise<void> {
    const decisions = records.flatMap(({ _id: b }) => (a === b ? [] : { a, b, same: false }))
    await decideMatches(collection.name, decisions)
    show(decisions)
  }
  return (
    <>
      {parted && (
        <Decided collection={collection.name} decisions={parted} onUndone={() => show()}>
          The records were parted.
        </Decided>
      )}
      <Await loaded={loaded}>
        {({ records }) => (
          <div class="columns">
            {records.map((record) => (
              <Card
                key={record._id}
                title={`On ${record._meta.template}`}
                actions={<UrlLink url={record._meta.url} />}
              >
                <div class="row spread">
                  <a href={linkToRecord(collection.name, record._id, currency)}>
                    {formatTitle(collection, record)}
                  </a>
                  {onParted && records.length > 1 && (
                    <ConfirmButton
                      label="Not the same…"
                      title={`Part the record of ${record._meta.template} from the others?`}
                      confirm="Part them"
                      onConfirm={() => part(record, records)}
                    >
                      <p>It gets a row of its own, and later crawls do not link it to these again.</p>
                    </ConfirmButton>
                  )}
                </div>
                {child ? (
                  <RecordTable
                    label={`${child.name} on ${record._meta.template}`}
                    fields={child.fields}
                    records={record[child.name] as PublicRecord[]}
                    collection={child.name}
                    currency={currency}
                  />
                ) : (
                  price && (
                    <strong>
                      <FieldValue record={record} field={price.field} currency={currency} />
                    </strong>
                  )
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
