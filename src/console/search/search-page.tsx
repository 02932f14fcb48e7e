import type { VNode } from 'preact'
import { useEffect, useState } from 'preact/hooks'
import type { CountedCollection } from '../../service/shapes.ts'
import { ChartCard, listChartableFields } from '../chart/chart-card.tsx'
import { BestPrices } from '../compare/best-prices.tsx'
import { buildComparison, findPrice } from '../compare/price.ts'
import { hasRates } from '../lib/collections.ts'
import { formatCount, formatLabel, isSortable } from '../lib/format.ts'
import { linkTo, setQuery } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { type Choice, Segments, Select } from '../ui/controls.tsx'
import { PageHeader } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await, Empty } from '../ui/states.tsx'
import { CurrencySelect } from './currency-select.tsx'
import { Filters } from './filters.tsx'
import { rememberSearch } from './last-search.ts'
import { Footnotes, MoneyWarnings } from './notes.tsx'
import { Pager } from './pager.tsx'
import { SearchBox, TYPING_DELAY_MS } from './search-box.tsx'
import { buildSelection, FILTER_PARAMETER, readSearchState, runSearch } from './search-state.ts'
import { Share } from './share.tsx'

const sortBy = (sort: string): void => setQuery({ sort, page: '' })

function NoRecords({ collection: { count, templates } }: { collection: CountedCollection }): VNode {
  if (count > 0) return <Empty title="No records match">Try fewer words, or clear a filter.</Empty>
  return <Empty title="No records yet">They appear as a crawl of {templates.join(' or ')} finds them.</Empty>
}

interface Props {
  collections: CountedCollection[]
  collection: CountedCollection
  query: URLSearchParams
  isAdmin: boolean
}

export function SearchPage({ collections, collection, query, isAdmin }: Props): VNode {
  const { name } = collection
  const state = readSearchState(query, collection, collections)
  useEffect(() => rememberSearch(name, query), [String(query)])
  const price = findPrice(collection, collections)
  const views: Choice[] = [['', 'Records']]
  if (collection.match) views.push(['compare', 'Compare'])
  if (listChartableFields(collection).length > 0) views.push(['chart', 'Chart'])
  const [view = ''] = views.find(([value]) => value === query.get('view')) ?? []
  const comparison = view === 'compare' ? buildComparison(price, state.currency) : undefined
  // An answer is shown in the view that asked for it, while the next one loads.
  const loaded = useLoad(
    async (signal) => ({ ...(await runSearch(state, signal, comparison)), state, comparison }),
    [state, comparison],
    { delayMs: TYPING_DELAY_MS },
  )
  const orders = collection.fields.filter(isSortable).flatMap((field): Choice[] => [
    [field.name, `${formatLabel(field)} ↑`],
    [`-${field.name}`, `${formatLabel(field)} ↓`],
  ])
  // A box with an impossible date has no value to clear, so the boxes are made anew.
  const [clearings, setClearings] = useState(0)
  const unfiltered = new URLSearchParams(
    [...query].filter(([key]) => key !== 'page' && !FILTER_PARAMETER.test(key)),
  )
  const answer = loaded.error ? undefined : loaded.value
  const advice = hasRates(collections)
    ? 'Choose a currency above.'
    : "To convert them, crawl a table of exchange rates, and mark it as such in its collection's settings."

  return (
    <>
      <PageHeader title={name} back={{ link: linkTo(['search']), label: 'Collections' }}>
        <Share state={state} collections={collections} comparison={comparison} />
        {isAdmin && (
          <a class="button" href={linkTo(['settings', name])}>
            Settings
          </a>
        )}
      </PageHeader>
      <SearchBox collections={collections} collection={name} words={state.q} />
      <div class="with-filters">
        <Filters key={clearings} state={state} answer={loaded.value} />
        <div class="stack results" aria-busy={loaded.isLoading}>
          <div class="row spread">
            <div class="row">
              <strong role="status">
                {answer && formatCount(answer.total, answer.comparison ? 'result' : 'record')}
              </strong>
              {Object.keys(state.conditions).length > 0 && (
                <a href={linkTo(['search', name], unfiltered)} onClick={() => setClearings(clearings + 1)}>
                  Clear filters
                </a>
              )}
            </div>
            <div class="row">
              <CurrencySelect
                collection={collection}
                collections={collections}
                currency={state.currency}
                onChange={(currency) => setQuery({ currency, page: '' })}
              />
              {!view && (
                <Select
                  label="Order"
                  hideLabel
                  value={state.sort}
                  choices={[['', 'Best match'], ...orders]}
                  onChange={sortBy}
                />
              )}
              {views.length > 1 && (
                <Segments
                  label="View"
                  value={view}
                  choices={views}
                  onChange={(next) => setQuery({ view: next, page: '' })}
                />
              )}
            </div>
          </div>
          {answer && <MoneyWarnings answer={answer} state={answer.state} advice={advice} />}
          {view === 'chart' ? (
            <ChartCard collection={collection} selection={buildSelection(state)} />
          ) : (
            <Await loaded={loaded}>
              {(shown) =>
                shown.total === 0 ? (
                  <NoRecords collection={collection} />
                ) : (
                  <>
                    {shown.comparison ? (
                      <BestPrices
                        collection={collection}
                        price={price}
                        currency={shown.state.currency}
                        records={shown.records}
                        advice={advice}
                      />
                    ) : (
                      <RecordTable
                        label={name}
                        fields={collection.fields}
                        records={shown.records}
                        collection={name}
                        parent={state.parent}
                        currency={shown.state.currency}
                        sorting={{ sort: state.sort, onSort: sortBy }}
                      />
                    )}
                    <Pager state={shown.state} answer={shown} />
                  </>
                )
              }
            </Await>
          )}
          {answer && <Footnotes answer={answer} state={answer.state} />}
          {isAdmin && !collection.match && !collection.parent && collection.templates.length > 1 && (
            <small>
              To compare these sites' offers, turn on matching in{' '}
              <a href={linkTo(['settings', name])}>the settings</a>.
            </small>
          )}
        </div>
      </div>
    </>
  )
}
