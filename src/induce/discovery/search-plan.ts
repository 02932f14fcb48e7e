// The `form` discovery that asks a search form for everything that it has.
import { isEqual, range, uniqBy } from 'es-toolkit'
import type { BrowserAction } from '../../template/format/browser-action.ts'
import type { Params } from '../../template/format/common.ts'
import type { DomainOptions } from '../../template/format/discover.ts'
import type { Fields } from '../../template/format/field.ts'
import { inferType } from '../../types/infer.ts'
import { createUniqueNamer, toFieldName } from '../labels/names.ts'
import { quoteCssString } from '../selectors/escape.ts'
import { writePointer } from '../trial/answer.ts'
import type { Question } from '../trial/shapes.ts'
import type { ChoiceControl, SearchControl, TextControl } from './search-controls.ts'
import { isPeriod, planDates, planLaterDate, planPeriod } from './search-dates.ts'
import type { SearchForm } from './search-form.ts'
import type { Route } from './types.ts'
import { escapeBraces } from './url-numbers.ts'

const MAX_SEARCHES = 20_000
const MAX_SAMPLED_SEARCHES = 16
const MAX_BROWSER_SEARCHES = 4
const MAX_NAMED_OPTIONS = 100
/** Finds something on most sites, where a form needs a word and the page proposes none. */
const COMMON_TERM = 'a'
/** Coprime to most counts, so that stepping by it mixes the values of all parameters. */
const STRIDE = 7919

export interface SearchPlan {
  route: Route
  /** Some of its searches, to try it with. */
  searches: Params[]
  /** `searches` are all of them. */
  isWhole: boolean
  /** It leaves open some choice that another plan goes through. */
  isBroad: boolean
  /** The choices that it goes through. */
  choices: ChoiceControl[]
  form: SearchForm
  /** The controls that it leaves blank, or on their option for "any". */
  open: SearchControl[]
}

/** A parameter whose values are gone through. */
interface Dimension {
  name: string
  domain: DomainOptions
  values: string[]
  labels?: string[]
  question?: Question
}

function planChoice({ name, domain, options }: ChoiceControl): Dimension {
  return { name, domain, values: options.map(([value]) => value), labels: options.map(([, label]) => label) }
}

function planText({ name, label }: TextControl, term: string): Dimension {
  const valuesAt = writePointer('discover', 'params', name)
  const question = {
    field: name,
    text: `What should be typed into "${label}"? Until you say, only "${term}" is searched for.`,
    options: [
      { id: term, label: `Only "${term}"`, patch: [{ op: 'add' as const, path: valuesAt, value: [term] }] },
    ],
    valuesAt,
  }
  return { name, domain: [term], values: [term], question }
}

/** Holds the last choices at one value each, until the combinations are few enough to crawl. */
function limitSearches(dimensions: Dimension[]): Dimension[] {
  let size = 1
  return dimensions.map((dimension) => {
    const { name, domain, values } = dimension
    if (size * values.length <= MAX_SEARCHES) {
      size *= values.length
      return dimension
    }
    const path = writePointer('discover', 'params', name)
    const question = {
      field: name,
      text: `Which values of ${name} should be searched? All ${values.length} would make over ${MAX_SEARCHES} searches, so until you say, only "${values[0]}" is.`,
      options: [{ id: 'all', label: 'All of them', patch: [{ op: 'add' as const, path, value: domain }] }],
      valuesAt: path,
    }
    return { name, domain: values.slice(0, 1), values: values.slice(0, 1), question }
  })
}

function writeParamFields(dimensions: Dimension[]): Pick<Route, 'paramFields' | 'paramKey' | 'questions'> {
  const giveName = createUniqueNamer()
  const paramFields: Fields = {}
  const named = dimensions.map((dimension) => ({
    ...dimension,
    // Frameworks put a control's place before its name, as in `ctl00$main$origin` or `search[origin]`.
    field: giveName(toFieldName(dimension.name.replace(/^.*[$:[](?=\w)/, '')) ?? 'search'),
  }))
  for (const { name: param, field, values, labels = values, question } of named) {
    const { type } = inferType(values, { name: field })
    const isDay = values.every((value) => /^\d{4}-\d\d-\d\d$/.test(value))
    const isTyped = isDay || (type === 'integer' && !question && isEqual(values, labels))
    paramFields[field] = { param, ...(isTyped ? { type } : { facet: true }) }
    if (!isDay && !isEqual(values, labels) && values.length <= MAX_NAMED_OPTIONS)
      paramFields[giveName(`${field}Name`)] = {
        param,
        map: Object.fromEntries(values.map((value, at) => [value, labels[at] as string])),
      }
  }
  return {
    paramFields,
    paramKey: named.map(({ field }) => field),
    questions: named.flatMap(({ field, question }) => (question ? { ...question, field } : [])),
  }
}

function sampleSearches(
  dimensions: Dimension[],
  distinct: string[],
  own: Params,
): Pick<SearchPlan, 'searches' | 'isWhole'> {
  const size = dimensions.reduce((product, { values }) => product * values.length, 1)
  const getSearch = (index: number): Params => {
    let rest = (index * STRIDE) % size
    return Object.fromEntries(
      dimensions.map(({ name, values }) => {
        const value = values[rest % values.length] as string
        rest = Math.floor(rest / values.length)
        return [name, value]
      }),
    )
  }
  const first = Object.fromEntries(
    dimensions.map(({ name, values }) => [
      name,
      values.find((value) => value === own[name]) ?? (values[0] as string),
    ]),
  )
  const all = [first, ...range(Math.min(size, MAX_SAMPLED_SEARCHES * 2)).map(getSearch)]
  const searches = uniqBy(all, (search) => JSON.stringify(search)).filter(
    (search) => new Set(distinct.map((name) => search[name])).size === distinct.length,
  )
  return { searches: searches.slice(0, MAX_SAMPLED_SEARCHES), isWhole: size <= MAX_SAMPLED_SEARCHES }
}

function writePlan(form: SearchForm, open: SearchControl[]): SearchPlan {
  const used = form.controls.filter((control) => !open.includes(control))
  const choices = used.filter((control) => control.kind === 'choice')
  const days = used.filter((control) => control.kind === 'date')
  const period = days[0] && days[1] && isPeriod(days[0], days[1]) ? planPeriod(days[0], days[1]) : undefined
  const [date, ...laterDates] = period ? [] : days
  const dates = date && planDates(date)
  const dimensions = limitSearches([
    ...choices.map(planChoice),
    ...(date && dates
      ? [{ name: date.name, domain: dates.domain, values: dates.days, question: dates.question }]
      : []),
    ...used.flatMap((control) =>
      control.kind === 'text' ? planText(control, control.hints[0] ?? COMMON_TERM) : [],
    ),
  ])
  const params = {
    ...form.shown,
    ...Object.fromEntries(
      open.flatMap((control) =>
        control.kind === 'choice' && control.value !== control.any ? [[control.name, control.any]] : [],
      ),
    ),
    ...Object.fromEntries(dimensions.map(({ name, domain }) => [name, domain])),
    ...Object.fromEntries(date ? laterDates.map((later) => [later.name, planLaterDate(later, date)]) : []),
    ...period?.params,
  }
  // Two lists of the same places are the ends of a journey. Two of the same numbers may well be equal.
  const getValues = ({ options }: ChoiceControl): string[] => options.map(([value]) => value).sort()
  const ends = choices.filter(
    (choice) =>
      choice.options.length > 2 &&
      choice.options.every(([, label]) => !/^\W*\d/.test(label)) &&
      choices.some((other) => other !== choice && isEqual(getValues(other), getValues(choice))),
  )
  const distinct = ends.length === 2 ? ends.map(({ name }) => name) : []
  const discover = {
    type: 'form',
    url: escapeBraces(form.url),
    form: form.selector,
    ...(Object.keys(params).length > 0 && { params }),
    ...(distinct.length > 0 && { distinct }),
  }
  const own = Object.fromEntries(used.map(({ name, value }) => [name, value]))
  const { questions = [], ...fields } = writeParamFields(dimensions)
  return {
    route: { discover, ...fields, questions: [...questions, ...(period?.questions ?? [])] },
    form,
    open,
    ...sampleSearches(dimensions, distinct, own),
    choices,
    isBroad: open.some(({ kind }) => kind === 'choice'),
  }
}

/** The plans that may give everything, from the one that fills in the least. Each fills in one more kind of control. */
export function listSearchPlans(form: SearchForm): SearchPlan[] {
  const ofKind = (kind: SearchControl['kind']): SearchControl[] =>
    form.controls.filter((control) => control.kind === kind)
  const choices = form.controls.filter((control) => control.kind === 'choice' && control.any !== undefined)
  const [dates, texts] = [ofKind('date'), ofKind('text')].map((controls) =>
    controls.filter(({ value }) => !value),
  ) as [SearchControl[], SearchControl[]]
  const [first, later] = form.controls.filter((control) => control.kind === 'date')
  const openSets = [
    [...choices, ...dates, ...texts],
    [...choices.slice(1), ...dates, ...texts],
    [...dates, ...texts],
    // A return may be left out, but a period needs both its ends.
    [...(first && later && isPeriod(first, later) ? [] : dates.slice(1)), ...texts],
    texts,
    texts.slice(1),
  ]
  return uniqBy(openSets, (open) => open.length).map((open) => writePlan(form, open))
}

/** The same plan, but these choices keep the values that they have. */
export function holdChoices({ form, open }: SearchPlan, held: ChoiceControl[]): SearchPlan {
  const controls = form.controls.filter((control) => !held.some(({ name }) => name === control.name))
  const values = held.map(({ name, value, any, options }) => [name, value === any ? options[0]?.[0] : value])
  return writePlan({ ...form, controls, shown: { ...form.shown, ...Object.fromEntries(values) } }, open)
}

/** The same searches, typed into the form in a browser, for a form that a script handles. */
export function typeInBrowser(plan: SearchPlan): SearchPlan {
  const { form, route, searches } = plan
  const { form: _, ...discover } = route.discover
  const actions = form.controls.flatMap((control): BrowserAction[] => {
    const { name, kind } = control
    if (!Object.hasOwn((discover.params ?? {}) as object, name)) return []
    const [css, value] = [`[name=${quoteCssString(name)}]`, `{${name}}`]
    return [kind === 'choice' ? { select: css, value } : { fill: css, value }]
  })
  const fetch = { render: { actions: [...actions, ...(form.button ? [{ click: form.button }] : [])] } }
  const isWhole = plan.isWhole && searches.length <= MAX_BROWSER_SEARCHES
  return {
    ...plan,
    route: { ...route, discover, fetch },
    searches: searches.slice(0, MAX_BROWSER_SEARCHES),
    isWhole,
  }
}
