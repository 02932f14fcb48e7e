// Completes a list's records from the pages that they link to.

import { isEqual, mapValues, omit, uniq, upperFirst } from 'es-toolkit'
import type { Page, Values } from '../../extract/types.ts'
import { describeField, describeFields, isRepeated, listRules } from '../../template/fields.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { fieldTypes } from '../../types/index.ts'
import { fractionWhere } from '../arrays.ts'
import { ACTION_URL } from '../discovery/words.ts'
import { createUniqueNamer } from '../labels/names.ts'
import { assumeAnswers, type Proposal, variesByPage } from '../schema/complete.ts'
import { writeField } from '../schema/field.ts'
import { inferChildKey } from '../schema/key.ts'
import { type ReadingContext, settleReadings } from '../schema/readings.ts'
import { extractAll, listValues, openPage } from '../schema/template.ts'
import type { Candidate } from '../suggest/shapes.ts'
import { suggest } from '../suggest/suggest.ts'
import { MOST } from '../weights.ts'

const MIN_CHILD_SCORE = 0.3
const FILE = /\.(?:jpe?g|png|gif|webp|avif|svg|pdf|zip|docx?|xlsx?|mp[34])$/i

export interface DetailLinks {
  field: string
  /** The records that have a page of their own. */
  records: Values[]
}

/** The field that links each record to a page of the same site, if there is one. */
export function findDetailLinks({
  template,
  pages,
}: {
  template: Template
  pages: Page[]
}): DetailLinks | undefined {
  const records = extractAll(template, pages.map(openPage)).flatMap(listValues)
  const listUrls = pages.map(({ url }) => new URL(url))
  const isDetail = (value: unknown): boolean => {
    const url = typeof value === 'string' ? URL.parse(value) : null
    if (
      !url ||
      url.host !== listUrls[0]?.host ||
      FILE.test(url.pathname) ||
      ACTION_URL.test(url.pathname + url.search)
    )
      return false
    return !listUrls.some(({ pathname, search }) => url.pathname === pathname && url.search === search)
  }
  const field = describeFields(template.extract[0] as Group)
    .filter(({ type }) => fieldTypes[type].isUrl)
    .map(({ name }) => name)
    .sort((a, b) => Number(b === 'url') - Number(a === 'url'))
    .find(
      (name) =>
        fractionWhere(records, (record) => isDetail(record[name])) >= MOST &&
        uniq(records.map((record) => record[name])).length >= records.length * MOST,
    )
  const linked = field ? records.filter((record) => isDetail(record[field])) : []
  return field ? { field, records: linked } : undefined
}

/** Fields that were typed under another locale than the list's keep theirs. */
export function keepLocale(fields: Fields, locale: string | undefined, outer: string | undefined): Fields {
  if (!locale || locale === outer) return fields
  return mapValues(fields, (field, name) =>
    fieldTypes[describeField(name, field).type].needsLocale
      ? writeField(listRules(field).map((rule) => ({ locale, ...rule })))
      : field,
  )
}

/** The detail page's fields that the list lacks, under names that the list does not use. */
function listNewFields(
  list: Group,
  records: Values[],
  fields: Fields,
  details: (Values | undefined)[],
): Fields {
  const taken = describeFields(list).map(({ name }) => name)
  const giveName = createUniqueNamer()
  for (const name of taken) giveName(name)
  const findTwin = (name: string): string | undefined =>
    taken.find((other) => records.every((record, at) => isEqual(record[other], details[at]?.[name] ?? null)))
  const names = mapValues(
    fields,
    (_, name) => findTwin(name) ?? giveName(taken.includes(name) ? `detail${upperFirst(name)}` : name),
  )
  const entries = Object.entries(fields).flatMap(([name, field]) => {
    const rules = listRules(field).map((rule) =>
      rule.currency ? { ...rule, currency: names[rule.currency] ?? rule.currency } : rule,
    )
    return taken.includes(names[name] as string) ? [] : [[names[name], writeField(rules)]]
  })
  return Object.fromEntries(entries)
}

/** The lists on a detail page that are its own: the child groups of its record, or else a table that differs from page to page. */
function listChildren(own: Template | undefined, candidates: Candidate[], details: Page[]): Template[] {
  if (own && own.extract.length > 1)
    return own.extract.slice(1).map((group) => ({ ...own, extract: [group] }))
  const table = candidates.find(({ score, template }) => {
    const { headers = [], sideways } = template.extract[0]?.table ?? {}
    return (
      score >= MIN_CHILD_SCORE &&
      headers.length > 0 &&
      !sideways &&
      variesByPage(extractAll(template, details.map(openPage)))
    )
  })
  return table ? [assumeAnswers(table)] : []
}

export function attachDetail(
  { template, questions }: Proposal,
  detail: NonNullable<Group['detail']>,
  context: ReadingContext,
): Proposal {
  const [list, ...others] = template.extract as [Group, ...Group[]]
  const settled = settleReadings({ ...template, extract: [{ ...list, detail }, ...others] }, context)
  return { template: settled.template, questions: [...questions, ...settled.questions] }
}

export interface DetailInput extends DetailLinks {
  proposal: Proposal
  pages: Page[]
  /** The pages of `records`, in their order. */
  details: Page[]
}

/** Gives the proposal as it is if the detail pages add nothing. */
export function addDetail({ proposal, pages, field, records, details }: DetailInput): Proposal {
  const { template } = proposal
  const list = template.extract[0] as Group
  const { candidates } = suggest(details)
  const best = candidates.find(
    ({ kind, template: { extract } }) =>
      kind !== 'content' && extract[0]?.fields && !isRepeated(extract[0]) && !('auto' in extract[0]),
  )
  const own = best && assumeAnswers(best)
  const values = own ? extractAll(own, details.map(openPage)).map((each) => each.records[0]?.values) : []
  const fields = listNewFields(
    list,
    records,
    keepLocale(own?.extract[0]?.fields ?? {}, own?.locale, template.locale),
    values,
  )
  const children = listChildren(own, candidates, details).map(({ extract, locale }, index) => {
    const child = omit(extract[0] as Group, ['parent', 'key'])
    const key = inferChildKey(extractAll({ ...template, locale, extract: [child] }, details.map(openPage)))
    const collection = `${list.collection}_${child.table ? 'rows' : child.collection.split('_').at(-1)}${index || ''}`
    return {
      ...child,
      collection,
      ...(key && { key }),
      fields: keepLocale(child.fields ?? {}, locale, template.locale),
    }
  })
  if (Object.keys(fields).length + children.length === 0) return proposal
  const detail = {
    link: `{${field}}`,
    ...(Object.keys(fields).length > 0 && { fields }),
    ...(children.length > 0 && { extract: children }),
  }
  return attachDetail(proposal, detail, { pages: pages.map(openPage), details: details.map(openPage) })
}
