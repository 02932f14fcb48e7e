import { difference, sortBy, union } from 'es-toolkit'
import type { VNode } from 'preact'
import type { SeriesAnswer } from '../../store/query/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { api, path } from '../lib/api.ts'
import { browserTimeZone, formatLabel, isNumeric, isSortable } from '../lib/format.ts'
import { setQuery, useRoute } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
import { findCurrencyField } from '../search/filter-fields.ts'
import { type Choice, Select } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { Chart, type Measure } from './chart.tsx'

const INTERVALS: Choice[] = [
  ['day', 'Day'],
  ['week', 'Week'],
  ['month', 'Month'],
]
const MEASURES: Choice[] = [
  ['mean', 'Mean'],
  ['last', 'Last'],
  ['min', 'Lowest'],
  ['max', 'Highest'],
]
const NONE = '-'

const readChoice = (field: CollectionField): Choice => [field.name, formatLabel(field)]

const ID_NAME = /^id$|[a-z]Id$|_id$/

/** Fractions come first: a whole number is often just an id, whatever its name. */
export function listChartableFields({ fields }: Collection): CollectionField[] {
  const numbers = fields.filter((field) => isNumeric(field) && !field.list && !ID_NAME.test(field.name))
  return numbers.toSorted((a, b) => Number(fieldTypes[b.type].isFloat) - Number(fieldTypes[a.type].isFloat))
}

interface Props {
  collection: Collection
  selection: { q?: string; where?: object; currency?: string }
  /** An `_id`, to chart that record's history. */
  record?: string
  /** The field that gives the lines, whatever the URL says. */
  groupBy?: string
}

export function ChartCard({ collection, selection, record, groupBy }: Props): VNode {
  const { query } = useRoute()
  const singles = record ? [] : collection.fields.filter(isSortable)
  const numbers = listChartableFields(collection)
  const number = numbers.find(({ name }) => name === query.get('number')) ?? numbers[0]
  const byCurrency =
    number && !selection.currency && !record ? findCurrencyField(number, collection) : undefined
  const dates = singles.filter(({ type }) => fieldTypes[type].hasDate)
  // The mean of several currencies' exchange rates means nothing.
  const currencies = singles.filter(
    ({ name }) =>
      collection.exchangeRates &&
      [collection.exchangeRates.base, collection.exchangeRates.quote].includes(name),
  )
  const facets = union(
    currencies,
    singles.filter((field) => field.facet && !isNumeric(field)),
  )
  const texts = difference(singles, facets).filter(
    ({ type }) => fieldTypes[type].isText && !fieldTypes[type].isUrl,
  )
  // The mean of one thing's prices is a price that it never had.
  const firstMeasure = record ? 'last' : groupBy ? 'min' : 'mean'
  const lines: Choice[] = byCurrency
    ? [readChoice(byCurrency)]
    : [...facets.map(readChoice), [NONE, 'All together'], ...texts.map(readChoice)]
  // By parameter of the URL, its label and its choices, of which the first is the default.
  const settings = {
    number: ['Number', numbers.map(readChoice)],
    over: ['Over', [...dates.map(readChoice), [NONE, 'History of crawls']]],
    by: ['By', INTERVALS],
    show: ['Show', sortBy(MEASURES, [([measure]) => Number(measure !== firstMeasure)])],
    lines: ['A line for each', groupBy && !byCurrency ? [[groupBy, groupBy]] : lines],
  } satisfies Record<string, [string, Choice[]]>
  const chosen = (name: keyof typeof settings): string | undefined => {
    const choices: Choice[] = settings[name][1]
    const [value] = choices.find(([choice]) => choice === query.get(name)) ?? choices[0] ?? []
    return value === NONE ? undefined : value
  }

  const asked = {
    field: chosen('number'),
    interval: chosen('by'),
    dateField: chosen('over'),
    groupBy: chosen('lines'),
    // The days of the chart are those of the times shown beside it.
    timezone: browserTimeZone,
    ...selection,
    record,
  }
  const loaded = useLoad(
    (signal) => api<SeriesAnswer>(path`v1/collections/${collection.name}/series`, { query: asked, signal }),
    [asked],
  )

  return (
    <Card
      title={number?.currencies && selection.currency ? `Over time, in ${selection.currency}` : 'Over time'}
    >
      <div class="row">
        {Object.entries(settings).map(
          ([name, [label, choices]]) =>
            choices.length > 1 && (
              <Select
                key={name}
                label={label}
                value={chosen(name as keyof typeof settings) ?? NONE}
                choices={choices}
                onChange={(value) => setQuery({ [name]: value }, { replace: true })}
              />
            ),
        )}
      </div>
      <Await loaded={loaded}>
        {(answer) => <Chart answer={answer} measure={chosen('show') as Measure} />}
      </Await>
    </Card>
  )
}
