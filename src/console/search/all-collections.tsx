import type { VNode } from 'preact'
import type { SearchAllAnswer } from '../../service/queries/shapes.ts'
import type { CountedCollection } from '../../service/shapes.ts'
import { api } from '../lib/api.ts'
import { formatCount, formatLabel, valueAt } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { SearchBox, TYPING_DELAY_MS } from './search-box.tsx'

const HITS = 20

function Matches({ collections, q }: { collections: CountedCollection[]; q: string }): VNode {
  const loaded = useLoad(
    (signal) => api<SearchAllAnswer>('v1/search', { query: { q, highlight: true, limit: HITS }, signal }),
    [q],
    { delayMs: TYPING_DELAY_MS },
  )
  return (
    <Await loaded={loaded}>
      {(answer) => {
        if (answer.total === 0) return <Empty title="No records match">Try fewer or other words.</Empty>
        return collections.map(({ name, fields }) => {
          const total = valueAt(answer.collections, name)
          const records = answer.records.filter((record) => record._collection === name)
          const all = <a href={linkTo(['search', name], { q })}>See {formatCount(total ?? 0, 'record')}</a>
          return total ? (
            <Card key={name} title={name} actions={all}>
              {records.length > 0 && (
                <RecordTable label={name} fields={fields} records={records} collection={name} />
              )}
            </Card>
          ) : null
        })
      }}
    </Await>
  )
}

export function AllCollections(props: { collections: CountedCollection[]; query: URLSearchParams }): VNode {
  const { collections, query } = props
  const q = query.get('q') ?? ''
  const total = collections.reduce((sum, { count }) => sum + count, 0)
  return (
    <>
      <PageHeader
        title="Search"
        about={`${formatCount(total, 'record')} in ${formatCount(collections.length, 'collection')}`}
      />
      <SearchBox collections={collections} collection="" words={q} />
      {q.trim() ? (
        <Matches collections={collections} q={q} />
      ) : (
        <div class="tiles">
          {collections.map(({ name, count, fields }) => (
            <a key={name} class="card tile" href={linkTo(['search', name])}>
              <h2>{name}</h2>
              <p>{formatCount(count, 'record')}</p>
              <p class="muted clamp">{fields.map(formatLabel).join(' · ')}</p>
            </a>
          ))}
        </div>
      )}
    </>
  )
}
