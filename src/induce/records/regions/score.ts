import { sumBy } from 'es-toolkit'
import { median, sampleEvenly, shareOf } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { isInline, type Segment } from './segments.ts'
import type { DataRecord } from './select-records.ts'

const SAMPLE_SIZE = 60
/** Text past this length is prose, which makes a record no likelier. */
const MAX_VALUE_CHARS = 110

/** One text is a paragraph, a cell or a menu item; a record has several. */
function richness(sample: DataRecord[]): number {
  const values = sumBy(sample, ({ runs, links }) => Math.min(4, runs + (links > 0 ? 0.8 : 0))) / sample.length
  return Math.min(1, 0.15 + 0.42 * (values - 1))
}

function evenness(sample: DataRecord[], usual: number): number {
  const spreadOfLengths =
    sumBy(sample, ({ chars }) => Math.abs(Math.log((chars || 1) / usual))) / sample.length
  return 1 / (1 + spreadOfLengths ** 2)
}

/** Menus are short texts that are all link. */
function isMenuItem({ chars, linkChars, links }: DataRecord): boolean {
  return linkChars > chars * 0.85 && chars / links < 25
}

/** A few short links, or a few bare texts, are no list. */
function isTrivial(sample: DataRecord[], perPage: number, usual: number): boolean {
  if (shareOf(sample, isMenuItem) > 0.8 && usual < 16 && perPage <= 12) return true
  return perPage < 4 && sample.every(({ runs, links }) => runs + links <= 1)
}

function leadingLabel(nodes: TreeNode[]): string | undefined {
  const first = nodes.find(({ chars }) => chars > 0)
  if (!first || first.shape.tag === 'a') return undefined
  return first.element ? leadingLabel(first.children) : /^\p{L}[^\d:：]{0,30}[:：]/u.exec(first.text)?.[0]
}

/** Lines that each have another label are the fields of one record. */
function areLabelledValues(sample: DataRecord[]): boolean {
  const onPage = sample.filter(({ head }) => head.page === 0)
  const labels = new Set(onPage.flatMap(({ nodes, runs }) => (runs <= 3 && leadingLabel(nodes)) || []))
  return labels.size > Math.max(1, onPage.length * 0.6)
}

/** Of several ways to cut one list, the best begins each record on a new line, with its title. */
function boundaryScore({ head, nodes }: DataRecord): number {
  if (nodes.length === 1) return 1
  const [first] = nodes as [TreeNode]
  const before = first.parent?.children[first.index - 1]
  const splitsLine =
    isInline(first) && before !== undefined && isInline(before) && (before.chars > 0 || before.text !== '')
  const isTitled = head.linkChars > 0 || /^(?:h\d|dt)$/.test(head.shape.tag)
  return (splitsLine ? 0.3 : 1) * (head.chars === 0 || head.shape.tag === 'dd' ? 0.8 : isTitled ? 0.99 : 0.96)
}

const countFactor = (records: number): number => Math.max(0.1, (records - 1.5) / records)
const valueChars = ({ chars, runs }: Segment): number => Math.min(chars, (runs + 1) * MAX_VALUE_CHARS)

/** What records among these spans could be worth at best. It is much quicker to tell than their worth. */
export function scoreUpperBound(segments: Segment[]): number {
  return sumBy(segments, valueChars) * countFactor(segments.length)
}

/** How much of a page's data some records seem to be, as a number of characters. */
export function scoreRecords(records: DataRecord[], weightOf: (node: TreeNode) => number): number {
  if (records.length < 2) return 0
  const sample = sampleEvenly(records, SAMPLE_SIZE)
  const mean = (measure: (record: DataRecord) => number): number => sumBy(sample, measure) / sample.length
  const usual = median(sample.map(({ chars }) => chars))
  const chars = sumBy(records, (record) => Math.min(valueChars(record), usual * 3))
  const perPage = records.length / new Set(records.map(({ head }) => head.page)).size
  if (usual === 0 || isTrivial(sample, perPage, usual) || areLabelledValues(sample)) return 0
  return (
    chars *
    mean(({ similarity }) => similarity) ** (perPage < 4 ? 4 : 1.5) *
    countFactor(perPage) *
    richness(sample) *
    evenness(sample, usual) *
    (1 - 0.65 * shareOf(sample, isMenuItem)) *
    (0.75 + 0.25 * shareOf(sample, ({ runs }) => runs > 2)) *
    mean(boundaryScore) *
    (0.7 + 0.3 * shareOf(sample, ({ links }) => links > 0)) *
    mean(({ head }) => weightOf(head))
  )
}
