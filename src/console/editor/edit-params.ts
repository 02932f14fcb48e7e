// The fields that keep the values with which a form was sent.
import { describeFields, listRules } from '../../template/fields.ts'
import type { Dates, Dependent } from '../../template/format/discover.ts'
import type { Rule } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { DiscoverOptions, Template } from '../../template/format/template.ts'
import { normalizeName, uniqueName } from '../lib/names.ts'
import { withGroup, withKey, withoutField, withRules } from './edit-fields.ts'

export type Params = Record<string, unknown>

export function getParams({ params = {} }: DiscoverOptions): Params {
  return params as Params
}

export function findParamField({ extract: [group] }: Template, param: string): string | undefined {
  const fields = Object.entries(group?.fields ?? {})
  return fields.find(([, field]) => listRules(field).some((rule) => rule.param === param))?.[0]
}

/** How to read the parameter's values. */
function describeValues(params: Params, name: string): Rule {
  const domain = params[name] as Partial<Dates & Dependent & { from: number }>
  if (domain.from !== undefined) return { type: 'integer' }
  const { fromDate, format } = { ...(params[domain.param ?? ''] as Partial<Dates>), ...domain }
  return fromDate === undefined ? { facet: true } : { type: 'date', format: format ?? 'yyyy-MM-dd' }
}

/** The field joins the key, as two searches may give the same row with other values. */
export function withParamField(template: Template, param: string, isKept: boolean): Template {
  const group = template.extract[0] as Group
  const existing = findParamField(template, param)
  if (existing !== undefined) return isKept ? template : withGroup(template, 0, withoutField(group, existing))
  if (!isKept) return template
  const name = uniqueName(normalizeName(param), describeFields(group))
  const rule = { param, ...describeValues(getParams(template.discover), param) }
  const added = { ...group, fields: { ...group.fields, [name]: rule } }
  return withGroup(template, 0, group.key ? withKey(added, name, true) : added)
}

function withParams(template: Template, params: [string, unknown][]): Template {
  return { ...template, discover: { ...template.discover, params: Object.fromEntries(params) } }
}

/** Adds or changes a parameter. Its field follows, where its values become days or stop being days. */
export function withParam(template: Template, name: string, domain: unknown): Template {
  const before = getParams(template.discover)
  const changed = withParams(template, Object.entries({ ...before, [name]: domain }))
  if (findParamField(template, name) === undefined) return changed
  const [was, { type, format }] = [
    describeValues(before, name),
    describeValues(getParams(changed.discover), name),
  ]
  if (was.type === type && was.format === format) return changed
  const group = withRules(changed.extract[0] as Group, (rule) =>
    rule.param === name ? { ...rule, type, format } : rule,
  )
  return withGroup(changed, 0, group)
}

export function withParamName(template: Template, from: string, to: string): Template {
  const params = Object.entries(getParams(template.discover)).map(([name, domain]): [string, unknown] => [
    name === from ? to : name,
    (domain as Partial<Dependent>).param === from ? { ...(domain as Dependent), param: to } : domain,
  ])
  const renamed = withParams(template, params)
  if (findParamField(template, from) === undefined) return renamed
  const group = withRules(template.extract[0] as Group, (rule) =>
    rule.param === from ? { ...rule, param: to } : rule,
  )
  return withGroup(renamed, 0, group)
}

export function withoutParam(template: Template, name: string): Template {
  const params = Object.entries(getParams(template.discover)).filter(([other]) => other !== name)
  return withParams(withParamField(template, name, false), params)
}
