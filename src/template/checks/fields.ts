import type { Issue } from '../../errors.ts'
import { isCurrencyCode } from '../../types/builtin/currency.ts'
import { fieldTypes } from '../../types/registry.ts'
import { compileBoundParser } from '../bounds.ts'
import {
  describeField,
  describeFields,
  type FieldInfo,
  getOwnFields,
  listReferences,
  listRules,
} from '../fields.ts'
import type { Field, Fields, Rule } from '../format/field.ts'
import type { Group } from '../format/group.ts'
import type { ListedGroup } from '../groups.ts'
import { listLinkPlaceholders } from '../placeholders.ts'
import { didYouMean } from './did-you-mean.ts'
import { checkSource, type RuleContext } from './sources.ts'

/** What the fields of one page may refer to. */
interface FieldScope extends RuleContext {
  /** By name; the parent's as `parent.<name>`. */
  fields: Map<string, FieldInfo>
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
  const { isNumeric, isFloat } = fieldTypes[type]
  if (rule.multiplyBy !== undefined && !isNumeric)
    yield { path: '.multiplyBy', message: 'needs the type number or integer' }
  for (const property of ['divideBy', 'averageWith'] as const)
    if (rule[property] && !isFloat) yield { path: `.${property}`, message: 'needs `type: number`' }
  for (const property of ['multiplyBy', 'divideBy', 'averageWith'] as const) {
    const operand = fields.get(String(rule[property] ?? ''))
    if (operand && (operand.list || !fieldTypes[operand.type].isNumeric))
      yield { path: `.${property}`, message: `"${operand.name}" must be one number or integer` }
  }
}

function* checkBounds(rule: Rule, { type }: FieldInfo): Generator<Issue> {
  const { compare, isNumeric, isTemporal } = fieldTypes[type]
  const parse = compileBoundParser(type)
  for (const name of ['min', 'max'] as const) {
    if (rule[name] === undefined) continue
    if (!isNumeric && !isTemporal) yield { path: `.${name}`, message: 'needs a number, date or time type' }
    else if (parse(rule[name]) === undefined)
      yield { path: `.${name}`, message: `must be ${compare?.operand.expected}` }
  }
  const [min, max] = [parse(rule.min), parse(rule.max)]
  if (min !== undefined && max !== undefined && min > max) yield { path: '.max', message: 'is below `min`' }
}

function* checkType({ type: stated, format }: Rule, { type }: FieldInfo): Generator<Issue> {
  if (stated && stated !== type)
    yield { path: '.type', message: `is ${stated} here, but ${type} in an earlier rule` }
  if (format && !fieldTypes[type].isTemporal)
    yield { path: '.format', message: 'needs the type date, datetime or time' }
}

/** The currency is not read to fill the field, so it may come from the list page or the detail page. */
function* checkCurrency({ currency }: Rule, info: FieldInfo, { group }: FieldScope): Generator<Issue> {
  if (currency === undefined) return
  const issue = (message: string): Issue => ({ path: '.currency', message })
  if (!fieldTypes[info.type].isFloat || info.list) yield issue('needs `type: number`, and no `list`')
  if (currency !== info.currency) yield issue(`is ${currency} here, but ${info.currency} in an earlier rule`)
  const fields = describeFields(group)
  const source = fields.find(({ name }) => name === currency)
  if (isCurrencyCode(currency)) {
    if (source) yield issue(`"${currency}" is both a currency and a field. Rename the field`)
  } else if (!source) {
    const names = fields.map(({ name }) => name)
    yield issue(
      `"${currency}" is neither an ISO code such as EUR nor a field of this record${didYouMean(currency, names)}`,
    )
  } else if (source.list || !fieldTypes[source.type].isCurrency)
    yield issue(`"${currency}" must be one value with \`type: currency\``)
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
        ...checkBounds(rule, info),
        ...checkCurrency(rule, info, scope),
      ])
        yield { path: at + path, message }
    }
  }
  const cycle = findCycle(new Map(Object.entries(fields)))
  if (cycle) yield { path: `${base}.${cycle[0]}`, message: `depends on itself: ${cycle.join(' → ')}` }
}

/** Paths are relative to the group. A list page and a detail page are read apart, so neither sees the other's fields. */
export function* checkFields(group: ListedGroup, earlier: Group[], parameters?: string[]): Generator<Issue> {
  const listed = (of: Group, prefix = ''): [string, FieldInfo][] =>
    describeFields({ ...of, detail: undefined }).map((field) => [prefix + field.name, field])
  const inherited = earlier
    .filter(({ collection }) => collection === group.parent)
    .flatMap((parent) => listed(parent, 'parent.'))
  const fields = new Map([...listed(group), ...inherited])
  yield* checkPageFields(getOwnFields(group), '.fields', { group, isDetail: false, fields, parameters })
  if (!group.detail) return
  for (const name of listLinkPlaceholders(group.detail.link))
    if (!fields.has(name)) yield { path: '.detail.link', message: unknownField(name, fields) }
  const detailed = new Map(listed({ collection: group.collection, fields: group.detail.fields }))
  yield* checkPageFields(group.detail.fields ?? {}, '.detail.fields', {
    group,
    isDetail: true,
    fields: detailed,
  })
}
