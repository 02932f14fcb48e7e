import { hash } from 'node:crypto'
import { describeFields, isRepeated } from '../template/fields.ts'
import type { Params } from '../template/format/common.ts'
import type { Group } from '../template/format/group.ts'
import type { Template } from '../template/format/template.ts'
import type { ListedGroup } from '../template/groups.ts'
import type { ExtractedRecord, IdentifiedRow, Value, Values } from './types.ts'

const ID_LENGTH = 22
// Children start as their parent does, so that a page's records lie together in the store's index.
const SHARED_PREFIX = 5
const RELATIVE_ID_LENGTH = 11

/**
 * The id of a record from a detail page is its owner's id, which is that of the record that links to the page, and a
 * part of its own. A detail page is read and cached without its owner, for which this placeholder stands.
 */
export const UNKNOWN_OWNER = '-'.repeat(ID_LENGTH)

export function getOwnerId(id: string): string {
  return id.slice(0, ID_LENGTH)
}

export function setOwnerId(id: string, owner: string): string {
  return owner + id.slice(ID_LENGTH)
}

/** A copy of a detail page's record, as a descendant of `owner`. */
export function adoptRecord(record: ExtractedRecord, owner: string): ExtractedRecord {
  const [id, parentId] = [setOwnerId(record.id, owner), setOwnerId(record.parentId ?? '', owner)]
  return { ...record, id, parentId, values: { ...record.values } }
}

/** What a page contributes to its records' ids. Its records share one, so that identical rows are numbered. */
export interface IdContext {
  requestKey: string
  params: Params | undefined
  occurrences: Map<string, number>
  /** Gathers the rows that are given an id. */
  identified?: IdentifiedRow[]
}

/** Gives a record's `_id`, or undefined when a part of its key is null. */
export type ComputeId = (
  values: Values,
  parentId: string | undefined,
  origin: IdContext,
  detailUrl?: string,
) => string | undefined

/** The gaps in a list are no part of an identity, as stored ids were made without them. */
function dropNullItems(value: Value = null): Value {
  return Array.isArray(value) ? value.filter((item) => item !== null) : value
}

function compileHasher(
  template: Template,
  group: ListedGroup,
): (parentId: string | undefined, identity: string) => string {
  const scope = `${group.collection}\n${template.name}\n`
  if (group.detailOf)
    return (parentId = UNKNOWN_OWNER, identity) => {
      const digest = hash('sha256', `${scope}${parentId.slice(ID_LENGTH)}\n${identity}`, 'base64url')
      return getOwnerId(parentId) + digest.slice(0, RELATIVE_ID_LENGTH)
    }
  return (parentId, identity) => {
    const digest = hash('sha256', `${scope}${parentId ?? ''}\n${identity}`, 'base64url')
    const prefix = parentId?.slice(0, SHARED_PREFIX) ?? ''
    return prefix + digest.slice(prefix.length, ID_LENGTH)
  }
}

/** Gives the id of the nth of some equal rows with no key, from 0, by the id of the first. */
export function compileNumbering(
  template: Template,
  group: Group,
): (parentId: string | undefined, first: string, nth: number) => string {
  const hashId = compileHasher(template, group)
  return (parentId, first, nth) => (nth === 0 ? first : hashId(parentId, `${first}#${nth}`))
}

export function compileIdentity(template: Template, group: Group): ComputeId {
  const identify = compileIdFormula(template, group)
  return (values, parentId, origin, detailUrl) => {
    const id = identify(values, parentId, origin, detailUrl)
    if (id) origin?.identified?.push({ id, group, values, parentId, detailUrl })
    return id
  }
}

/** Stored data depends on these ids: any change here needs a migration. */
function compileIdFormula(template: Template, group: ListedGroup): ComputeId {
  const hashId = compileHasher(template, group)
  const { key } = group
  if (key) {
    return (values, parentId) => {
      const parts = key.map((name) => dropNullItems(values[name]))
      return parts.includes(null) ? undefined : hashId(parentId, JSON.stringify(parts))
    }
  }
  if (!isRepeated(group))
    return (_values, parentId, origin) => hashId(parentId, group.detailOf ? '' : origin.requestKey)

  const number = compileNumbering(template, group)
  const tracked = describeFields({ ...group, detail: undefined })
    .filter((field) => field.track)
    .map((field) => field.name)
    .sort()
  return (values, parentId, origin, detailUrl) => {
    const filled = tracked
      .filter((name) => values[name] != null)
      .map((name) => [name, dropNullItems(values[name])])
    // A counter's value is only a page number, and records move between pages.
    const params =
      template.discover.type === 'sequence' || group.detailOf
        ? []
        : Object.entries(origin.params ?? {}).sort()
    // Rows may differ in nothing but the page that they link to.
    const first = hashId(parentId, JSON.stringify([params, filled, detailUrl]))
    const occurrence = origin.occurrences.get(first) ?? 0
    origin.occurrences.set(first, occurrence + 1)
    return number(parentId, first, occurrence)
  }
}
