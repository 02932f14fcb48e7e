import { OpenPage } from '../../extract/open-page.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { isRepeated } from '../../template/fields.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { FieldOutcome } from '../examples/shapes.ts'
import type { RepairInput, RepairResult } from '../examples/types.ts'
import { LAYOUT_PROPERTIES } from '../records/regions/layout.ts'
import { describeOldFields, pickLayout, type RepairedGroup, repairFields, repairRecords } from './group.ts'
import { repairDetailLink, repairNextLink } from './links.ts'
import { buildPreview } from './preview.ts'
import type { StoredRegion } from './records.ts'
import type { RepairedField } from './types.ts'

interface GroupResult extends RepairedGroup {
  group: Group
  outcomes: FieldOutcome[]
  /** Whether the records lie inside those of a repeated group, or are repeated themselves. */
  nests: boolean
}

/** A child's records lie in its parent's, where that is one of several on the page. */
function findRegions(
  { pages }: RepairInput,
  scopes: Scope[],
  index: number,
  parent: GroupResult | undefined,
): StoredRegion[] {
  const own = pages.map(({ records }) => records.filter(({ group }) => group === index))
  if (!parent?.nests) return scopes.map((scope, at) => ({ scope, records: own[at] ?? [] }))
  return parent.pairs.map(({ scope, stored }) => ({
    scope,
    records: own.flat().filter(({ parentId }) => parentId === stored.id),
  }))
}

/** A named group of an expression needs no entry of its own. */
function fieldsFrom(repairedGroup: Map<string, RepairedField>): Fields {
  return Object.fromEntries(
    [...repairedGroup].flatMap(([name, { field }]) => (Object.keys(field).length > 0 ? [[name, field]] : [])),
  )
}

function withLayout(group: Group, { layout, fields }: RepairedGroup): Group {
  const { collection, ...rest } = group
  const others = Object.entries(rest).filter(
    ([name]) => !LAYOUT_PROPERTIES.some((property) => property === name),
  )
  const isSame = JSON.stringify(layout) === JSON.stringify(pickLayout(group))
  const repairedGroup = fieldsFrom(fields)
  return {
    ...(isSame ? group : { collection, ...layout, ...Object.fromEntries(others) }),
    ...(Object.keys(repairedGroup).length > 0 && { fields: repairedGroup }),
  }
}

/** A string is the reason why the group cannot be repaired. */
function repairGroup(
  input: RepairInput,
  scopes: Scope[],
  index: number,
  done: GroupResult[],
): GroupResult | string {
  const { template, details = [] } = input
  const old = template.extract[index] as Group
  const { collection } = old
  const parent = done.findLast(({ group }) => group.collection === old.parent)
  const repairedGroup = repairRecords(template, old, findRegions(input, scopes, index, parent))
  if (!repairedGroup)
    return `The stored records of ${collection} could not be found on the new pages, or not told from other things`
  const group = withLayout(old, repairedGroup)
  const fields = [...repairedGroup.fields]
  if (old.detail) {
    const link = repairDetailLink(old.detail.link, repairedGroup.pairs, details)
    if (!link) return `The link to the detail pages of ${collection} could not be found`
    const pairs = details.flatMap(({ page, records }) =>
      records
        .filter((record) => record.group === index)
        .map((stored) => ({ scope: { open: new OpenPage(page) }, stored })),
    )
    const detailFields = repairFields(describeOldFields(old.detail.fields ?? {}, template), pairs)
    group.detail = { ...old.detail, link, ...(old.detail.fields && { fields: fieldsFrom(detailFields) }) }
    fields.push(...detailFields)
  }
  const outcomes = fields.map(([field, { outcome, evidence }]) => ({ collection, field, outcome, evidence }))
  const required = describeOldFields(old.fields ?? {}, template).filter((field) => field.required)
  const needed = [...(old.key ?? []), ...required.map(({ name }) => name)]
  const lost = outcomes.find(({ field, outcome }) => outcome === 'lost' && needed.includes(field))
  if (lost)
    return `No rule for ${collection}.${lost.field} could be verified, and its records cannot do without it`
  return { ...repairedGroup, group, outcomes, nests: isRepeated(old) || (parent?.nests ?? false) }
}

/** Learns a broken template again from the records that it gave, and offers only what other pages confirm. */
export function repair(input: RepairInput): RepairResult {
  const { template, pages } = input
  if (!pages.some(({ records }) => records.length > 0))
    return { reason: 'No records are stored for these pages' }
  if (template.extract.every(({ auto, fields, detail }) => auto && !fields && !detail))
    return { reason: 'The template has no selectors to repair' }
  const scopes = pages.map(({ page }): Scope => ({ open: new OpenPage(page) }))
  const groups: GroupResult[] = []
  for (const index of template.extract.keys()) {
    const result = repairGroup(input, scopes, index, groups)
    if (typeof result === 'string') return { reason: result }
    groups.push(result)
  }
  const { next } = template.discover
  const discover =
    typeof next !== 'string'
      ? template.discover
      : { ...template.discover, next: repairNextLink(next, scopes) }
  const repaired = { ...template, discover, extract: groups.map(({ group }) => group) }
  const fields = groups.flatMap(({ outcomes }) => outcomes)
  const lost = fields
    .filter(({ outcome }) => outcome === 'lost')
    .map(({ collection, field }) => `${collection}.${field}`)
  const describeStructure = ({ discover: found, extract }: typeof repaired): string =>
    JSON.stringify([found.next, extract.map((group) => [pickLayout(group), group.detail?.link])])
  if (
    !fields.some(({ outcome }) => outcome === 'repaired') &&
    describeStructure(repaired) === describeStructure(template)
  ) {
    return {
      reason:
        lost.length > 0
          ? `No new rule could be verified for ${lost.join(', ')}`
          : 'The template still reads these pages right',
    }
  }
  return { template: repaired, fields, preview: buildPreview(input, repaired, scopes) }
}
