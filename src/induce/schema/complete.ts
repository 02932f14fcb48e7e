// Turns a drafted template into one that can be registered: with its route, its key, and only the types that are sure.
import { isEqual, mapValues, omit, upperFirst } from 'es-toolkit'

import type { OpenPage } from '../../extract/open-page.ts'
import type { Extraction } from '../../extract/types.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Rule } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'

import { guessRoute } from '../discovery/route.ts'
import type { Evidence, Route } from '../discovery/types.ts'

import { applyPatch } from '../trial/answer.ts'
import type { Question, Trial } from '../trial/shapes.ts'
import { excludeBlankPages } from './blank-pages.ts'
import { skipFormerPrices } from './former-prices.ts'
import { type Coverage, chooseKey } from './key.ts'

import { settleReadings } from './readings.ts'
import { extractAll, listValues, openPage, readsList } from './template.ts'

export interface Proposal {
  template: Template
  questions: Question[]
}

export interface CompletionOptions {
  evidence?: Evidence | undefined
  /** The values that a user gave, by field. */
  examples?: Record<string, Scalar[]>
  /** The user has said how the site writes. */
  isLocaleGiven?: boolean
}

function updateGroup(template: Template, change: Partial<Group>): Template {
  const [{ fields, ...group }, ...others] = template.extract as [Group, ...Group[]]
  return {
    ...template,
    extract: [
      {
        ...group,
        ...omit(change, ['fields']),
        ...((change.fields ?? fields) && { fields: change.fields ?? fields }),
      },
      ...others,
    ],
  }
}

/** A menu or a box of offers is the same on every page, so the trial's route is not the way to more of it. */
export function variesByPage(extractions: Extraction[]): boolean {
  return (
    new Set(extractions.map((each) => JSON.stringify(listValues(each))).filter((rows) => rows !== '[]'))
      .size > 1
  )
}

/** Adds the fields of a search's parameters. One that the pages show under the same name takes that field's place. */
function addRoute(
  draft: Template,
  route: Route,
  pages: OpenPage[],
  extractions: Extraction[],
): { template: Template; names: Record<string, string> } {
  const group = draft.extract[0] as Group
  const own = group.fields ?? {}
  const needsParams = isRepeated(group) || route.discover.type === 'form'
  const paramFields = (needsParams && route.paramFields) || {}
  const isShown = (name: string, { param = '' }: Rule): boolean =>
    extractions.every((each, at) =>
      listValues(each).every((values) => String(values[name]) === String(pages[at]?.page.params?.[param])),
    )
  const names = mapValues(paramFields, (field, name) =>
    Object.hasOwn(own, name) && !isShown(name, field as Rule) ? `search${upperFirst(name)}` : name,
  )
  const fields = {
    ...own,
    ...Object.fromEntries(Object.entries(paramFields).map(([name, field]) => [names[name], field])),
  }
  const { extract, discover: _, ...settings } = draft
  const template = {
    ...settings,
    ...(route.fetch && { fetch: route.fetch }),
    discover: route.discover,
    extract,
  }
  return { template: needsParams && route.paramFields ? updateGroup(template, { fields }) : template, names }
}

/** The template with the first option of each question, for seeing what its fields would hold. */
export function assumeAnswers({
  template,
  questions = [],
}: {
  template: Template
  questions?: Question[]
}): Template {
  const patch = questions
    .flatMap(({ options }) => options[0]?.patch ?? [])
    .filter(({ path }) => path.includes('/fields/'))
  return patch.length > 0 ? applyPatch(template, patch) : template
}

/** What was fetched and corrected is for the caller to fill in. */
function describeTrial({ pages, isComplete }: Evidence, extractions: Extraction[]): Trial {
  const rows = extractions.map(listValues)
  return {
    pages: pages.map(({ url }, at) => ({ url, rows: rows[at]?.length ?? 0 })),
    requests: 0,
    rows: new Set(rows.flat().map((row) => JSON.stringify(row))).size,
    complete: isComplete,
    corrections: [],
  }
}

/** The draft must have no key. It is completed on the pages of the `evidence`, if it reads them, or else on the `given` ones. */
export function completeTemplate(
  draft: Template,
  given: OpenPage[],
  { evidence: found, examples, isLocaleGiven }: CompletionOptions = {},
): Proposal & { trial?: Trial } {
  const tried = found?.pages.map(openPage) ?? []
  const onTried = extractAll(draft, tried)
  const evidence = tried.length === 1 || variesByPage(onTried) ? found : undefined
  const pages = evidence ? tried : given
  const drafted = evidence ? onTried : extractAll(draft, pages)
  const route: Route =
    evidence?.route ??
    (readsList(draft)
      ? guessRoute(
          pages,
          drafted.map((each) => listValues(each).length),
        )
      : draft)
  const routed = addRoute(draft, route, pages, drafted)
  const priced = skipFormerPrices(routed.template, pages, examples)
  const readings = isLocaleGiven
    ? { template: priced, questions: [] }
    : settleReadings(priced, { pages, examples })

  const assumed = assumeAnswers(readings)
  const isSame = isEqual(assumed.extract, draft.extract)
  const extractions = isSame ? drafted : extractAll(assumed, pages)
  const isOpenEnded =
    route.discover.type !== 'links' ||
    route.discover.next !== undefined ||
    route.discover.follow !== undefined
  const coverage: Coverage = evidence
    ? evidence.isComplete
      ? 'all'
      : 'sample'
    : isOpenEnded
      ? 'start'
      : 'pages'
  const params = {
    key: (route.paramKey ?? []).flatMap((name) => routed.names[name] ?? []),
    all: Object.values(routed.names),
  }
  // No user has said that a page's id is that of its subject, rather than of the site or the author.
  const { key, question } =
    isRepeated(draft.extract[0] as Group) || examples ? chooseKey(assumed, extractions, coverage, params) : {}

  const keyed = key ? updateGroup(readings.template, { key }) : readings.template
  const blankPages = evidence?.blankPages.map(openPage) ?? []
  return {
    template: blankPages.length > 0 ? updateGroup(keyed, excludeBlankPages(keyed, blankPages, pages)) : keyed,
    questions: [...readings.questions, ...(route.questions ?? []), ...(question ? [question] : [])],
    ...(evidence && { trial: describeTrial(evidence, extractions) }),
  }
}
