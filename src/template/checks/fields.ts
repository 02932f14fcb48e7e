import type { Issue } from '../../errors.ts'
import { fieldTypes } from '../../types/registry.ts'
import { describeField, describeFields, type FieldInfo, listRules } from '../fields.ts'
import type { Field, Fields, Rule } from '../format/field.ts'
import type { Group } from '../format/group.ts'
import { listLinkPlaceholders, listPlaceholders } from '../placeholders.ts'
import { didYouMean } from './did-you-mean.ts'
import { checkSource, type RuleContext } from './sources.ts'

/** What the fields of one page may refer to. */
interface FieldScope extends RuleContext {
  /** By name; the parent's as `parent.<name>`. */
  fields: Map<string, FieldInfo>
}

function listReferences({ from, join, divideBy }: Rule): [property: string, field: string][] {
  const joined = listPlaceholders(join ?? '').map((name) => ['join', name])
  return [['from', from], ...joined, ['divideBy', divideBy]].filter(
    (pair): pair is [string, string] => !!pair[1],
  )
}

function unknownField(name: string, fields: FieldScope['fields']): string {
  return `"${name}" is not a field of this page's record${didYouMean(name, [...fields.keys()])}`
}

function* checkReferences(rule: Rule, { type }: FieldInfo, { fields }: FieldScope): Generator<Issue> {
  for (const [property, name] of listReferences(rule))
    if (!fields.has(name))
      yield {
        path: `.${property}`,
        message: unknownField(name, fields),
      }
  if (!rule.divideBy) return
  const divisor = fields.get(rule.divideBy)
  if (!fieldTypes[type].isFloat) yield { path: '.divideBy', message: 'needs `type: number`' }
  if (divisor && (divisor.list || !fieldTypes[divisor.type].isNumeric))
    yield { path: '.divideBy', message: `"${divisor.name}" must be one number or integer` }
}

function* checkType({ type: stated, format }: Rule, { type }: FieldInfo): Generator<Issue> {
  if (stated && stated !== type)
    yield { path: '.type', message: `is ${stated} here, but ${type} in an earlier rule` }
  if (format && !fieldTypes[type].isTemporal)
    yield { path: '.format', message: 'needs the type date, datetime or time' }
}

/** The first chain of fields that leads back to its own start. */
function findCycle(fields: Map<string, Field>): string[] | undefined {
  const cleared = new Set<string>()
  const visit = (name: string, chain: string[]): string[] | undefined => {
    if (chain.includes(name)) return [...chain.slice(chain.indexOf(name)), name]
    if (cleared.has(name)) return undefined
    for (const [, next] of listRules(fields.get(name) ?? []).flatMap(listReferences)) {
      const cycle = visit(next, [...chain, name])
      if (cycle) return cycle
    }
    cleared.add(name)
    return undefined
  }
  return [...fields.keys()].map((name) => visit(name, [])).find(Boolean)
}

function* checkPageFields(fields: Fields, base: string, scope: FieldScope): Generator<Issue> {
  for (const [name, field] of Object.entries(fields)) {
    const info = describeField(name, field)
    for (const [index, rule] of listRules(field).entries()) {
      const at = `${base}.${name}${Array.isArray(field) ? `[${index}]` : ''}`
      for (const { path, message } of [
        ...checkSource(rule, name, scope),
        ...checkReferences(rule, info, scope),
        ...checkType(rule, info),
      ])
        yield { path: at + path, message }
    }
  }
  const cycle = findCycle(new Map(Object.entries(fields)))
  if (cycle) yield { path: `${base}.${cycle[0]}`, message: `depends on itself: ${cycle.join(' → ')}` }
}

/** Paths are relative to the group. A list page and a detail page are read apart, so neither sees the other's fields. */
export function* checkFields(group: Group, earlier: Group[], parameters?: string[]): Generator<Issue> {
  const listed = (of: Group, prefix = ''): [string, FieldInfo][] =>
    describeFields({ ...of, detail: undefined }).map((field) => [prefix + field.name, field])
  const inherited = earlier
    .filter(({ collection }) => collection === group.parent)
    .flatMap((parent) => listed(parent, 'parent.'))
  const fields = new Map([...listed(group), ...inherited])
  yield* checkPageFields(group.fields ?? {}, '.fields', { group, isDetail: false, fields, parameters })
  if (!group.detail) return
  for (const name of listLinkPlaceholders(group.detail.link))
    if (!fields.has(name)) yield { path: '.detail.link', message: unknownField(name, fields) }
  const detailed = new Map(listed({ collection: group.collection, fields: group.detail.fields }))
  yield* checkPageFields(group.detail.fields, '.detail.fields', {
    group,
    isDetail: true,
    fields: detailed,
  })
}
