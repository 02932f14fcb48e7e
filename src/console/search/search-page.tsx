import type { VNode } from 'preact'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { CountedCollection } from '../../service/shapes.ts'
import { ChartCard, listChartableFields } from '../chart/chart-card.tsx'
import { formatCount, formatLabel, isSortable } from '../lib/format.ts'
import { linkTo, setQuery } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { type Choice, Segments, Select } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { Filters } from './filters.tsx'
import { SearchBox, TYPING_DELAY_MS } from './search-box.tsx'
import { PAGE_SIZE, readSearchState, runSearch, type SearchState } from './search-state.ts'
import { Share } from './share.tsx'

const VIEWS: Choice[] = [
  ['', 'Records'],
  ['chart', 'Chart'],
]

const sortBy = (sort: string): void => setQuery({ sort, page: '' })

function Pager({ state, answer }: { state: SearchState; answer: SearchAnswer }): VNode | null {
  const { page, skip } = state
  const { total, nextOffset } = answer
  const last = Math.ceil(total / PAGE_SIZE)
  if (last <= 1 && page === 1 && !skip && !nextOffset) return null
  const turnTo = (number: number, skipped = 0): void => {
    setQuery({ page: skipped > 0 ? `${number}-${skipped}` : number > 1 ? String(number) : '' })
    scrollTo(0, 0)
  }
  return (
    <nav class="row spread" aria-label="Pages">
      <button
        type="button"
        disabled={page === 1 && !skip}
        onClick={() => turnTo(Math.min(skip ? page : page - 1, last))}
      >
        Previous
      </button>
      <span class="muted">
        Page {page.toLocaleString()} of {last.toLocaleString()}
        {skip > 0 && ', continued'}
      </span>
      <button
        type="button"
        disabled={page >= last && !nextOffset}
        onClick={() => (nextOffset ? turnTo(page, nextOffset % PAGE_SIZE) : turnTo(page + 1))}
      >
        Next
      </button>
    </nav>
  )
}

function Results(props: { collection: CountedCollection; state: SearchState; answer: SearchAnswer }): VNode {
  const { collection, state, answer } = props
  if (answer.total === 0 && collection.count === 0) {
    return (
      <Empty title="No records yet">
        They appear as a crawl of {collection.templates.join(' or ')} finds them.
      </Empty>
    )
  }
  if (answer.total === 0) return <Empty title="No records match">Try fewer words, or clear a filter.</Empty>
  return (
    <>
      <RecordTable
        label={collection.name}
        fields={collection.fields}
        records={answer.records}
        collection={collection.name}
        sorting={{ sort: state.sort, onSort: sortBy }}
      />
      <Pager state={state} answer={answer} />
    </>
  )
}

interface Props {
  collections: CountedCollection[]
  collection: CountedCollection
  query: URLSearchParams
}

export function SearchPage({ collections, collection, query }: Props): VNode {
  const state = readSearchState(query)
  const loaded = useLoad((signal) => runSearch(collection, state, signal), [state], {
    delayMs: TYPING_DELAY_MS,
  })
  const canChart = listChartableFields(collection).length > 0
  const view = canChart && query.get('view') === 'chart' ? 'chart' : ''
  const orders = collection.fields.filter(isSortable).flatMap((field): Choice[] => [
    [field.name, `${formatLabel(field)} ↑`],
    [`-${field.name}`, `${formatLabel(field)} ↓`],
  ])

  return (
    <>
      <PageHeader title={collection.name} back={{ link: linkTo(['search']), label: 'Collections' }}>
        <Share collection={collection} state={state} />
      </PageHeader>
      <SearchBox collections={collections} collection={collection.name} words={state.q} />
      <div class="with-filters">
        <Filters collection={collection} where={state.where} answer={loaded.value} />
        <div class="stack results" aria-busy={loaded.isLoading}>
          <div class="row spread">
            <div class="row">
              <strong role="status">
                {loaded.value && !loaded.error && formatCount(loaded.value.total, 'record')}
              </strong>
              {Object.keys(state.where).length > 0 && (
                <a href={linkTo(['search', collection.name], state.q ? { q: state.q } : {})}>Clear filters</a>
              )}
            </div>
            <div class="row">
              {!view && (
                <Select
                  label="Order"
                  hideLabel
                  value={state.sort}
                  choices={[['', 'Best match'], ...orders]}
                  onChange={sortBy}
                />
              )}
              {canChart && (
                <Segments
                  label="View"
                  value={view}
                  choices={VIEWS}
                  onChange={(next) => setQuery({ view: next })}
                />
              )}
            </div>
          </div>
          {view ? (
            <>
              {state.q && <p class="notice">The filters narrow the chart. The search words do not.</p>}
              <ChartCard collection={collection} where={state.where} />
            </>
          ) : (
            <Await loaded={loaded}>
              {(answer) => <Results collection={collection} state={state} answer={answer} />}
            </Await>
          )}
          {loaded.value?.engine === 'store' && state.q && (
            <small>This search did without Meilisearch, so words must be spelled exactly.</small>
          )}
        </div>
      </div>
    </>
  )
}
