import { uniq } from 'es-toolkit'
import Papa from 'papaparse'
import { chooseRoles, type FieldValues, type MatchField, SAMPLE_SIZE } from '../../src/match/fields.ts'
import { Linker } from '../../src/match/linker.ts'
import { bytesOf, truthOf } from '../../test/support/corpus.ts'
import { f1, isHeldOut, type ReportRow } from './score.ts'

interface LabelledFile {
  site: string
  file: string
  pairs?: [string, string][]
  /** If given, only pairs with one of these records are scored. */
  labelled: string[] | null
}

export interface MatchingSet {
  name: string
  fields: MatchField[]
  /** The records of each of the two sites. Their `id` is not among the fields. */
  sites: FieldValues[][]
  pairs: string[][]
  labelled: Set<string>
}

const TARGETS: Record<string, number> = { hotels: 98, restaurants: 99, electronics: 94, software: 73 }
const NUMBER_FIELDS = ['price', 'stars']

function readRecords(file: string): FieldValues[] {
  return Papa.parse<FieldValues>(bytesOf('matching', file).toString(), {
    header: true,
    skipEmptyLines: true,
    transform: (text, name) =>
      text === '' ? null : NUMBER_FIELDS.includes(String(name)) ? Number.parseFloat(text) : text,
  }).data
}

export function loadSets(): MatchingSet[] {
  const files: LabelledFile[] = truthOf('matching').pages
  return Object.keys(TARGETS).map((name) => {
    const own = files.filter(({ site }) => site === name)
    const sites = own.map(({ file }) => readRecords(file))
    return {
      name,
      fields: Object.keys(sites[0][0])
        .filter((field) => field !== 'id')
        .map((field) => ({ name: field, type: NUMBER_FIELDS.includes(field) ? 'number' : 'string' })),
      sites,
      pairs: own[0].pairs ?? [],
      labelled: new Set(own.flatMap(({ labelled }) => labelled ?? [])),
    }
  })
}

/** The ids of each linked pair, the first site's first. */
export function linkSet({ fields, sites }: MatchingSet): string[][] {
  const records = sites.flatMap((site, source) => site.map((values) => ({ source: String(source), values })))
  const samples = sites.map((site) => site.slice(0, SAMPLE_SIZE))
  const linker = new Linker(chooseRoles(fields, samples), records.length)
  for (const [num, { source, values }] of records.entries()) linker.put(num, source, values)
  for (const _ of linker.update());
  return [...records.keys()]
    .flatMap((num) => linker.listLinks(num))
    .filter(({ status }) => status === 'linked')
    .map(({ a, b }) => [String(records[a].values.id), String(records[b].values.id)])
}

function isLabelled({ labelled }: MatchingSet, ids: string[]): boolean {
  return labelled.size === 0 || ids.some((id) => labelled.has(id))
}

/** Percentages, over the pairs whose first record `isScored`. */
export function scorePairs(
  set: MatchingSet,
  linked: string[][],
  isScored: (id: string) => boolean = () => true,
): { f1: number; precision: number } {
  const wanted = new Set(set.pairs.filter(([a]) => isScored(a)).map(String))
  const found = linked.filter((ids) => isScored(ids[0]) && isLabelled(set, ids))
  const right = found.filter((ids) => wanted.has(String(ids))).length
  return { f1: 100 * f1(right, found.length, wanted.size), precision: (100 * right) / found.length }
}

/** The set with one record of each pair left out, so that every link is wrong. */
function removePartners(set: MatchingSet): MatchingSet {
  const firsts = uniq(set.pairs.map(([a]) => a))
  const gone = new Set(set.pairs.map((pair) => pair[firsts.indexOf(pair[0]) % 2]))
  return { ...set, sites: set.sites.map((site) => site.filter(({ id }) => !gone.has(String(id)))) }
}

function countWrongLinks(set: MatchingSet): ReportRow {
  const linked = linkSet(removePartners(set))
  return {
    work: `Matching: ${set.name}, links with no partners`,
    score: linked.filter((ids) => isLabelled(set, ids)).length,
    below: true,
  }
}

export function run(): ReportRow[] {
  return loadSets().flatMap((set) => {
    const linked = linkSet(set)
    const whole = scorePairs(set, linked)
    const tuned = scorePairs(set, linked, (id) => !isHeldOut(id))
    const heldOut = scorePairs(set, linked, isHeldOut)
    const rows = (['f1', 'precision'] as const).map((measure) => ({
      work: `Matching: ${set.name}, ${measure === 'f1' ? 'F1' : measure}`,
      score: tuned[measure],
      heldOut: heldOut[measure],
      target: measure === 'f1' ? TARGETS[set.name] : set.name === 'hotels' ? 99 : undefined,
      note: `${whole[measure].toFixed(1)} on the whole set`,
    }))
    // The software lists have many unlabelled copies of a product, which are still there to be linked.
    return set.name === 'software' ? rows : [...rows, countWrongLinks(set)]
  })
}
