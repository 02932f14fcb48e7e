// Example values that a list does not show may be on the pages that its records link to.
import { maxBy, pick, pickBy, uniq } from 'es-toolkit'
import type { Page, Values } from '../../extract/types.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import { sampleEvenly } from '../arrays.ts'
import { learn } from '../examples/learn.ts'
import type { LearnAnswer } from '../examples/shapes.ts'
import type { Example } from '../examples/types.ts'
import { toFieldName } from '../labels/names.ts'
import { assumeAnswers } from '../schema/complete.ts'
import { openPage } from '../schema/template.ts'
import { attachDetail, findDetailLinks, keepLocale } from './detail.ts'

const LINK = 'a[href]'
const MAX_EXAMPLES = 4
const UNLABELLED_PAGES = 3

type GivenRecord = NonNullable<Example['records']>[number]

export interface MissingValues {
  /** Each example record's own page, with those of its values that the list lacks. */
  examples: { url: string; record: GivenRecord }[]
  /** The pages of some other records. */
  others: string[]
}

export function findMissingValues({
  answer,
  examples,
}: {
  answer: LearnAnswer
  examples: Example[]
}): MissingValues | undefined {
  const { template, report } = answer
  const missing = uniq(
    report.notFound.flatMap(({ example, record, field }) => {
      const given = Object.keys(examples[example]?.records?.[record] ?? {})
      return report.fields.some((each) => each.field === field && each.status === 'missing')
        ? given.filter((name) => name === field || toFieldName(name) === field)
        : []
    }),
  )
  const { key: _, ...group } = template.extract[0] as Group
  const linked = {
    ...template,
    extract: [{ ...group, fields: { ...group.fields, url: { css: LINK, type: 'url' as const } } }],
  }
  const found = examples.map(({ page, records = [] }) => ({
    records,
    links: findDetailLinks({ template: linked, pages: [page] }),
  }))
  if (missing.length === 0 || found.some(({ links }) => links?.field !== 'url')) return undefined
  const own = found.flatMap(({ records, links }) =>
    records.map((record) => {
      const given = Object.values(record).map(String)
      const row = maxBy(
        links?.records ?? [],
        (values: Values) => Object.values(values).filter((value) => given.includes(String(value))).length,
      )
      return { url: String(row?.url), record: pick(record, missing) }
    }),
  )
  const others = (found[0]?.links?.records ?? [])
    .map(({ url }) => String(url))
    .filter((url) => !own.some((each) => each.url === url))
  return { examples: own.slice(0, MAX_EXAMPLES), others: sampleEvenly(others, UNLABELLED_PAGES) }
}

export interface DetailExamples {
  answer: LearnAnswer
  lists: Page[]
  examples: Example[]
  pages: Page[]
  locale: string | undefined
}

/** Throws `examples_invalid` if the detail pages lack the values too. */
export function learnDetail({ answer, lists, examples, pages, locale }: DetailExamples): LearnAnswer {
  const learned = learn({ examples, pages, locale })
  const own = assumeAnswers(learned)
  const list = answer.template.extract[0] as Group
  const isNew = (name: string): boolean => !Object.hasOwn(list.fields ?? {}, name)
  const fields = keepLocale(
    pickBy(own.extract[0]?.fields ?? {}, (_, name) => isNew(name)) as Fields,
    own.locale,
    answer.template.locale,
  )
  const reports = learned.report.fields.filter(({ field }) => Object.hasOwn(fields, field))
  // What the examples have decided there stays decided.
  const open = learned.questions?.map(({ field }) => field) ?? []
  const decided = Object.keys(fields).filter((name) => !open.includes(name))
  const { template, questions } = attachDetail(
    { template: answer.template, questions: answer.questions ?? [] },
    { link: LINK, fields },
    {
      pages: lists.map(openPage),
      details: [...examples.map(({ page }) => page), ...pages].map(openPage),
      decided,
    },
  )
  const report = {
    ...answer.report,
    fields: answer.report.fields.map((each) => reports.find(({ field }) => field === each.field) ?? each),
    notFound: answer.report.notFound.filter(({ field }) => !Object.hasOwn(fields, field)),
  }
  return { ...answer, template, report, ...(questions.length > 0 && { questions }) }
}
