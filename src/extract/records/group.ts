import { isRepeated, namedGroupsOf } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import type { Place } from '../faults.ts'
import { compileRecordReader, type RecordReader } from '../fields/record.ts'
import { compileIdentity, type Origin } from '../identity.ts'
import { compilePointer } from '../links/pointer.ts'
import type { OpenPage } from '../open-page.ts'
import type { ExtractedRecord, Extraction, Values } from '../types.ts'
import { compileEmpty } from './empty.ts'
import { compileRecordFinder } from './find.ts'
import type { Scope } from './scope.ts'

/** One page's extraction while its groups are read. */
export interface Harvest {
  open: OpenPage
  origin: Origin
  result: Extraction
  byId: Map<string, ExtractedRecord>
}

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
  const { collection, detail } = group
  const repeated = isRepeated(group)
  const find = compileRecordFinder(group, place)
  const context = { template, captures: namedGroupsOf(group.regex ?? ''), repeated }
  const reader = compileRecordReader(collection, group.fields ?? {}, context, place.at('fields'))
  const required = reader.fields.filter((field) => field.required).map(({ name }) => name)
  const identify = compileIdentity(template, group)
  const showsEmpty = place.compile(group, 'empty', compileEmpty)
  const detailLink = detail && place.at('detail').compile(detail, 'link', compilePointer)

  function reject({ result }: Harvest, cause: string, field?: string): undefined {
    result.rejected++
    result.problems.push({ message: `A record was rejected: ${cause}`, collection, ...(field && { field }) })
  }

  function admit(
    harvest: Harvest,
    scope: Scope,
    values: Values,
    parent?: Match,
  ): ExtractedRecord | undefined {
    if (parent && !parent.record) return reject(harvest, `it has no parent in ${group.parent}`)
    const isNull = (name: string): boolean => values[name] === null
    const missing = required.find(isNull)
    if (missing) return reject(harvest, `its required field ${missing} is missing`, missing)
    const id = identify(values, parent?.record?.id, harvest.origin)
    if (!id)
      return reject(harvest, `its key field ${group.key?.find(isNull)} is missing`, group.key?.find(isNull))

    const earlier = harvest.byId.get(id)
    if (earlier) {
      if (JSON.stringify(earlier.values) !== JSON.stringify(values)) {
        const raw = JSON.stringify(group.key?.map((name) => values[name]))
        harvest.result.problems.push({
          message: 'Two different records have the same key; the first is kept',
          collection,
          raw,
        })
      }
      return earlier
    }
    const record: ExtractedRecord = { group: index, id, values }
    if (parent?.record) record.parentId = parent.record.id
    const detailUrl = detailLink?.(scope, values)
    if (detailUrl) record.detailUrl = detailUrl
    harvest.byId.set(id, record)
    harvest.result.records.push(record)
    return record
  }

  function readIn(harvest: Harvest, outer: Scope, parent?: Match): Match[] {
    return find(outer).map((scope) => {
      // The notice of no results may itself look like a record: a row of the table, or the page's title.
      if (showsEmpty?.(scope)) return { scope }
      const { values, found } = reader.read(scope, parent?.record?.values)
      return { scope, record: found ? admit(harvest, scope, values, parent) : undefined }
    })
  }

  const parent = template.extract.slice(0, index).findLastIndex((other) => other.collection === group.parent)
  return {
    parent: parent < 0 ? undefined : parent,
    detail:
      detail &&
      compileRecordReader(
        collection,
        detail.fields,
        { template, captures: [], repeated: false },
        place.at('detail').at('fields'),
      ),
    read(harvest, parents) {
      const page: Scope = { open: harvest.open }
      const matches = parents
        ? parents.flatMap((each) => readIn(harvest, each.scope, each))
        : readIn(harvest, page)
      if (showsEmpty && !matches.some(({ record }) => record) && showsEmpty(page))
        harvest.result.emptyGroups.push(index)
      return matches
    },
  }
}
