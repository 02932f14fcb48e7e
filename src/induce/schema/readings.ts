// `01/03/2027` and `1.250` each have two readings. The site's other values decide, or else a language that can be
// trusted. If nothing does, the field stays text, and a question offers both.
import { omit, uniq } from 'es-toolkit'
import { compileRule } from '../../extract/fields/rule.ts'
import { IssueCollector } from '../../extract/issue-collector.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { describeField, listRules, readsPage } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Field, Fields, FieldType, Rule } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { compileValueParser, fieldTypes } from '../../types/index.ts'
import { applyPatch, writePointer } from '../trial/answer.ts'
import type { Question, TemplateChange } from '../trial/shapes.ts'
import { type Ambiguity, DATE_ORDER, DECIMAL_MARK, type Reading, type WrittenValues } from './ambiguities.ts'
import { writeField } from './field.ts'
import { pageText } from './locale.ts'
import { createScopeFinder } from './scopes.ts'

export interface ReadingContext {
  pages: OpenPage[]
  /** The detail pages of the first group. With them, only the fields that are read there are settled. */
  details?: OpenPage[]
  /** The values that a user gave, by field. */
  examples?: Record<string, Scalar[]>
  /** Fields that are left as they are. */
  decided?: string[]
}

/** A typed field, with the texts that it reads. */
interface TypedField extends WrittenValues {
  /** As a question calls it. */
  name: string
  path: string
  field: Field
  type: FieldType
  ambiguity: Ambiguity
  isDetail: boolean
}

/** Numbers in JSON and in a spreadsheet, and attributes for programs, have only one reading. */
function readWrittenTexts(rules: Rule[], type: FieldType, list: boolean, scopes: Scope[]): string[] {
  const readers = rules
    .filter(readsPage)
    .map((rule) => compileRule(rule, { name: '', type, list, captured: false }, new IssueCollector()))
  const values = scopes.flatMap(
    (scope) => readers.map(({ read }) => read(scope, () => null)).find((found) => found.some(Boolean)) ?? [],
  )
  return uniq(values.filter((value) => typeof value === 'string'))
}

function listTypedFields(
  fields: Fields,
  getScopes: () => Scope[],
  path: (string | number)[],
  prefix = '',
): TypedField[] {
  return Object.entries(fields).flatMap(([name, field]) => {
    const { type, list } = describeField(name, field)
    const ambiguity = fieldTypes[type].hasDate ? DATE_ORDER : fieldTypes[type].isNumeric && DECIMAL_MARK
    if (!ambiguity) return []
    const texts = readWrittenTexts(listRules(field), type, list, getScopes())
    const isDetail = path.includes('detail')
    return {
      name: prefix + name,
      path: writePointer(...path, 'fields', name),
      field,
      type,
      ambiguity,
      texts,
      isData: listRules(field).every(({ json, attr }) => json ?? attr),
      isDetail,
    }
  })
}

function listGroupFields(groups: Group[], pages: OpenPage[], path: (string | number)[]): TypedField[] {
  const findScopes = createScopeFinder(groups, pages)
  return groups.flatMap((group, index) => {
    const prefix = index > 0 || path.length > 1 ? `${group.collection}.` : ''
    return listTypedFields(group.fields ?? {}, () => findScopes(group), [...path, index], prefix)
  })
}

function listAllFields({ extract }: Template, { pages, details = [] }: ReadingContext): TypedField[] {
  const { fields = {}, extract: children = [] } = extract[0]?.detail ?? {}
  const path = ['extract', 0, 'detail']
  return [
    ...listGroupFields(extract, pages, ['extract']),
    ...listTypedFields(fields, () => details.map((open) => ({ open })), path),
    ...listGroupFields(children, details, [...path, 'extract']),
  ]
}

function findOnly(readings: Reading[], test: (reading: Reading) => boolean): Reading | undefined {
  const [only, other] = readings.filter(test)
  return other ? undefined : only
}

function findShown({ readings }: Ambiguity, texts: string[]): Reading | undefined {
  return findOnly(readings, ({ isShownBy }) => texts.some(isShownBy))
}

/** How the template reads the field now. */
function findCurrent(
  { field, type, ambiguity }: TypedField,
  template: Template,
  text: string,
): Reading | undefined {
  const { locale = template.locale, format } = listRules(field)[0] as Rule
  const value = compileValueParser({ type, locale, format })(text, '')
  return ambiguity.readings.find((reading) => parse(text, type, reading) === value)
}

function parse(text: string, type: FieldType, { locale }: Reading): unknown {
  return compileValueParser({ type, locale })(text, '')
}

function rewrite({ field, path }: TypedField, change: (rule: Rule) => Rule): TemplateChange[] {
  return [{ op: 'replace', path, value: writeField(listRules(field).map(change)) }]
}

function readAs(typed: TypedField, reading: Reading, current: Reading | undefined): TemplateChange[] {
  const { locale } = reading
  return rewrite(typed, (rule) => {
    if (reading === current) return rule
    const isLost = fieldTypes[rule.type ?? 'string'].isInteger
    return { ...omit(rule, ['format']), locale, ...(isLost && { type: 'number' }) }
  })
}

function ask(typed: TypedField, text: string, current: Reading | undefined): Question {
  const { name, ambiguity, type } = typed
  const options = ambiguity.readings.map((reading) => ({
    id: reading.id,
    label: `${reading.label}: "${text}" is ${parse(text, fieldTypes[type].isNumeric ? 'number' : type, reading)}`,
    patch: readAs(typed, reading, current),
  }))
  return {
    field: name,
    text: `${ambiguity.question} in ${name}, as in "${text}"? Until you say, it is text.`,
    options,
  }
}

/** Sets each field's locale where the pages contradict the template's, and makes it text where they leave it open. */
export function settleReadings(
  template: Template,
  context: ReadingContext,
): { template: Template; questions: Question[] } {
  const { pages, details, examples = {}, decided = [] } = context
  const fields = listAllFields(template, context)
  const patch: TemplateChange[] = []
  const questions: Question[] = []
  for (const typed of fields) {
    const { name, type, ambiguity, texts } = typed
    const ambiguous = texts.filter(ambiguity.isAmbiguous)
    const [text] = ambiguous
    if (!text || decided.includes(name) || (details && !typed.isDetail)) continue
    const current = findCurrent(typed, template, text)
    const givesExample = (reading: Reading): boolean =>
      ambiguous.some((each) => examples[name]?.includes(parse(each, type, reading) as Scalar))
    const siteTexts = (): string[] => [
      ...fields.flatMap((other) => (other.ambiguity === ambiguity ? other.texts : [])),
      ...[...pages, ...(details ?? [])].flatMap((open) =>
        ambiguity.findInPage(open.isMarkup ? pageText(open) : open.page.text, text),
      ),
    ]
    const reading =
      findShown(ambiguity, texts) ??
      findOnly(ambiguity.readings, givesExample) ??
      (ambiguity.readings.every(givesExample) ? current : undefined) ??
      ambiguity.deduce?.(texts) ??
      findShown(ambiguity, siteTexts()) ??
      (current && ambiguity.isTrusted(current, typed, pages[0] as OpenPage, template.locale ?? 'en')
        ? current
        : undefined)
    if (reading) patch.push(...(reading === current ? [] : readAs(typed, reading, current)))
    else {
      patch.push(...rewrite(typed, (rule) => omit(rule, ['type', 'format', 'locale', 'currency'])))
      questions.push(ask(typed, text, current))
    }
  }
  return { template: patch.length > 0 ? applyPatch(template, patch) : template, questions }
}
