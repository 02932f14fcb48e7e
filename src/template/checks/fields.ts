import { type Issue, messageOf } from '../../errors.ts'
import { compileValueReader } from '../../extract/values/index.ts'
import { describeField, type FieldInfo, fieldsOf, isRepeated, rulesOf } from '../fields.ts'
import type { Field, Fields, Rule } from '../format/field.ts'
import type { Group } from '../format/group.ts'
import { nearestHint } from './nearest.ts'

/** What the fields of one page may refer to. */
interface Surroundings {
  group: Group
  isDetail: boolean
  /** By name; the parent's as `parent.<name>`. */
  fields: Map<string, FieldInfo>
  parameters?: string[]
}

const sources = ['css', 'afterLabel', 'column', 'json', 'param', 'from', 'join', 'value'] as const
const elementSources: string[] = ['css', 'afterLabel', 'column']

function referencesOf({ from, join, divideBy }: Rule): [property: string, field: string][] {
  const joined = [...(join ?? '').matchAll(/\{([\w.]+)\}/g)].map((match) => ['join', match[1]])
  return [['from', from], ...joined, ['divideBy', divideBy]].filter(
    (pair): pair is [string, string] => !!pair[1],
  )
}

function* sourceIssues(rule: Rule, { group, isDetail, parameters }: Surroundings): Generator<Issue> {
  const given = sources.filter((source) => rule[source] !== undefined)
  const [first, second] = given.filter((source) => source !== 'json' || !rule.css)
  if (second)
    yield {
      path: `.${second}`,
      message: `cannot go with \`${first}\`; a rule has one source, so list two rules to try both`,
    }
  const readsItself = (!isDetail && isRepeated(group)) || rule.regex || rule.model || rule.attr
  if (!first && !readsItself) yield { path: '', message: `needs a source: ${sources.join(', ')} or regex` }
  for (const step of ['attr', 'omit'] as const)
    if (rule[step] && first && !elementSources.includes(first))
      yield { path: `.${step}`, message: `needs an element, which \`${first}\` does not give` }
  if (rule.column !== undefined && (isDetail || !group.table))
    yield { path: '.column', message: "needs the group's `table`" }
  if (rule.param && parameters && !parameters.includes(rule.param))
    yield {
      path: '.param',
      message: `"${rule.param}" is not a parameter of \`discover\`${nearestHint(rule.param, parameters)}`,
    }
}

function* referenceIssues(rule: Rule, { type }: FieldInfo, { fields }: Surroundings): Generator<Issue> {
  for (const [property, name] of referencesOf(rule))
    if (!fields.has(name))
      yield {
        path: `.${property}`,
        message: `"${name}" is not a field of this page's record${nearestHint(name, [...fields.keys()])}`,
      }
  if (!rule.divideBy) return
  const divisor = fields.get(rule.divideBy)
  if (type !== 'number') yield { path: '.divideBy', message: 'needs `type: number`' }
  if (divisor && (divisor.list || !/^(?:number|integer)$/.test(divisor.type)))
    yield { path: '.divideBy', message: `"${divisor.name}" must be one number or integer` }
}

function* typeIssues({ type: stated, format }: Rule, { type }: FieldInfo): Generator<Issue> {
  if (stated && stated !== type)
    yield { path: '.type', message: `is ${stated} here, but ${type} in an earlier rule` }
  if (!format) return
  if (!/date|time/.test(type))
    return yield { path: '.format', message: 'needs the type date, datetime or time' }
  try {
    compileValueReader({ type, format })
  } catch (error) {
    yield { path: '.format', message: messageOf(error) }
  }
}

/** The first chain of fields that leads back to its own start. */
function findCycle(fields: Map<string, Field>): string[] | undefined {
  const cleared = new Set<string>()
  const visit = (name: string, chain: string[]): string[] | undefined => {
    if (chain.includes(name)) return [...chain.slice(chain.indexOf(name)), name]
    if (cleared.has(name)) return undefined
    for (const [, next] of rulesOf(fields.get(name) ?? []).flatMap(referencesOf)) {
      const cycle = visit(next, [...chain, name])
      if (cycle) return cycle
    }
    cleared.add(name)
    return undefined
  }
  return [...fields.keys()].map((name) => visit(name, [])).find(Boolean)
}

function* pageIssues(fields: Fields, base: string, around: Surroundings): Generator<Issue> {
  for (const [name, field] of Object.entries(fields)) {
    const info = describeField(name, field)
    for (const [index, rule] of rulesOf(field).entries()) {
      const at = `${base}.${name}${Array.isArray(field) ? `[${index}]` : ''}`
      for (const { path, message } of [
        ...sourceIssues(rule, around),
        ...referenceIssues(rule, info, around),
        ...typeIssues(rule, info),
      ])
        yield { path: at + path, message }
    }
  }
  const cycle = findCycle(new Map(Object.entries(fields)))
  if (cycle) yield { path: `${base}.${cycle[0]}`, message: `depends on itself: ${cycle.join(' → ')}` }
}

/** Paths are relative to the group. A list page and a detail page are read apart, so neither sees the other's fields. */
export function* fieldIssues(group: Group, earlier: Group[], parameters?: string[]): Generator<Issue> {
  const listed = (of: Group, prefix = ''): [string, FieldInfo][] =>
    fieldsOf({ ...of, detail: undefined }).map((field) => [prefix + field.name, field])
  const inherited = earlier
    .filter(({ collection }) => collection === group.parent)
    .flatMap((parent) => listed(parent, 'parent.'))
  const fields = new Map([...listed(group), ...inherited])
  yield* pageIssues(group.fields ?? {}, '.fields', { group, isDetail: false, fields, parameters })
  if (!group.detail) return
  const detailed = new Map(listed({ collection: group.collection, fields: group.detail.fields }))
  yield* pageIssues(group.detail.fields, '.detail.fields', {
    group,
    isDetail: true,
    fields: detailed,
    parameters,
  })
}
