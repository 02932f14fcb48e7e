// A record with no key is known by its values, which an edit of the template may change. Until the whole site
// has been read again, a row that seems new is therefore first looked for among the records of earlier versions.

import { getValue } from '../../extract/record-values.ts'
import type { Values } from '../../extract/types.ts'
import { listCrawls } from '../../store/crawl/crawls.ts'
import { type PredecessorRow, scanPredecessors } from '../../store/crawl/predecessors.ts'
import type { DbContext } from '../../store/store.ts'
import { loadVersions } from '../../store/templates.ts'
import { describeFields, isKeyless, listReferences, listRules } from '../../template/fields.ts'
import type { Params } from '../../template/format/common.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { indexOfGroup, listGroups } from '../../template/groups.ts'
import { describeRules } from '../../template/rewrite-fields.ts'
import type { CrawlPlan } from '../plan.ts'
import { scoreSimilarity, tokenize } from './similarity.ts'

/** Bounds the work for one row where very many records resemble it. */
const MAX_CANDIDATES = 200

/** A row of a page, under its parent's stored id. */
export interface NewRow {
  values: Values
  parentId: string | undefined
  pageKey: string
  params: Params | undefined
}

export interface PredecessorMatch {
  id: string
  score: number
}

interface Predecessor extends Pick<PredecessorRow, 'id' | 'num' | 'page_key' | 'last_seen'> {
  bucket: string
  tokens: string[][]
}

/** One group's records from earlier versions, indexed by what they must share with a row, and by their words. */
export class PredecessorIndex {
  readonly #same: string[]
  readonly #edited: string[]
  readonly #usesParams: boolean
  readonly #byId = new Map<string, Predecessor>()
  readonly #byTerm = new Map<string, Predecessor[]>()

  /** The `same` fields are read as they were; the values of the `edited` ones may differ. */
  constructor(template: Template, same: string[], edited: string[]) {
    this.#same = same
    this.#edited = edited
    this.#usesParams = template.discover.type !== 'sequence' && edited.length > 0
  }

  #describe({ values, parentId, pageKey, params }: NewRow): {
    bucket: string
    tokens: string[][]
    terms: string[]
  } {
    const given = this.#usesParams ? Object.entries(params ?? {}).sort() : []
    const bucket = JSON.stringify([parentId, given, this.#same.map((name) => getValue(values, name))])
    const tokens = this.#edited.map((name) => tokenize(getValue(values, name)))
    const whole = tokens.filter((field) => field.length > 0).map((field) => `=${field}`)
    const terms = [...new Set(['', ` ${pageKey}`, ...whole, ...tokens.flat()])].map((term) => bucket + term)
    return { bucket, tokens, terms }
  }

  add({ fields, parent_id, request, ...row }: PredecessorRow): void {
    const { bucket, tokens, terms } = this.#describe({
      values: JSON.parse(fields),
      parentId: parent_id ?? undefined,
      pageKey: row.page_key,
      params: JSON.parse(request ?? '{}').params,
    })
    const predecessor: Predecessor = { ...row, bucket, tokens }
    this.#byId.set(row.id, predecessor)
    for (const term of terms) {
      const holders = this.#byTerm.get(term)
      if (holders) holders.push(predecessor)
      else this.#byTerm.set(term, [predecessor])
    }
  }

  has(id: string): boolean {
    return this.#byId.has(id)
  }

  /** Whether the fields that are read as before allow that the row is this record. */
  allows(row: NewRow, id: string): boolean {
    return this.#byId.get(id)?.bucket === this.#describe(row).bucket
  }

  /** The records that the row may be. Of equal scores, the last seen comes first, and then the first stored. */
  findCandidates(row: NewRow): PredecessorMatch[] {
    const { tokens, terms } = this.#describe(row)
    const shortlist = new Set<Predecessor>()
    const holders = terms.map((term) => this.#byTerm.get(term) ?? []).sort((a, b) => a.length - b.length)
    for (const list of holders) {
      if (shortlist.size > 0 && shortlist.size + list.length > MAX_CANDIDATES) break
      for (const predecessor of list.slice(0, MAX_CANDIDATES)) shortlist.add(predecessor)
    }
    return [...shortlist]
      .sort((a, b) => b.last_seen - a.last_seen || a.num - b.num)
      .flatMap(({ id, page_key, tokens: before }) => {
        // A contradiction in any field makes the sum NaN.
        const score = tokens.reduce(
          (sum, now, index) => sum + (scoreSimilarity(now, before[index] ?? []) ?? Number.NaN),
          0,
        )
        const hasEvidence = score > 0 || (score === 0 && (this.#same.length > 0 || this.#edited.length === 0))
        return hasEvidence ? [{ id, score: score + (page_key === row.pageKey ? 0.001 : 0) }] : []
      })
  }
}

function listFields(group: Group): string[] {
  return describeFields({ ...group, detail: undefined })
    .filter(({ track }) => track)
    .map(({ name }) => name)
}

/** The identifying fields whose values an earlier version may have read otherwise, and whether ids can differ at all. */
function compareWith(
  earlier: Template,
  template: Template,
  group: Group,
): { edited: string[]; differs: boolean } {
  const own = ({ collection }: Group): boolean => collection === group.collection
  const nth = listGroups(template).slice(0, indexOfGroup(template, group)).filter(own).length
  const old = listGroups(earlier).filter(own)[nth]
  const frame = (
    { locale, timezone }: Template,
    { each, until, since, stack, regex, table, json, within }: Group,
  ): string => JSON.stringify([locale, timezone, each, until, since, stack, regex, table, json, within])
  const names = listFields(group)
  if (!old || frame(earlier, old) !== frame(template, group)) return { edited: names, differs: true }
  const oldNames = listFields(old)
  const changed = names.filter(
    (name) => !oldNames.includes(name) || describeRules(old, name) !== describeRules(group, name),
  )
  const derived = names.filter((name) =>
    listRules(group.fields?.[name] ?? {}).some((rule) => listReferences(rule).length > 0),
  )
  const differs = changed.length > 0 || old.detail?.link !== group.detail?.link
  return { edited: differs ? [...changed, ...derived] : [], differs }
}

/** By the index of each group whose computed ids an edit may have changed. */
export async function indexPredecessors(
  reader: DbContext,
  { template, version }: CrawlPlan,
): Promise<Map<number, PredecessorIndex>> {
  const indexes = new Map<number, PredecessorIndex>()
  const [lastComplete] = await listCrawls(
    reader,
    { template: template.name, statuses: ['done'], unnarrowed: true },
    1,
  )
  const settled = lastComplete?.version ?? 0
  if (settled === version) return indexes
  const earlier = (await loadVersions(reader, template.name)).filter(
    (old) => old.version >= settled && old.version < version,
  )
  /** By collection, the first version that reads it as this one does. */
  const since = new Map<string, number>()
  for (const [index, group] of listGroups(template).entries()) {
    const differences = (isKeyless(group) ? earlier : [])
      .map((old) => ({ version: old.version, ...compareWith(old.template, template, group) }))
      .filter(({ differs }) => differs)
    // A child's id is computed from its parent's.
    const first = Math.max(
      since.get(group.parent as string) ?? 0,
      ...differences.map((old) => old.version + 1),
    )
    if (first === 0) continue
    since.set(group.collection, first)
    const edited = [...new Set(differences.flatMap((old) => old.edited))]
    const same =
      group.key ?? (isKeyless(group) ? listFields(group).filter((name) => !edited.includes(name)) : [])
    const predecessors = new PredecessorIndex(template, same, edited)
    for await (const rows of scanPredecessors(reader, template.name, group.collection, first)) {
      for (const row of rows) predecessors.add(row)
    }
    indexes.set(index, predecessors)
  }
  return indexes
}
