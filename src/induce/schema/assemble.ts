import { compileTemplate } from '../../extract/compile.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Extraction } from '../../extract/types.ts'
import { checkName, checkTemplateName } from '../../template/checks/names.ts'
import { describeFields, isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { splitWords, toFieldName } from '../labels/names.ts'
import { findNextLink } from '../selectors/next-link.ts'
import { inferKey } from './key.ts'
import { draftTemplate } from './template.ts'

const IDENTIFIER = /^(?:id|sku|ref|reference)$/
const NAMING = /^(?:code|isbn|docket|symbol|number|name|title|type|url|link|currency|country|flight|room)$/
const MANY_RECORDS = 30

export function readAll(template: Template, pages: Scope[]): Extraction[] {
  const extractor = compileTemplate(template)
  return pages.map(({ open }) => extractor.read(open.page, open.isMarkup ? { document: open.document } : {}))
}

function toCollectionName(name: string | undefined): string {
  if (name !== undefined && !checkName(name, 'collection')) return name
  const made = toFieldName(name ?? '') ?? 'items'
  return checkName(made, 'collection') ? `${made}Items` : made
}

/**
 * A wrong key merges or drops records, while none only costs their history. So a key must tell apart all
 * the records seen, and either be named like one or have done so for many. A page has its address anyway.
 */
function keyOf(group: Group, extractions: Extraction[]): string[] | undefined {
  const pages = new Map(
    extractions
      .map(({ records }) => records.map(({ values }) => values))
      .map((rows) => [JSON.stringify(rows), rows]),
  )
  const rows = [...pages.values()].flat()
  const key = inferKey(rows)
  const isNamed = (form: RegExp): boolean =>
    key?.some((name) => splitWords(name).some((word) => form.test(word))) ?? false
  const isSafe = isRepeated(group)
    ? isNamed(IDENTIFIER) || isNamed(NAMING) || rows.length >= MANY_RECORDS
    : key?.length === 1 && isNamed(IDENTIFIER)
  return isSafe ? key : undefined
}

/** A whole template around a learned group, with its key and next-page link. */
export function assembleTemplate(
  body: Omit<Group, 'collection'>,
  pages: Scope[],
  locale: string,
  name: string | undefined,
): Template {
  const { fields, ...layout } = body
  const group: Group = { collection: toCollectionName(name), ...body }
  const needsLocale = describeFields(group).some(({ type }) =>
    /^(?:integer|number|date|datetime|time|currency)$/.test(type),
  )
  const html = pages.filter(({ open }) => isRepeated(group) && open.page.kind === 'html')
  const next = html
    .slice(0, 3)
    .map(({ open }) => findNextLink(open.document))
    .find(Boolean)
  const draft = draftTemplate({
    pages: pages.map(({ open }) => open.page),
    group,
    locale: needsLocale ? locale : undefined,
    next,
  })
  const key =
    fields && Object.values(fields).some((field) => JSON.stringify(field).includes('"model":'))
      ? undefined
      : keyOf(group, readAll(draft, pages))
  return {
    ...draft,
    name: name !== undefined && !checkTemplateName(name) ? name : draft.name,
    extract: [{ collection: group.collection, ...(key && { key }), ...layout, fields }],
  }
}
