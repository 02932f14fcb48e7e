import { listRules, writeOutAuto } from '../../template/fields.ts'
import type { Field, Fields, FieldType, Rule } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listDescendantCollections, listGroups, listWrittenGroups } from '../../template/groups.ts'
import { rewriteGroup, rewriteTemplate } from '../../template/rewrite-fields.ts'
import { DEFAULT_TYPE, fieldTypes } from '../../types/registry.ts'

// A group's `index` is its place in `listWrittenGroups`, which has those of detail pages too.

/** Writes rules as briefly as a person would. */
function compactField(rules: Rule[]): Field {
  const brief = rules.map((rule) => {
    const stated = Object.entries(rule).filter(([, value]) => value !== undefined)
    return stated.length === 1 && rule.css ? rule.css : (Object.fromEntries(stated) as Rule)
  })
  return brief.length === 1 ? (brief[0] as Field) : brief
}

/** Changes the rules of a group's own fields and of its detail page's. */
export function withRules(written: Group, change: (rule: Rule, name: string, index: number) => Rule): Group {
  const group = writeOutAuto(written)
  const changed = (fields: Fields): Fields =>
    Object.fromEntries(
      Object.entries(fields).map(([name, field]) => [
        name,
        compactField(listRules(field).map((rule, index) => change(rule, name, index))),
      ]),
    )
  return {
    ...group,
    ...(group.fields && { fields: changed(group.fields) }),
    ...(group.detail?.fields && { detail: { ...group.detail, fields: changed(group.detail.fields) } }),
  }
}

/** Changes every group, or drops it by giving none. */
function mapGroups(template: Template, change: (group: Group) => Group | []): Template {
  const extract = template.extract.flatMap(change).map((group) => {
    if (!group.detail?.extract) return group
    const children = group.detail.extract.flatMap(change)
    const detail = { ...group.detail, extract: children.length > 0 ? children : undefined }
    return {
      ...group,
      detail: (detail.extract ?? Object.keys(detail.fields ?? {})).length > 0 ? detail : undefined,
    }
  })
  return { ...template, extract }
}

export function withGroup(template: Template, index: number, group: Group): Template {
  const replaced = listWrittenGroups(template)[index]
  return mapGroups(template, (each) => (each === replaced ? group : each))
}

/** Its children go too. */
export function withoutCollection(template: Template, collection: string): Template {
  const dropped = [collection, ...listDescendantCollections(listGroups(template), collection)]
  return mapGroups(template, (group) => (dropped.includes(group.collection) ? [] : group))
}

/** The first of a field's alternatives states these properties for them all. */
export function withProperties(group: Group, field: string, properties: Rule): Group {
  const cleared = Object.fromEntries(Object.keys(properties).map((property) => [property, undefined]))
  return withRules(group, (rule, name, index) =>
    name === field ? { ...rule, ...(index ? cleared : properties) } : rule,
  )
}

/** A date's format and an amount's currency stay for as long as the type can use them. */
export function withType(group: Group, field: string, type: FieldType): Group {
  const { isTemporal, isFloat } = fieldTypes[type]
  return withProperties(group, field, {
    type: type === DEFAULT_TYPE ? undefined : type,
    ...(!isTemporal && { format: undefined }),
    ...(!isFloat && { currency: undefined }),
  })
}

export function withKey(group: Group, field: string, isKey: boolean): Group {
  const key = [...(group.key ?? []).filter((name) => name !== field), ...(isKey ? [field] : [])]
  return { ...group, key: key.length > 0 ? key : undefined }
}

export function withoutField(group: Group, field: string): Group {
  // What is left of a key may no longer tell records apart, so the whole key goes.
  const key = group.key?.includes(field) ? undefined : group.key
  const freed = withRules(
    { ...group, key, ...(group.expires === field && { expires: undefined }) },
    (rule) => (rule.currency === field ? { ...rule, currency: undefined } : rule),
  )
  return rewriteGroup(freed, new Map([[field, null]]))
}

export function withCrawlDay(group: Group, name: string): Group {
  return { ...group, fields: { ...group.fields, [name]: { crawl: 'date', type: 'date' } } }
}

/** Renames a field, and with it the key and every rule that reads it. */
export function withFieldName(template: Template, index: number, from: string, to: string): Template {
  const { collection } = listWrittenGroups(template)[index] as Group
  return rewriteTemplate(template, collection, new Map([[from, to]]))
}

export function withCollectionName(template: Template, from: string, to: string): Template {
  return mapGroups(template, (group) => ({
    ...group,
    ...(group.collection === from && { collection: to }),
    ...(group.parent === from && { parent: to }),
  }))
}
