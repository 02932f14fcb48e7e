// Keeps the pages that have no data from giving records, and tells a crawl that they are no fault.
import { intersection } from 'es-toolkit'
import { visibleLines } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { BLOCKED, ERROR } from '../../extract/phrases.ts'
import { isRepeated, listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { NO_RESULTS } from '../discovery/words.ts'
import { writeField } from './field.ts'
import { pageText } from './locale.ts'
import { extractAll, listValues } from './template.ts'

const SENTENCE = /^\p{L}[^\d]{10,100}$/u

/** Words for "no results", or else a line that several such pages share. No page with data may have them. */
function findNotice(blankPages: OpenPage[], pages: OpenPage[]): string | undefined {
  const lines = blankPages.map((open) => (open.isMarkup ? visibleLines(open.document) : []))
  const shared = lines.length > 1 ? lines.reduce((all, own) => intersection(all, own)) : []
  return [
    ...lines.flat().flatMap((line) => NO_RESULTS.exec(line)?.[0] ?? []),
    ...(shared.some((line) => ERROR.test(line))
      ? []
      : shared.filter((line) => SENTENCE.test(line) && !BLOCKED.test(line))),
  ].find((notice) => !pages.some((open) => pageText(open).toLowerCase().includes(notice.toLowerCase())))
}

/** What the first group needs for that. A site's links lead to many kinds of page, which only lack a field. */
export function excludeBlankPages(
  template: Template,
  blankPages: OpenPage[],
  pages: OpenPage[],
): Partial<Group> {
  const group = template.extract[0] as Group
  const empty = template.discover.match === undefined && findNotice(blankPages, pages)
  if (empty) return { empty }
  const [strays, rows] = [blankPages, pages].map((some) => extractAll(template, some).flatMap(listValues))
  if (!strays?.length || isRepeated(group)) return {}
  const telling = Object.entries(group.fields ?? {}).find(
    ([name]) => rows?.every((row) => row[name] !== null) && strays.every((row) => row[name] === null),
  )
  return telling
    ? { fields: { ...group.fields, [telling[0]]: writeField(listRules(telling[1]), {}, { required: true }) } }
    : {}
}
