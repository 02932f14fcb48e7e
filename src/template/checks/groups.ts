import type { Issue } from '../../errors.ts'
import { describeFields, type FieldInfo, getOwnFields, listNamedGroups, listRules } from '../fields.ts'
import type { Group } from '../format/group.ts'
import type { ListedGroup } from '../groups.ts'
import { getGroupPath, listGroups } from '../groups.ts'
import { templateLimits } from '../limits.ts'
import { didYouMean } from './did-you-mean.ts'
import { checkFields } from './fields.ts'
import { checkName } from './names.ts'

function* checkSelection(group: Group): Generator<Issue> {
  const [first, second] = (['each', 'regex', 'table', 'json', 'auto'] as const).filter(
    (way) => group[way] !== undefined,
  )
  const hint = second === 'json' ? '; `within` says where the JSON is' : ''
  if (second)
    yield {
      path: `.${second}`,
      message: `cannot go with \`${first}\`; a group finds its records in one way${hint}`,
    }
  for (const extent of ['until', 'since', 'stack'] as const)
    if (group[extent] && !group.each) yield { path: `.${extent}`, message: 'needs `each`' }
  if (group.stack && (group.until || group.since))
    yield { path: '.stack', message: 'cannot go with `until` or `since`' }
  const rules = Object.values(group.fields ?? {}).flatMap(listRules)
  if (group.table?.unpivot && !rules.some(({ cell }) => cell))
    yield { path: '.table.unpivot', message: 'needs a field with `cell: value` or `cell: header`' }
  if (group.within && !group.json && !group.regex)
    yield { path: '.within', message: 'needs `json` or `regex`' }
}

function* checkKey(group: Group, fields: FieldInfo[]): Generator<Issue> {
  const names = fields.map(({ name }) => name)
  for (const [index, name] of (group.key ?? []).entries()) {
    const path = `.key[${index}]`
    if (!names.includes(name))
      yield { path, message: `"${name}" is not a field of this group${didYouMean(name, names)}` }
    else if (Object.hasOwn(group.detail?.fields ?? {}, name))
      yield { path, message: `"${name}" comes from the detail page, but a key must be on the list page` }
    else if (group.key?.indexOf(name) !== index) yield { path, message: `"${name}" is given twice` }
  }
}

function* checkParent({ parent, collection }: Group, earlier: Group[]): Generator<Issue> {
  if (parent === undefined) return
  const names = earlier.map((group) => group.collection)
  if (parent === collection) yield { path: '.parent', message: 'a collection cannot be its own parent' }
  else if (!names.includes(parent))
    yield {
      path: '.parent',
      message: `"${parent}" is not the collection of an earlier group${didYouMean(parent, names)}`,
    }
}

function fieldPath({ auto, fields = {}, detail }: Group, name: string): string {
  if (Object.hasOwn(detail?.fields ?? {}, name)) return `.detail.fields.${name}`
  return Object.hasOwn(fields, name) ? `.fields.${name}` : auto ? '.auto' : '.regex'
}

function* checkConsistency(group: Group, fields: FieldInfo[], earlier: Group[]): Generator<Issue> {
  const typeName = ({ type, list }: FieldInfo): string => (list ? `a list of ${type}` : type)
  const siblings = earlier.filter(({ collection }) => collection === group.collection)
  const types = new Map(siblings.flatMap(describeFields).map((field) => [field.name, typeName(field)]))
  for (const field of fields) {
    const other = types.get(field.name) ?? typeName(field)
    const message = `is ${typeName(field)} here, but ${other} in an earlier group of ${group.collection}`
    if (other !== typeName(field)) yield { path: fieldPath(group, field.name), message }
  }
  if (group.parent && siblings.some(({ parent }) => parent && parent !== group.parent))
    yield { path: '.parent', message: `an earlier group gives ${group.collection} another parent` }
}

function* checkExpires(group: Group, fields: FieldInfo[], earlier: Group[]): Generator<Issue> {
  const { expires, collection } = group
  const path = '.expires'
  if (earlier.some((other) => other.collection === collection && other.expires !== expires))
    yield { path, message: `must be the same in all groups of ${collection}` }
  if (expires === undefined) return
  const names = fields.map(({ name }) => name)
  const field = fields.find(({ name }) => name === expires)
  if (!field)
    yield { path, message: `"${expires}" is not a field of this group${didYouMean(expires, names)}` }
  else if (field.list || (field.type !== 'date' && field.type !== 'datetime'))
    yield { path, message: `"${expires}" must be one date or datetime` }
}

/** A collection's records come either from detail pages or from other pages, as they are removed by different rules. */
function* checkDetail(group: ListedGroup, earlier: ListedGroup[]): Generator<Issue> {
  const { detail, detailOf, collection, parent } = group
  if (detail && !detail.fields && !detail.extract)
    yield { path: '.detail', message: 'needs `fields` or `extract`' }
  if (detailOf && earlier.some((other) => other.collection === collection && !other.detailOf))
    yield {
      path: '.collection',
      message: `${collection} is read outside \`detail\` too. Give one of the two another name`,
    }
  const hasLateExpiry = (other: Group): boolean =>
    other.collection === parent && Object.hasOwn(other.detail?.fields ?? {}, other.expires ?? '')
  if (!detailOf && earlier.some(hasLateExpiry))
    yield {
      path: '.parent',
      message: `${parent} expires by a field of its detail page, so its children must be in \`detail.extract\``,
    }
}

/** The groups that a group may name as its parent, each with the fields that it has on the group's own page. */
function listPossibleParents({ detailOf }: ListedGroup, earlier: ListedGroup[]): Group[] {
  if (!detailOf) return earlier
  const { collection, detail } = earlier[detailOf.group] as Group
  return [
    { collection, fields: detail?.fields },
    ...earlier.filter((other) => other.detailOf?.group === detailOf.group),
  ]
}

/** Paths are relative to the group. */
function* checkGroup(group: ListedGroup, earlier: ListedGroup[], parameters?: string[]): Generator<Issue> {
  const fields = describeFields(group)
  if (fields.length === 0) yield { path: '.fields', message: 'a group needs at least one field' }
  if (fields.length > templateLimits.fieldsPerGroup)
    return yield {
      path: '.fields',
      message: `a group may have ${templateLimits.fieldsPerGroup} fields at most`,
    }

  const collectionError = checkName(group.collection, 'collection')
  if (collectionError) yield { path: '.collection', message: collectionError }
  const listed = [...Object.keys(getOwnFields(group)), ...listNamedGroups(group.regex ?? '')]
  for (const { name } of fields) {
    const path = fieldPath(group, name)
    const isDoubled = path.startsWith('.detail') && listed.includes(name)
    const message = isDoubled ? 'is a field of the list page too' : checkName(name, 'field')
    if (message) yield { path, message }
  }
  yield* checkSelection(group)
  yield* checkKey(group, fields)
  const parents = listPossibleParents(group, earlier)
  yield* checkParent(group, parents)
  yield* checkExpires(group, fields, earlier)
  yield* checkDetail(group, earlier)
  yield* checkConsistency(group, fields, earlier)
  yield* checkFields(group, parents, parameters)
}

/** `parameters` are those of the discovery model, where it tells them. */
export function checkGroups(extract: Group[], parameters?: string[]): Issue[] {
  const groups = listGroups({ extract })
  if (groups.length > templateLimits.groups)
    return [{ path: 'extract', message: `a template may have ${templateLimits.groups} groups at most` }]
  return groups.flatMap((group, index) =>
    Array.from(checkGroup(group, groups.slice(0, index), parameters), (issue) => ({
      ...issue,
      path: getGroupPath({ extract }, group) + issue.path,
    })),
  )
}
