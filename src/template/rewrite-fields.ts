// Renames or drops a collection's fields wherever a template names them.
import { omit } from 'es-toolkit'
import { listAutoRules } from './auto.ts'
import { describeField, getOwnFields, listRules, replaceNamedGroups, writeOutAuto } from './fields.ts'
import type { Field, Fields, Rule } from './format/field.ts'
import type { Group } from './format/group.ts'
import type { Template } from './format/template.ts'
import { isObject } from './path.ts'
import { listLinkPlaceholders, PLACEHOLDER } from './placeholders.ts'

/** A field's new name by its old one; null drops it. */
export type FieldRenames = ReadonlyMap<string, string | null>

type Rename = (reference: string) => string

function renameInBraces(text: string, rename: Rename): string {
  return text.replace(PLACEHOLDER, (_, name: string) => `{${rename(name)}}`)
}

function renameReferences(field: Field, rename: Rename): Field {
  if (typeof field === 'string') return field
  if (Array.isArray(field)) return field.map((rule) => renameReferences(rule, rename) as Rule)
  const { from, multiplyBy, divideBy, averageWith, currency, join } = field
  return {
    ...field,
    ...(from && { from: rename(from) }),
    ...(typeof multiplyBy === 'string' && { multiplyBy: rename(multiplyBy) }),
    ...(divideBy && { divideBy: rename(divideBy) }),
    ...(averageWith && { averageWith: rename(averageWith) }),
    ...(currency && { currency: rename(currency) }),
    ...(join && { join: renameInBraces(join, rename) }),
  }
}

function rewriteFields(fields: Fields, names: FieldRenames, rename: Rename): Fields {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([name]) => names.get(name) !== null)
      .map(([name, field]) => [names.get(name) ?? name, renameReferences(field, rename)]),
  )
}

/** A reference to a dropped field stays, for the template's check to refuse. */
export function rewriteGroup(
  original: Group,
  names: FieldRenames,
  parentNames: FieldRenames = new Map(),
): Group {
  const rename: Rename = (reference) => {
    const inherited = /^parent\.(.*)/.exec(reference)?.[1]
    return inherited
      ? `parent.${parentNames.get(inherited) ?? inherited}`
      : (names.get(reference) ?? reference)
  }
  const changesBuiltIn = original.auto && listAutoRules(original.auto).some(([name]) => names.has(name))
  const group = { ...(changesBuiltIn ? writeOutAuto(original) : original) }
  if (group.key) group.key = group.key.map(rename)
  if (group.expires) group.expires = rename(group.expires)
  if (group.fields) group.fields = rewriteFields(group.fields, names, rename)
  if (group.regex) {
    group.regex = replaceNamedGroups(group.regex, (name) =>
      names.get(name) === null ? '(?:' : `(?<${rename(name)}>`,
    )
  }
  if (group.detail) {
    const { link, fields, extract } = group.detail
    group.detail = {
      ...group.detail,
      link: listLinkPlaceholders(link).length > 0 ? renameInBraces(link, rename) : link,
      ...(fields && { fields: rewriteFields(fields, names, rename) }),
    }
    if (!extract && Object.keys(group.detail.fields ?? {}).length === 0) delete group.detail
  }
  return group
}

/** The parameters of `discover` that take their values from the collection. */
export function findParamsReading({ discover }: Template, collection: string): { field: string }[] {
  return Object.values(isObject(discover.params) ? discover.params : {}).filter(
    (domain): domain is { field: string } => isObject(domain) && domain.collection === collection,
  )
}

export function rewriteTemplate(original: Template, collection: string, names: FieldRenames): Template {
  const template = structuredClone(original)
  const rewrite = (group: Group, parent = group.parent): Group => {
    if (group.collection === collection) return rewriteGroup(group, names)
    return parent === collection ? rewriteGroup(group, new Map(), names) : group
  }
  template.extract = template.extract.map((group) => rewrite(group))
  for (const { collection: owner, detail } of template.extract)
    if (detail?.extract) detail.extract = detail.extract.map((child) => rewrite(child, child.parent ?? owner))
  for (const param of findParamsReading(template, collection))
    param.field = names.get(param.field) ?? param.field
  return template
}

/** The type is compared apart, as any one of a field's rules may state it, or none. */
const NOT_READING = ['label', 'facet', 'track', 'required', 'currency', 'type'] as const

/** Equal for two fields that read the same value, whatever they are called. */
export function describeRules(group: Group, name: string, withType = true): string {
  const field = new Map(Object.entries({ ...getOwnFields(group), ...group.detail?.fields })).get(name) ?? {}
  const ignored = withType ? NOT_READING : [...NOT_READING, 'format' as const]
  const rules = listRules(field).map((rule) => Object.entries(omit(rule, ignored)).sort())
  const capture = replaceNamedGroups(group.regex ?? '', (other) => (other === name ? '(?<>' : '('))
  return JSON.stringify([
    rules,
    withType && describeField(name, field).type,
    Object.hasOwn(group.detail?.fields ?? {}, name),
    capture.includes('(?<>') && capture,
  ])
}
