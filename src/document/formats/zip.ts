import { escapeText } from 'entities'
import { groupBy, maxBy, sumBy } from 'es-toolkit'
import { errorMessage } from '../../errors.ts'
import { parseJsonResponse } from '../json/response.ts'
import { pageError } from '../limits.ts'
import { FILE } from '../sheet/markup.ts'
import { toHtmlPage, unwrapHtmlPage, writeAttribute, writeErrorSection } from '../sheet/to-html.ts'
import { unpackZip, ZIP_SIGNATURE } from '../unpack.ts'
import type { FileFormat, PageContent, PageKind } from './format.ts'

interface Member {
  name: string
  page: PageContent
}

/** What archivers add by themselves. */
const CLUTTER = /(?:^|\/)(?:__MACOSX\/|\.[^./]|Thumbs\.db$|desktop\.ini$)/i
const OFFICE_DOCUMENT = /^(?:word|ppt|xl)\/|^content\.xml$/

const writeName = (name: string): string => writeAttribute(FILE, name)

function joinJson(members: Member[]): string {
  return JSON.stringify(members.flatMap(({ page }) => parseJsonResponse(page.text)))
}

function joinHtml(members: Member[], errors: string[]): PageContent {
  const sections = members.map(
    ({ name, page }) =>
      `<section${writeName(name)}><h1>${escapeText(name)}</h1>\n${unwrapHtmlPage(page.text)}</section>\n`,
  )
  const sources = members.flatMap(({ page }) => page.source ?? [])
  return {
    ...toHtmlPage([...sections, ...errors].join('')),
    source: sources.length === members.length ? sources.join('\n') : undefined,
  }
}

/** The files of an archive as one page. Where they are of several kinds, tables count, or else the largest kind. */
export const zip: FileFormat = {
  name: 'ZIP',
  mediaTypes: /[/+-]zip(?:-compressed)?$/,
  signature: ZIP_SIGNATURE,
  async convert(body, { open, budget, tables }) {
    const files = await unpackZip(body, budget)
    const names = [...files.keys()]
    if (
      names.some((name) => OFFICE_DOCUMENT.test(name)) &&
      (files.has('[Content_Types].xml') || files.has('mimetype'))
    )
      throw pageError(
        'The file is an office document in a format that cannot be read. Save it as .xlsx, CSV or PDF',
      )
    const members: Member[] = []
    const failures: { name: string; error: string }[] = []
    for (const [name, file] of files) {
      if (file.length === 0 || CLUTTER.test(name)) continue
      try {
        const page = await open(file, name)
        if (page) members.push({ name, page })
      } catch (error) {
        if (budget.bytes < 0) throw error
        failures.push({ name, error: `${name}: ${errorMessage(error)}` })
      }
    }
    const byKind = groupBy(members, ({ page }): PageKind => page.kind)
    const largest = maxBy(Object.values(byKind), (group) => sumBy(group, ({ page }) => page.text.length))
    const chosen = (tables && byKind.html) || largest
    const first = chosen?.[0]?.page
    if (!chosen || !first || (tables && first.kind !== 'html' && failures.length > 0))
      throw pageError(
        failures[0]?.error ??
          `The ZIP holds no file that can be read: ${names.slice(0, 5).join(', ') || 'it is empty'}`,
      )
    const errors = failures.map(({ name, error }) => writeErrorSection(error, writeName(name)))
    if (first.kind === 'html') return joinHtml(chosen, errors)
    if (chosen.length === 1) return first
    const text = first.kind === 'json' ? joinJson(chosen) : chosen.map(({ page }) => page.text).join('\n')
    return { kind: first.kind, text }
  },
}
