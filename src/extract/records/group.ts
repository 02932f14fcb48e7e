import { getOwnFields, isRepeated, listNamedGroups } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups, listMergedFields } from '../../template/groups.ts'
import { fieldTypes } from '../../types/registry.ts'
import { readAuto } from '../auto/index.ts'
import { compileRowSampler, MISSED_AMOUNT, showsAmount } from '../fields/currencies.ts'
import { derivesNumbers } from '../fields/merged-numerals.ts'
import { compileRecordReader, type RecordReader, type RecordResult } from '../fields/record.ts'
import { compileIdentity } from '../identity.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { compileLandmarks } from '../landmarks.ts'
import { MAX_RECORD_LENGTH } from '../limits.ts'
import { compileLinkFinder } from '../links/link-finder.ts'
import type { ExtractedRecord, Problem, Rejection } from '../types.ts'
import { compileEmptyTest } from './empty.ts'
import type { ExtractionBuilder } from './extraction-builder.ts'
import { compileRecordFinder } from './find.ts'
import type { Scope } from './scope.ts'

/** A place where a group looked for a record, and the record if it found a sound one. */
export interface GroupMatch {
  scope: Scope
  record?: ExtractedRecord
  rejected?: Rejection['cause']
}

export interface CompiledGroup {
  /** Index of the parent's group. */
  parent: number | undefined
  detail: RecordReader | undefined
  /** Adds the records that lie in each of the parent's matches, or in the page. */
  read(builder: ExtractionBuilder, parents: GroupMatch[] | undefined): GroupMatch[]
}

export function compileGroup(
  template: Template,
  group: Group,
  index: number,
  issues: IssueCollector,
): CompiledGroup {
  const { collection, key, detail } = group
  const find = compileRecordFinder(group, issues)
  const context = {
    collection,
    template,
    captures: listNamedGroups(group.regex ?? ''),
    repeated: isRepeated(group),
    derivesNumbers: derivesNumbers(template),
  }
  const fields = getOwnFields(group)
  const reader = compileRecordReader(fields, context, issues.at('fields'))
  const required = [
    ...(key ?? []),
    ...reader.fields.filter((field) => field.required).map(({ name }) => name),
  ]
  const lists = listMergedFields(group)
  const tracked = reader.fields
    .filter(({ name, track }) => track && !lists.includes(name))
    .map(({ name }) => name)
  const findLandmarks = context.repeated || group.parent ? undefined : compileLandmarks(fields)
  const absence = context.repeated ? 'absent' : 'otherPage'
  const amounts = context.repeated ? reader.fields.filter(({ type }) => fieldTypes[type].isFloat) : []
  const amount = amounts.find(({ list }) => !list)
  const sampleRow = amount && compileRowSampler(`${collection}.${amount.name}`, template.locale)
  const identify = compileIdentity(template, group)
  const isEmptyResult = issues.compile(group, 'empty', compileEmptyTest)
  const detailLink = detail && issues.at('detail').compile(detail, 'link', compileLinkFinder)
  const detailContext = { ...context, captures: [], repeated: false }
  const parentIndex = listGroups(template)
    .slice(0, index)
    .findLastIndex((other) => other.collection === group.parent)

  function explainRejection(
    { values, answered, length }: RecordResult,
    problems: Problem[],
    earlierProblems: number,
    parent: GroupMatch | undefined,
  ): { cause: Rejection['cause']; reason: string; field?: string } | undefined {
    if (parent && !parent.record)
      return { cause: parent.rejected ?? 'absent', reason: `it has no parent in ${group.parent}` }
    if (length > MAX_RECORD_LENGTH)
      return {
        cause: 'unreadable',
        reason: `it has ${length} characters, and a record may have ${MAX_RECORD_LENGTH}`,
      }
    const field = required.find((name) => values[name] == null)
    if (field === undefined) return undefined
    const isUnreadable = problems.slice(earlierProblems).some((problem) => problem.field === field)
    return {
      cause: answered?.includes(field) ? 'excluded' : isUnreadable ? 'unreadable' : absence,
      reason: `its ${key?.includes(field) ? 'key' : 'required'} field ${field} ${isUnreadable ? 'cannot be read. If its text means "none", `map` it to null' : 'is missing'}`,
      field,
    }
  }

  function readMatch(scope: Scope, builder: ExtractionBuilder, parent?: GroupMatch): GroupMatch {
    if (scope.error) {
      builder.reject(
        { cause: 'unreadable' },
        { message: `A part of the file was not read: ${scope.error}`, collection },
      )
      return { scope, rejected: 'unreadable' }
    }
    if (group.auto && !readAuto(scope.open, group.auto)) {
      const message = `The page is not about one ${group.auto}. If a script draws it, set \`fetch.render\``
      builder.reject({ cause: 'otherPage' }, { message, collection })
      return { scope, rejected: 'otherPage' }
    }
    const { problems } = builder.open
    const earlierProblems = problems.length
    const read = reader.read(scope, parent?.record?.values)
    const { values, answered } = read
    if (!read.found) return { scope, rejected: answered ? 'excluded' : undefined }
    const parentId = parent?.record?.id
    const rejection = explainRejection(read, problems, earlierProblems, parent)
    if (rejection) {
      const { cause, reason, field } = rejection
      const hasId = (key !== undefined || !context.repeated) && (!parent || parent.record)
      const id = hasId ? identify(values, parentId, builder.origin) : undefined
      builder.reject(
        { id, cause },
        { message: `A record was rejected: ${reason}`, collection, ...(field && { field }) },
      )
      return { scope, rejected: cause }
    }
    const detailUrl = detailLink?.(scope, values)
    const record: ExtractedRecord = {
      group: index,
      id: identify(values, parentId, builder.origin, detailUrl) as string,
      values,
    }
    if (parentId) record.parentId = parentId
    if (detailUrl) record.detailUrl = detailUrl
    if (amount && values[amount.name] !== null) sampleRow?.(scope)
    else if (
      amount &&
      !answered &&
      problems.length === earlierProblems &&
      amounts.every(({ name }) => values[name] === null) &&
      showsAmount(scope)
    )
      problems.push({ message: MISSED_AMOUNT, collection, field: amount.name })
    if (answered) record.answered = answered
    if (findLandmarks) builder.result.landmarks ??= findLandmarks(builder.open, values)
    return { scope, record: builder.add(record, collection, key ?? [], tracked, lists) }
  }

  function read(builder: ExtractionBuilder, parents: GroupMatch[] | undefined): GroupMatch[] {
    const page: Scope = { open: builder.open }
    const { emptyGroups } = builder.result
    const candidates = (parents ?? [undefined]).flatMap((parent) =>
      find(parent?.scope ?? page).map((scope) => ({ scope, parent })),
    )
    // The notice of no results may itself look like a record: a row of the table, or the page's title.
    const isNotice =
      emptyGroups.includes(parentIndex) ||
      (isEmptyResult && candidates.every(({ scope }) => isEmptyResult(scope)))
    const matches = candidates.map(
      ({ scope, parent }): GroupMatch => (isNotice ? { scope } : readMatch(scope, builder, parent)),
    )
    const excludesAll = matches.length > 0 && matches.every(({ rejected }) => rejected === 'excluded')
    if (
      !matches.some(({ record }) => record) &&
      (excludesAll || emptyGroups.includes(parentIndex) || isEmptyResult?.(page))
    ) {
      emptyGroups.push(index)
    }
    return matches
  }

  return {
    parent: parentIndex < 0 ? undefined : parentIndex,
    detail:
      detail && compileRecordReader(detail.fields ?? {}, detailContext, issues.at('detail').at('fields')),
    read,
  }
}
