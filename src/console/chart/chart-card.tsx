import type { VNode } from 'preact'
import type { SeriesAnswer } from '../../store/query/shapes.ts'
import type { Collection, CollectionField } from '../../store/shapes.ts'
import { fieldTypes } from '../../types/registry.ts'
import { api, path } from '../lib/api.ts'
import { formatLabel, isNumeric, isSortable } from '../lib/format.ts'
import { setQuery, useRoute } from '../lib/router.ts'
import { useLoad } from '../lib/use-load.ts'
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
const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()

const readChoice = (field: CollectionField): Choice => [field.name, formatLabel(field)]

/** Fractions come first: a whole number is often just an id. */
export function listChartableFields({ fields }: Collection): CollectionField[] {
  const numbers = fields.filter((field) => isNumeric(field) && !field.list)
  return numbers.toSorted((a, b) => Number(fieldTypes[b.type].isFloat) - Number(fieldTypes[a.type].isFloat))
}

interface Props {
  collection: Collection
  where?: object
  /** An `_id`, to chart that record's history. */
  record?: string
}

export function ChartCard({ collection, where, record }: Props): VNode {
  const { query } = useRoute()
  const singles = record ? [] : collection.fields.filter(isSortable)
  const dates = singles.filter(({ type }) => fieldTypes[type].hasDate)
  const facets = singles.filter((field) => field.facet && !isNumeric(field))
  const texts = singles.filter(
    ({ facet, type }) => !facet && fieldTypes[type].isText && !fieldTypes[type].isUrl,
  )
  // By parameter of the URL, its label and its choices, of which the first is the default.
  const settings = {
    number: ['Number', listChartableFields(collection).map(readChoice)],
    over: ['Over', [...dates.map(readChoice), [NONE, 'History of crawls']]],
    by: ['By', INTERVALS],
    show: ['Show', MEASURES],
    lines: ['A line for each', [...facets.map(readChoice), [NONE, 'All together'], ...texts.map(readChoice)]],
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
    timezone: timeZone === 'Etc/Unknown' ? undefined : timeZone,
    where,
    record,
  }
  const loaded = useLoad(
    (signal) => api<SeriesAnswer>(path`v1/collections/${collection.name}/series`, { query: asked, signal }),
    [asked],
  )

  return (
    <Card title="Over time">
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
