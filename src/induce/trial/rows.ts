import { omit } from 'es-toolkit'
import { compileTemplate } from '../../extract/compile.ts'
import type { Extraction, Page } from '../../extract/types.ts'
import { describeFields, listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { NO_RESULTS } from '../discovery/words.ts'

export interface PageRows extends Pick<Extraction, 'next' | 'cursor' | 'submitsTo' | 'links'> {
  /** The first group's records, each as a text that is the same on whatever page it stands. */
  rows: string[]
  /** How many values the first record has. */
  filled: number
  problems: number
}

/** What a template reads from a page, whatever its key. */
export function readRows({
  template,
  page,
  links,
}: {
  template: Template
  page: Page
  links?: boolean
}): PageRows {
  const group = omit(template.extract[0] as Group, ['key', 'detail'])
  const extraction = compileTemplate({ ...template, extract: [group] }).read(page, { links })
  const ignored = describeFields(group).flatMap(({ name, track }) =>
    track && !listRules(group.fields?.[name] ?? []).some(({ param }) => param) ? [] : name,
  )
  const records = extraction.records.map(({ values }) => omit(values, ignored))
  const values = Object.values(records[0] ?? {}).filter((value) => value !== null)
  const isNotice = records.length === 1 && values.length === 1 && NO_RESULTS.test(String(values[0]))
  const { next, cursor, submitsTo, problems } = extraction
  return {
    rows: isNotice ? [] : records.map((record) => JSON.stringify(record)),
    filled: values.length,
    problems: problems.length,
    ...{ next, cursor, submitsTo, links: extraction.links },
  }
}
