import type { VNode } from 'preact'
import type { SearchAllAnswer, SearchAnswer } from '../../service/queries/shapes.ts'
import type { CountedCollection } from '../../service/shapes.ts'
import { api, path } from '../lib/api.ts'
import { formatCount, formatLabel } from '../lib/format.ts'
import { linkTo } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card, PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { SearchBox, TYPING_DELAY_MS } from './search-box.tsx'

const HITS = 5

/** The best hits of all may come from one collection, so each that has any is then searched by itself. */
async function searchEach(q: string, signal: AbortSignal): Promise<[string, SearchAnswer][]> {
  const { collections } = await api<SearchAllAnswer>('v1/search', { query: { q, limit: 1 }, signal })
  const query = { q, highlight: true, limit: HITS }
  return Promise.all(
    Object.keys(collections).map(async (name) => [
      name,
      await api<SearchAnswer>(path`v1/collections/${name}/search`, { query, signal }),
    ]),
  )
}

function Matches({ collections, q }: { collections: CountedCollection[]; q: string }): VNode {
  const loaded = useLoad((signal) => searchEach(q, signal), [q], { delayMs: TYPING_DELAY_MS })
  return (
    <div class="stack" aria-busy={loaded.isLoading}>
      <Await loaded={loaded}>
        {(answers) => {
          if (answers.length === 0) return <Empty title="No records match">Try fewer or other words.</Empty>
          return answers.map(([name, { total, records }]) => (
            <Card
              key={name}
              title={name}
              actions={<a href={linkTo(['search', name], { q })}>See {formatCount(total, 'record')}</a>}
            >
              <RecordTable
                label={name}
                fields={collections.find((each) => each.name === name)?.fields ?? []}
                records={records}
                collection={name}
              />
            </Card>
          ))
        }}
      </Await>
    </div>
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
