import { pick } from 'es-toolkit'
import { describeField, getOwnFields, isRepeated, listNamedGroups } from '../../template/fields.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { LAYOUT_PROPERTIES, type Layout } from '../records/regions/layout.ts'
import { REPAIR_SHARE } from '../weights.ts'
import { findsStrays } from './false-records.ts'
import { repairField } from './fields.ts'
import { learnLayouts, locateRecords, pickSamples, type StoredRegion } from './records.ts'
import { knownWords } from './relearn.ts'
import type { LocatedRecord, OldField, RepairedField } from './types.ts'

export interface RepairedGroup {
  layout: Layout
  fields: Map<string, RepairedField>
  pairs: LocatedRecord[]
}

export function describeOldFields(fields: Fields, { locale, timezone }: Template, group?: Group): OldField[] {
  const captures = listNamedGroups(group?.regex ?? '')
  const all = { ...Object.fromEntries(captures.map((name) => [name, {}])), ...fields }
  const repeated = group !== undefined && isRepeated(group)
  return Object.entries(all).map(([name, field]) => ({
    ...describeField(name, field),
    field,
    settings: { locale, timezone },
    captures,
    repeated,
  }))
}

export function repairFields(fields: OldField[], pairs: LocatedRecord[]): Map<string, RepairedField> {
  return new Map(fields.map((old) => [old.name, repairField(old, pairs)]))
}

export function pickLayout(group: Group): Layout {
  return Object.fromEntries(
    LAYOUT_PROPERTIES.flatMap((name) => (group[name] === undefined ? [] : [[name, group[name]]])),
  )
}

const countLost = ({ fields }: RepairedGroup): number =>
  [...fields.values()].filter(({ outcome }) => outcome === 'lost').length

/** Keeps the group's way of finding its records if that still works, and otherwise learns one. */
function repairList(group: Group, fields: OldField[], regions: StoredRegion[]): RepairedGroup | undefined {
  const samples = pickSamples(regions, fields)
  const old = pickLayout(group)
  let best: RepairedGroup | undefined
  const attempt = (layout: Layout): boolean => {
    const pairs = locateRecords(layout, samples, regions)
    if (!pairs || (best && countLost(best) === 0 && pairs.length <= best.pairs.length)) return false
    const own = layout === old ? fields : fields.map((field) => ({ ...field, captures: [], isMoved: true }))
    const repaired = { layout, pairs, fields: repairFields(own, pairs) }
    if (layout !== old && findsStrays(layout, regions, own, repaired.fields)) return false
    if (!best || (countLost(repaired) - countLost(best) || best.pairs.length - pairs.length) < 0)
      best = repaired
    return countLost(best) === 0 && best.pairs.length >= samples.length * REPAIR_SHARE.allFound
  }
  if (!attempt(old) && samples.length > 1)
    learnLayouts(samples, regions, fields.flatMap(knownWords))
      .filter((layout) => JSON.stringify(layout) !== JSON.stringify(old))
      .some(attempt)
  return best
}

/** Undefined where the group's records cannot be found again. */
export function repairRecords(
  template: Template,
  group: Group,
  regions: StoredRegion[],
): RepairedGroup | undefined {
  const fields = describeOldFields(
    pick(getOwnFields(group), Object.keys(group.fields ?? {})),
    template,
    group,
  )
  const pairs = regions.flatMap(({ scope, records }) => records.map((stored) => ({ scope, stored })))
  if (isRepeated(group) && pairs.length > 0) return repairList(group, fields, regions)
  return { layout: pickLayout(group), pairs, fields: repairFields(fields, pairs) }
}
