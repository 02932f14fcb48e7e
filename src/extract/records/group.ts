import { isRepeated, namedGroupsOf } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import type { Place } from '../faults.ts'
import { compileRecordReader, type RecordReader } from '../fields/record.ts'
import { compileIdentity } from '../identity.ts'
import { compilePointer } from '../links/pointer.ts'
import type { ExtractedRecord } from '../types.ts'
import { compileEmpty } from './empty.ts'
import { compileRecordFinder } from './find.ts'
import type { Harvest } from './harvest.ts'
import type { Scope } from './scope.ts'

/** A place where a group looked for a record, and the record if it found a sound one. */
export interface Match {
  scope: Scope
  record?: ExtractedRecord
}

export interface CompiledGroup {
  /** Index of the parent's group. */
  parent: number | undefined
  detail: RecordReader | undefined
  /** Adds the records that lie in each of the parent's matches, or in the page. */
  read(harvest: Harvest, parents: Match[] | undefined): Match[]
}

export function compileGroup(template: Template, group: Group, index: number, place: Place): CompiledGroup {
  const { collection, key, detail } = group
  const find = compileRecordFinder(group, place)
  const context = { template, captures: namedGroupsOf(group.regex ?? ''), repeated: isRepeated(group) }
  const reader = compileRecordReader(collection, group.fields ?? {}, context, place.at('fields'))
  const required = [
    ...(key ?? []),
    ...reader.fields.filter((field) => field.required).map(({ name }) => name),
  ]
  const identify = compileIdentity(template, group)
  const showsEmpty = place.compile(group, 'empty', compileEmpty)
  const detailLink = detail && place.at('detail').compile(detail, 'link', compilePointer)
  const detailContext = { template, captures: [], repeated: false }
  const parentIndex = template.extract
    .slice(0, index)
    .findLastIndex((other) => other.collection === group.parent)

  function recordIn(scope: Scope, harvest: Harvest, parent?: Match): ExtractedRecord | undefined {
    const { values, found } = reader.read(scope, parent?.record?.values)
    if (!found) return undefined
    if (parent && !parent.record) return harvest.reject(collection, `it has no parent in ${group.parent}`)
    const missing = required.find((name) => values[name] == null)
    if (missing) {
      const role = key?.includes(missing) ? 'key' : 'required'
      return harvest.reject(collection, `its ${role} field ${missing} is missing`, missing)
    }
    const parentId = parent?.record?.id
    const detailUrl = detailLink?.(scope, values)
    const record: ExtractedRecord = {
      group: index,
      id: identify(values, parentId, harvest.origin, detailUrl) as string,
      values,
    }
    if (parentId) record.parentId = parentId
    if (detailUrl) record.detailUrl = detailUrl
    return harvest.add(record, collection, key)
  }

  function read(harvest: Harvest, parents: Match[] | undefined): Match[] {
    const page: Scope = { open: harvest.open }
    const { emptyGroups } = harvest.result
    const candidates = (parents ?? [undefined]).flatMap((parent) =>
      find(parent?.scope ?? page).map((scope) => ({ scope, parent })),
    )
    // The notice of no results may itself look like a record: a row of the table, or the page's title.
    const isNotice =
      emptyGroups.includes(parentIndex) || (showsEmpty && candidates.every(({ scope }) => showsEmpty(scope)))
    const matches = candidates.map(({ scope, parent }) => ({
      scope,
      record: isNotice ? undefined : recordIn(scope, harvest, parent),
    }))
    if (!matches.some(({ record }) => record) && (emptyGroups.includes(parentIndex) || showsEmpty?.(page))) {
      emptyGroups.push(index)
    }
    return matches
  }

  return {
    parent: parentIndex < 0 ? undefined : parentIndex,
    detail:
      detail &&
      compileRecordReader(collection, detail.fields, detailContext, place.at('detail').at('fields')),
    read,
  }
}
