import { Fragment, type VNode } from 'preact'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { ChartCard, listChartableFields } from '../chart/chart-card.tsx'
import { Offers } from '../compare/offers.tsx'
import { findPrice } from '../compare/price.ts'
import { api, hasCode, path } from '../lib/api.ts'
import { findParent, listChildren } from '../lib/collections.ts'
import { formatCount, formatInstant, formatLabel, formatTitle } from '../lib/format.ts'
import { linkTo, linkToRecord, setQuery } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { CurrencySelect } from '../search/currency-select.tsx'
import { linkToLastSearch } from '../search/last-search.ts'
import { FieldValue } from '../ui/field-value.tsx'
import { Card, PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await } from '../ui/states.tsx'
import { UrlLink } from '../ui/value.tsx'
import { fetchHistory, History } from './history.tsx'

function Children({
  collection: { name, fields },
  parentId,
  currency,
}: {
  collection: Collection
  parentId: string
  currency: string
}): VNode {
  const query = { where: { _parent: { eq: parentId } }, currency }
  const loaded = useLoad(() => api<RecordsAnswer>(path`v1/collections/${name}/records`, { query }), [query])
  const total = loaded.value?.total
  const all = total ? (
    <a href={linkTo(['search', name], { 'is._parent': parentId })}>Search {formatCount(total, 'record')}</a>
  ) : null
  return (
    <Card title={name} actions={all}>
      <Await loaded={loaded}>
        {({ records }) =>
          total ? (
            <RecordTable
              label={name}
              fields={fields}
              records={records}
              collection={name}
              currency={currency}
            />
          ) : (
            <p class="muted">None.</p>
          )
        }
      </Await>
    </Card>
  )
}

interface FieldsProps {
  collection: Collection
  record: Partial<PublicRecord>
  currency?: string
}

function Fields({ collection, record, currency }: FieldsProps): VNode {
  return (
    <Card title="Fields">
      <dl>
        {collection.fields.map((field) => (
          <Fragment key={field.name}>
            <dt>{formatLabel(field)}</dt>
            <dd>
              <FieldValue record={record} field={field} currency={currency} />
            </dd>
          </Fragment>
        ))}
      </dl>
    </Card>
  )
}

function Details({
  collection,
  record,
  parent,
  currency,
}: FieldsProps & { record: PublicRecord; parent?: Collection }): VNode {
  const { url, template, firstSeen, lastSeen } = record._meta
  return (
    <div class="columns">
      <Fields collection={collection} record={record} currency={currency} />
      <Card title="Source">
        <dl>
          <dt>Page</dt>
          <dd>
            <UrlLink url={url} />
          </dd>
          <dt>Template</dt>
          <dd>{template}</dd>
          <dt>First seen</dt>
          <dd>{formatInstant(firstSeen)}</dd>
          <dt>Last seen</dt>
          <dd>{formatInstant(lastSeen)}</dd>
          {parent && record._parent && (
            <>
              <dt>Belongs to</dt>
              <dd>
                <a href={linkToRecord(parent.name, record._parent, currency)}>
                  {formatTitle(parent, record.parent as PublicRecord | null)}
                </a>
              </dd>
            </>
          )}
        </dl>
      </Card>
    </div>
  )
}

interface Props {
  collections: Collection[]
  collection: Collection
  id: string
  currency: string
  isAdmin: boolean
}

export function RecordPage({ collections, collection, id, currency, isAdmin }: Props): VNode {
  const { name } = collection
  const parent = findParent(collection, collections)
  const query = { currency, include: parent && 'parent' }
  const loaded = useLoad(
    () => api<PublicRecord>(path`v1/collections/${name}/records/${id}`, { query }),
    [name, id, query],
  )
  const history = useLoad(() => fetchHistory(name, id), [name, id])
  const isGone = hasCode(loaded.error, 'not_found') && !history.error
  const last = isGone ? history.value?.[0] : undefined
  const price = collection.match ? findPrice(collection, collections) : undefined
  // The offers show these children and their chart already.
  const children = listChildren(collection, collections).filter((child) => child !== price?.owner)
  return (
    <>
      <PageHeader
        title={formatTitle(collection, loaded.value ?? last?.fields)}
        back={{ link: linkToLastSearch(name), label: name }}
      >
        <CurrencySelect
          collection={collection}
          collections={collections}
          currency={currency}
          onChange={(code) => setQuery({ currency: code })}
        />
      </PageHeader>
      {last && (
        <>
          <p class="notice warn">
            This record was removed on {formatInstant(last.at)}. These were its last values.
          </p>
          <Fields collection={collection} record={last.fields as Partial<PublicRecord>} />
        </>
      )}
      {!isGone && (
        <Await loaded={loaded}>
          {(record) => (
            <>
              {record._entity && (
                <Offers
                  collection={collection}
                  entity={record._entity}
                  price={price}
                  currency={currency}
                  onParted={isAdmin ? loaded.reload : undefined}
                />
              )}
              <Details collection={collection} record={record} parent={parent} currency={currency} />
              {children.map((child) => (
                <Children key={child.name} collection={child} parentId={id} currency={currency} />
              ))}
              {!price && listChartableFields(collection).length > 0 && (
                <ChartCard collection={collection} selection={{ currency }} record={id} />
              )}
            </>
          )}
        </Await>
      )}
      <History loaded={history} />
    </>
  )
}
