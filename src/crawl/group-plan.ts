import { hash } from 'node:crypto'
import { compileSelector, type Selector } from '../document/select.ts'
import { accumulates, hasDatedIds } from '../template/crawl-time.ts'
import {
  describeFields,
  type FieldInfo,
  getOwnFields,
  isGiven,
  isRepeated,
  listRules,
} from '../template/fields.ts'
import type { Template } from '../template/format/template.ts'
import type { ListedGroup } from '../template/groups.ts'
import { listGroups, listMergedFields } from '../template/groups.ts'
import { fieldTypes } from '../types/registry.ts'
import { findPositionalColumns, type PositionalColumns } from './inspect/columns.ts'

export interface FieldPlan extends FieldInfo {
  /** Only what a page holds fills it, so it shows whether the page still is that page. */
  fromPage: boolean
  /** It is neither a constant nor a parameter. */
  varies: boolean
  onDetailPage: boolean
  isKey: boolean
  /** Changes with the way in which the field is read. Its old values then say nothing about the new. */
  ruleHash: string
}

/** What a crawl needs to know about a group in order to judge its records. */
export interface GroupPlan {
  collection: string
  repeated: boolean
  /** Its records are the entries of a list, and have no parent. */
  isList: boolean
  isChild: boolean
  parent: string | undefined
  /** For a group that is read from a detail page, the index of the group that links to that page. */
  owner: number | undefined
  /** The field by which its records expire. */
  expires: string | undefined
  /** The list fields that hold the values of every page that has the record. */
  mergedFields: string[]
  hasKey: boolean
  /** A field takes its value from the request, so one page gives other records for other requests. */
  usesParams: boolean
  /** An entry may turn up on any page of the crawl, as no parameter of the request is part of its id. */
  mayMove: boolean
  accumulates: boolean
  /** The crawl's time is part of its ids, so a later crawl gives the same rows other ids. */
  hasDatedIds: boolean
  /** It picks only some of the rows that look alike, so a row may leave it and stay on the page. */
  filtersRows: boolean
  /** Its records are found in the page's source rather than in its tree. */
  readsSource: boolean
  /** A field names the currency, so amounts may be in any. */
  namesCurrency: boolean
  /** Changes with anything that decides which records the group gives. */
  ruleHash: string
  /** The selector of a list whose rows are all meant to be read. */
  rows: Selector | undefined
  /** A row that is sold out stays a record, with a null value. */
  keepsSoldOut: boolean
  /** Set if it picks a table's cells by position. */
  columns: PositionalColumns | undefined
  fields: Map<string, FieldPlan>
  /** The tracked fields that its own page fills. */
  content: FieldPlan[]
}

const ROW_FILTER = /:(?:not|has|i?contains|first|last|nth|eq|lt|gt|even|odd)|\[\s*(?:\?|-?\d*:)/

const shortHash = (value: unknown): string => hash('sha1', JSON.stringify(value), 'base64url').slice(0, 8)

function planGroup(group: ListedGroup, template: Template): GroupPlan {
  const { locale, discover } = template
  const definitions = new Map(Object.entries({ ...getOwnFields(group), ...group.detail?.fields }))
  const isParam = (name: string): boolean =>
    listRules(definitions.get(name) ?? {}).some(({ param }) => param !== undefined)
  const fields = describeFields(group).map((field): FieldPlan => {
    const rules = listRules(definitions.get(field.name) ?? {})
    return {
      ...field,
      fromPage: !rules.some(isGiven),
      varies: !rules.some((rule) => (rule.param ?? rule.value ?? rule.crawl) !== undefined),
      onDetailPage: Object.hasOwn(group.detail?.fields ?? {}, field.name),
      isKey: group.key?.includes(field.name) ?? false,
      ruleHash: shortHash([rules, locale, group.regex]),
    }
  })
  const filtersRows = group.limit !== undefined || ROW_FILTER.test(group.each ?? group.json ?? '')
  return {
    collection: group.collection,
    repeated: isRepeated(group),
    isList: isRepeated(group) && !group.parent,
    isChild: group.parent !== undefined,
    parent: group.parent,
    owner: group.detailOf?.group,
    expires: group.expires,
    mergedFields: listMergedFields(group),
    usesParams: fields.some(({ name }) => isParam(name)),
    mayMove: isRepeated(group) && !group.parent && discover.type !== 'form' && !group.key?.some(isParam),
    accumulates: accumulates(template, group),
    hasDatedIds: hasDatedIds(template, group),
    hasKey: group.key !== undefined,
    filtersRows,
    rows: group.each && !group.parent && !filtersRows ? compileSelector(group.each) : undefined,
    readsSource: (group.json ?? group.regex) !== undefined,
    namesCurrency: fields.some(({ name, type }) => fieldTypes[type].isCurrency || /currency/i.test(name)),
    ruleHash: shortHash([group, locale]),
    keepsSoldOut: fields.some(
      ({ name, required }) =>
        !required &&
        listRules(definitions.get(name) ?? {}).some(({ map = {} }) => Object.values(map).includes(null)),
    ),
    columns: findPositionalColumns(group),
    fields: new Map(fields.map((field) => [field.name, field])),
    content: fields.filter(({ fromPage, track, onDetailPage }) => fromPage && track && !onDetailPage),
  }
}

export function planGroups(template: Template): GroupPlan[] {
  return listGroups(template).map((group) => planGroup(group, template))
}

/** The tracked fields that a record's own page fills, or its detail page. */
export function listPageFields(group: GroupPlan, isDetailPage: boolean): FieldPlan[] {
  if (!isDetailPage) return group.content
  return [...group.fields.values()].filter(
    ({ fromPage, track, onDetailPage }) => fromPage && track && onDetailPage,
  )
}

export function isNumeric({ type, list }: FieldInfo): boolean {
  return !list && fieldTypes[type].isNumeric
}

export function isText({ type, list }: FieldInfo): boolean {
  return !list && fieldTypes[type].isFreeText
}

/** The collections from detail pages whose records are removed along with their owners. */
export function listOwnedCollections(groups: GroupPlan[]): string[] {
  return groups.flatMap(({ collection, owner, accumulates }) =>
    owner !== undefined && !accumulates ? collection : [],
  )
}
