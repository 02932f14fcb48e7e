import { Fragment, type VNode } from 'preact'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import type { Collection, PublicRecord } from '../../store/shapes.ts'
import { ChartCard, listChartableFields } from '../chart/chart-card.tsx'
import { api, path } from '../lib/api.ts'
import { findTitleField, formatCount, formatInstant, formatLabel, valueAt } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await } from '../ui/states.tsx'
import { UrlLink, Value } from '../ui/value.tsx'
import { History } from './history.tsx'

const TITLE_LENGTH = 90

function formatTitle({ fields }: Collection, record?: PublicRecord): string {
  const field = findTitleField(fields)
  return String((field && valueAt(record, field.name)) ?? 'Record').slice(0, TITLE_LENGTH)
}

function Children({
  collection: { name, fields },
  parentId,
}: {
  collection: Collection
  parentId: string
}): VNode {
  const query = { where: { _parent: { eq: parentId } } }
  const loaded = useLoad(
    () => api<RecordsAnswer>(path`v1/collections/${name}/records`, { query }),
    [parentId],
  )
  const total = loaded.value?.total
  const all = total ? (
    <a href={linkTo(['search', name], { 'is._parent': parentId })}>Search {formatCount(total, 'record')}</a>
  ) : null
  return (
    <Card title={name} actions={all}>
      <Await loaded={loaded}>
        {({ records }) =>
          total ? (
            <RecordTable label={name} fields={fields} records={records} collection={name} />
          ) : (
            <p class="muted">None.</p>
          )
        }
      </Await>
    </Card>
  )
}

function Details({ collection, record }: { collection: Collection; record: PublicRecord }): VNode {
  const { url, template, firstSeen, lastSeen } = record._meta
  return (
    <div class="columns">
      <Card title="Fields">
        <dl>
          {collection.fields.map((field) => (
            <Fragment key={field.name}>
              <dt>{formatLabel(field)}</dt>
              <dd>
                <Value value={valueAt(record, field.name)} type={field.type} />
              </dd>
            </Fragment>
          ))}
        </dl>
      </Card>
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
          {collection.parent && record._parent && (
            <>
              <dt>Belongs to</dt>
              <dd>
                <a href={linkTo(['search', collection.parent, record._parent])}>
                  Its record in {collection.parent}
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
}

export function RecordPage({ collections, collection, id }: Props): VNode {
  const { name } = collection
  const loaded = useLoad(() => api<PublicRecord>(path`v1/collections/${name}/records/${id}`), [name, id])
  return (
    <>
      <PageHeader
        title={formatTitle(collection, loaded.value)}
        back={{ link: linkTo(['search', name]), label: name }}
      />
      <Await loaded={loaded}>
        {(record) => (
          <>
            <Details collection={collection} record={record} />
            {collections.map(
              (child) =>
                child.parent === name && <Children key={child.name} collection={child} parentId={id} />,
            )}
            {listChartableFields(collection).length > 0 && <ChartCard collection={collection} record={id} />}
          </>
        )}
      </Await>
      <History collection={name} id={id} />
    </>
  )
}
