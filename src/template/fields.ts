import { DEFAULT_TYPE } from '../types/registry.ts'
import type { Field, FieldType, Rule } from './format/field.ts'
import type { Group } from './format/group.ts'

/** What a field is, apart from how it is read. */
export interface FieldInfo {
  name: string
  type: FieldType
  list: boolean
  facet: boolean
  track: boolean
  required: boolean
  label?: string
}

export function listRules(field: Field): Rule[] {
  const rules = Array.isArray(field) ? field : [field]
  return rules.map((rule) => (typeof rule === 'string' ? { css: rule } : rule))
}

/** Whether a rule can fill its field with something other than what the page holds. */
export function isGiven(rule: Rule): boolean {
  return (rule.param ?? rule.value ?? rule.default ?? rule.from ?? rule.join) !== undefined
}

/** Any one of a field's alternatives may state these properties for all of them. */
export function describeField(name: string, field: Field): FieldInfo {
  const rules = listRules(field)
  const label = rules.find((rule) => rule.label)?.label
  return {
    name,
    type: rules.find((rule) => rule.type)?.type ?? DEFAULT_TYPE,
    list: rules.some((rule) => rule.list),
    facet: rules.some((rule) => rule.facet),
    track: rules.every((rule) => rule.track !== false),
    required: rules.some((rule) => rule.required),
    ...(label && { label }),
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

/** Every field of a group's records: its own, its expression's named groups, then its detail page's. */
export function describeFields(group: Group): FieldInfo[] {
  const fields: Record<string, Field> = { ...group.fields }
  for (const name of listNamedGroups(group.regex ?? '')) if (!Object.hasOwn(fields, name)) fields[name] = {}
  return Object.entries({ ...fields, ...group.detail?.fields }).map(([name, field]) =>
    describeField(name, field),
  )
}

export function isRepeated(group: Group): boolean {
  return (group.each ?? group.regex ?? group.table ?? group.json) !== undefined
}

/** Whether only their values tell a group's records apart. */
export function isKeyless(group: Group): boolean {
  return isRepeated(group) && !group.key
}
