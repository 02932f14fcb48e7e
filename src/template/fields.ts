import { DEFAULT_TYPE } from '../types/registry.ts'
import { listAutoRules } from './auto.ts'
import type { Field, Fields, FieldType, Rule } from './format/field.ts'
import type { Group } from './format/group.ts'
import { listPlaceholders } from './placeholders.ts'

/** What a field is, apart from how it is read. */
export interface FieldInfo {
  name: string
  type: FieldType
  list: boolean
  facet: boolean
  track: boolean
  required: boolean
  label?: string
  /** For money, an ISO code or the field that holds one. */
  currency?: string
}

const CRAWL_TYPES = { date: 'date', time: 'datetime' } as const

export function listRules(field: Field): Rule[] {
  const rules = Array.isArray(field) ? field : [field]
  return rules.map((rule) => (typeof rule === 'string' ? { css: rule } : rule))
}

/** A field that overrides a built-in one changes how it is read. It keeps its type and the like, unless it states another. */
function overrideField({ auto: _, ...properties }: Rule, field: Field): Field {
  const [first, ...others] = listRules(field)
  const { type = DEFAULT_TYPE } = properties
  if ([first, ...others].some((rule) => rule?.list || (rule?.type ?? type) !== type)) return field
  const rule = {
    ...properties,
    currency: others.find(({ currency }) => currency)?.currency ?? properties.currency,
    ...first,
  }
  return Array.isArray(field) ? [rule, ...others] : rule
}

/** The fields that a group reads from its own page: those that `auto` stands for, and those that it writes. */
export function getOwnFields({ auto, fields = {} }: Pick<Group, 'auto' | 'fields'>): Fields {
  if (!auto) return fields
  const own: Fields = {}
  for (const [name, rule] of listAutoRules(auto))
    own[name] = fields[name] ? overrideField(rule, fields[name]) : rule
  return { ...own, ...fields, ...own }
}

/** The same group with its fields listed in place of `auto`, which would bring back any that is renamed or dropped. */
export function writeOutAuto(group: Group): Group {
  const { auto, ...rest } = group
  if (!auto) return group
  const fields = getOwnFields(group)
  // Only a page of the right kind has a name, so other pages still give no record.
  const [first, ...others] = listRules(fields.name ?? [])
  const name = { ...first, required: true }
  return { ...rest, fields: { ...fields, name: others.length > 0 ? [name, ...others] : name } }
}

/** Whether a rule can fill its field with something other than what the page holds. */
export function isGiven(rule: Rule): boolean {
  return rule.default !== undefined || !readsPage(rule)
}

export function readsPage({ param, from, join, value, crawl }: Rule): boolean {
  return (param ?? from ?? join ?? value ?? crawl) === undefined
}

/** The other fields that a rule reads, each with the property that names it. */
export function listReferences({
  from,
  join,
  multiplyBy,
  divideBy,
  averageWith,
}: Rule): [property: string, field: string][] {
  const joined = listPlaceholders(join ?? '').map((name) => ['join', name])
  return [
    ['from', from],
    ...joined,
    ['multiplyBy', multiplyBy],
    ['divideBy', divideBy],
    ['averageWith', averageWith],
  ].filter((pair): pair is [string, string] => typeof pair[1] === 'string')
}

/** The crawl's date or time needs no `type`, unless a step makes something else of it. */
function getDefaultType(rules: Rule[]): FieldType {
  const { crawl } = rules.find((rule) => rule.crawl && !(rule.regex ?? rule.replace ?? rule.map)) ?? {}
  return crawl ? CRAWL_TYPES[crawl] : DEFAULT_TYPE
}

/** Any one of a field's alternatives may state these properties for all of them. */
export function describeField(name: string, field: Field): FieldInfo {
  const rules = listRules(field)
  const label = rules.find((rule) => rule.label)?.label
  const currency = rules.find((rule) => rule.currency)?.currency
  return {
    name,
    type: rules.find((rule) => rule.type)?.type ?? getDefaultType(rules),
    list: rules.some((rule) => rule.list),
    facet: rules.some((rule) => rule.facet),
    track: rules.every((rule) => rule.track !== false),
    required: rules.some((rule) => rule.required),
    ...(label && { label }),
    ...(currency && { currency }),
  }
}

// Escapes and character classes are matched too, so that a bracket inside them is passed over.
const NAMED_GROUP = /\\.|\[(?:\\.|[^\]\\])*\]|\(\?<([^=!>][^>]*)>/gs

export function listNamedGroups(regex: string): string[] {
  return [...regex.matchAll(NAMED_GROUP)].flatMap((match) => match[1] ?? [])
}

/** Replaces the opening of each named group, such as `(?<price>`. */
export function replaceNamedGroups(regex: string, open: (name: string) => string): string {
  return regex.replace(NAMED_GROUP, (match, name: string | undefined) =>
    name === undefined ? match : open(name),
  )
}

/** Every field of a group's records: its own, its regex's named groups, then its detail page's. */
export function describeFields(group: Group): FieldInfo[] {
  const fields: Record<string, Field> = { ...getOwnFields(group) }
  for (const name of listNamedGroups(group.regex ?? '')) if (!Object.hasOwn(fields, name)) fields[name] = {}
  const dated = findCrawlTimeFields(group)
  return Object.entries({ ...fields, ...group.detail?.fields }).map(([name, field]) => {
    const info = describeField(name, field)
    // Otherwise every crawl would change every record, and give new ids to those without a key.
    const isTimestamp =
      dated.has(name) && !group.key?.includes(name) && !(isKeyless(group) && group.accumulate)
    return isTimestamp && !listRules(field).some(({ track }) => track) ? { ...info, track: false } : info
  })
}

/** The fields whose only source is the crawl's time, and those made from them or from the `inherited` ones. */
export function findCrawlTimeFields(group: Group, inherited: string[] = []): Set<string> {
  const fields = Object.entries({ ...group.fields, ...group.detail?.fields })
  const found = new Set(inherited)
  const isDated = (rule: Rule): boolean =>
    rule.crawl !== undefined || listReferences(rule).some(([, name]) => found.has(name))
  for (let size = -1; size < found.size; ) {
    size = found.size
    for (const [name, field] of fields) if (listRules(field).every(isDated)) found.add(name)
  }
  return found
}

export function isRepeated(group: Group): boolean {
  return (group.each ?? group.regex ?? group.table ?? group.json) !== undefined
}

/** Whether only their values tell a group's records apart. */
export function isKeyless(group: Group): boolean {
  return isRepeated(group) && !group.key
}
