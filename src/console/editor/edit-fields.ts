import { listRules, writeOutAuto } from '../../template/fields.ts'
import type { Field, Fields, FieldType, Rule } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'

type FieldEntry = [name: string, field: Field]

/** Writes rules as briefly as a person would. */
function compactField(rules: Rule[]): Field {
  const brief = rules.map((rule) => {
    const stated = Object.entries(rule).filter(([, value]) => value !== undefined)
    return stated.length === 1 && rule.css ? rule.css : (Object.fromEntries(stated) as Rule)
  })
  return brief.length === 1 ? (brief[0] as Field) : brief
}

/** Changes the entries of a group's own fields and of its detail page's. */
function withEntries(written: Group, change: (entries: FieldEntry[]) => FieldEntry[]): Group {
  const group = writeOutAuto(written)
  const changed = (fields: Fields): Fields => Object.fromEntries(change(Object.entries(fields)))
  return {
    ...group,
    ...(group.fields && { fields: changed(group.fields) }),
    ...(group.detail?.fields && { detail: { ...group.detail, fields: changed(group.detail.fields) } }),
  }
}

function withRules(group: Group, change: (rule: Rule, name: string, index: number) => Rule): Group {
  return withEntries(group, (entries) =>
    entries.map(([name, field]) => [
      name,
      compactField(listRules(field).map((rule, index) => change(rule, name, index))),
    ]),
  )
}

export function withGroup(template: Template, index: number, group: Group): Template {
  return { ...template, extract: template.extract.with(index, group) }
}

/** The first of a field's alternatives states these properties for them all. */
export function withProperties(group: Group, field: string, properties: Rule): Group {
  const cleared = Object.fromEntries(Object.keys(properties).map((property) => [property, undefined]))
  return withRules(group, (rule, name, index) =>
    name === field ? { ...rule, ...(index ? cleared : properties) } : rule,
  )
}

/** A date's format stays for as long as the type can use one. */
export function withType(group: Group, field: string, type: FieldType): Group {
  const format = fieldTypes[type].isTemporal ? {} : { format: undefined }
  return withProperties(group, field, { type: type === DEFAULT_TYPE ? undefined : type, ...format })
}

export function withKey(group: Group, field: string, isKey: boolean): Group {
  const key = [...(group.key ?? []).filter((name) => name !== field), ...(isKey ? [field] : [])]
  return { ...group, key: key.length > 0 ? key : undefined }
}

export function withoutField(group: Group, field: string): Group {
  // What is left of a key may no longer tell records apart, so the whole key goes.
  const key = group.key?.includes(field) ? undefined : group.key
  return withEntries({ ...group, key, ...(group.expires === field && { expires: undefined }) }, (entries) =>
    entries.filter(([name]) => name !== field),
  )
}

function withReferences(group: Group, from: string, to: string): Group {
  const renamed = (name?: string): string | undefined => (name === from ? to : name)
  const inBraces = (text: string): string => text.split(`{${from}}`).join(`{${to}}`)
  const { detail } = group
  return withRules(
    detail ? { ...group, detail: { ...detail, link: inBraces(detail.link) } } : group,
    (rule) => ({
      ...rule,
      from: renamed(rule.from),
      multiplyBy: typeof rule.multiplyBy === 'string' ? renamed(rule.multiplyBy) : rule.multiplyBy,
      divideBy: renamed(rule.divideBy),
      averageWith: renamed(rule.averageWith),
      currency: renamed(rule.currency),
      join: rule.join && inBraces(rule.join),
    }),
  )
}

/** Renames a field, and with it the key and every rule that reads it. */
export function withFieldName(template: Template, index: number, from: string, to: string): Template {
  const owner = template.extract[index] as Group
  const extract = template.extract.map((group) => {
    if (group.parent === owner.collection) return withReferences(group, `parent.${from}`, `parent.${to}`)
    if (group !== owner) return group
    const keyed = {
      ...group,
      ...(group.expires === from && { expires: to }),
      key: group.key?.map((name) => (name === from ? to : name)),
    }
    return withEntries(withReferences(keyed, from, to), (entries) =>
      entries.map(([name, field]) => [name === from ? to : name, field]),
    )
  })
  return { ...template, extract }
}

export function withCollectionName(template: Template, from: string, to: string): Template {
  const extract = template.extract.map((group) => ({
    ...group,
    ...(group.collection === from && { collection: to }),
    ...(group.parent === from && { parent: to }),
  }))
  return { ...template, extract }
}
