import { describeField, isRepeated, listNamedGroups } from '../../template/fields.ts'
import type { Fields } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { LAYOUT_PROPERTIES, type Layout } from '../lists/types.ts'
import { mendField } from './fields.ts'
import { newLayouts, pairsUnder, type Region, samplesOf } from './records.ts'
import { wordsOf } from './relearn.ts'
import { findsStrays } from './strays.ts'
import type { Mended, OldField, Pair } from './types.ts'

export interface MendedGroup {
  layout: Layout
  fields: Map<string, Mended>
  pairs: Pair[]
}

export function oldFieldsOf(fields: Fields, { locale, timezone }: Template, group?: Group): OldField[] {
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

export function mendFields(fields: OldField[], pairs: Pair[]): Map<string, Mended> {
  return new Map(fields.map((old) => [old.name, mendField(old, pairs)]))
}

export function layoutOf(group: Group): Layout {
  return Object.fromEntries(
    LAYOUT_PROPERTIES.flatMap((name) => (group[name] === undefined ? [] : [[name, group[name]]])),
  )
}

const lostIn = ({ fields }: MendedGroup): number =>
  [...fields.values()].filter(({ outcome }) => outcome === 'lost').length

/** Keeps the group's way of finding its records if that still works, and otherwise learns one. */
function mendList(group: Group, fields: OldField[], regions: Region[]): MendedGroup | undefined {
  const samples = samplesOf(regions, fields)
  const old = layoutOf(group)
  let best: MendedGroup | undefined
  const attempt = (layout: Layout): boolean => {
    const pairs = pairsUnder(layout, samples, regions)
    if (!pairs || (best && lostIn(best) === 0 && pairs.length <= best.pairs.length)) return false
    const own = layout === old ? fields : fields.map((field) => ({ ...field, captures: [], isMoved: true }))
    const mended = { layout, pairs, fields: mendFields(own, pairs) }
    if (layout !== old && findsStrays(layout, regions, own, mended.fields)) return false
    if (!best || (lostIn(mended) - lostIn(best) || best.pairs.length - pairs.length) < 0) best = mended
    return lostIn(best) === 0 && best.pairs.length >= samples.length * 0.9
  }
  if (!attempt(old) && samples.length > 1)
    newLayouts(samples, regions, fields.flatMap(wordsOf))
      .filter((layout) => JSON.stringify(layout) !== JSON.stringify(old))
      .some(attempt)
  return best
}

/** Undefined where the group's records cannot be found again. */
export function mendGroup(template: Template, group: Group, regions: Region[]): MendedGroup | undefined {
  const fields = oldFieldsOf(group.fields ?? {}, template, group)
  const pairs = regions.flatMap(({ scope, records }) => records.map((stored) => ({ scope, stored })))
  if (isRepeated(group) && pairs.length > 0) return mendList(group, fields, regions)
  return { layout: layoutOf(group), pairs, fields: mendFields(fields, pairs) }
}
