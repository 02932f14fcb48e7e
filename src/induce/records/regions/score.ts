import { sumBy } from 'es-toolkit'
import { fractionWhere, median, sampleEvenly } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { leadingLabel } from '../../labels/syntax.ts'
import { MENU, MOST, NEARLY_ALL, REGION_SCORE, RICHNESS } from '../../weights.ts'
import type { Segment } from './segments.ts'
import type { DataRecord } from './select-records.ts'

const SAMPLE_SIZE = 60

/** One text is a paragraph, a cell or a menu item; a record has several. */
function richness(sample: DataRecord[]): number {
  const values =
    sumBy(sample, ({ runs, links }) => Math.min(RICHNESS.maxValues, runs + (links > 0 ? RICHNESS.link : 0))) /
    sample.length
  return Math.min(1, RICHNESS.oneValue + RICHNESS.perValue * (values - 1))
}

function evenness(sample: DataRecord[], usual: number): number {
  const spreadOfLengths =
    sumBy(sample, ({ chars }) => Math.abs(Math.log((chars || 1) / usual))) / sample.length
  return 1 / (1 + spreadOfLengths ** 2)
}

/** Menus are short texts that are all link. */
function isMenuItem({ chars, linkChars, links }: DataRecord): boolean {
  return linkChars > chars * MENU.linkShare && chars / links < MENU.maxLinkChars
}

/** A few short links, or a few bare texts, are no list. */
function isTrivial(sample: DataRecord[], perPage: number, usual: number): boolean {
  if (
    fractionWhere(sample, isMenuItem) > NEARLY_ALL &&
    usual < MENU.trivialChars &&
    perPage <= MENU.trivialItems
  )
    return true
  return perPage < REGION_SCORE.shortList && sample.every(({ runs, links }) => runs + links <= 1)
}

function firstLabel(nodes: TreeNode[]): string | undefined {
  const first = nodes.find(({ chars }) => chars > 0)
  if (!first || first.shape.tag === 'a') return undefined
  return first.element ? firstLabel(first.children) : leadingLabel(first.text)
}

/** Lines that each have another label are the fields of one record. */
function areLabelledValues(sample: DataRecord[]): boolean {
  const onPage = sample.filter(({ head }) => head.page === 0)
  const labels = new Set(
    onPage.flatMap(({ nodes, runs }) => (runs <= REGION_SCORE.maxLabelledRuns && firstLabel(nodes)) || []),
  )
  return labels.size > Math.max(1, onPage.length * MOST)
}

/** Of several segmentations of one list, the best begins each record with its title. */
function boundaryScore({ head, nodes }: DataRecord): number {
  if (nodes.length === 1) return 1
  const isTitled = head.linkChars > 0 || /^(?:h\d|dt)$/.test(head.shape.tag)
  return head.chars === 0 || head.shape.tag === 'dd'
    ? REGION_SCORE.emptyHead
    : isTitled
      ? REGION_SCORE.titledHead
      : REGION_SCORE.plainHead
}

/** By all of its siblings, or the weight would decide at which of them a record begins. */
function weighRecord({ head, nodes, chars }: DataRecord, weightOf: (node: TreeNode) => number): number {
  if (nodes.length === 1 || chars === 0) return weightOf(head)
  const shown = nodes.filter(({ hidden }) => hidden === head.hidden)
  return sumBy(shown, (node) => node.chars * weightOf(node)) / chars
}

const countFactor = (records: number): number =>
  Math.max(REGION_SCORE.oneRecord, 1 - REGION_SCORE.chanceRecords / records)
const valueChars = ({ chars, runs }: Segment): number =>
  Math.min(chars, (runs + 1) * REGION_SCORE.maxValueChars)

/** The most that records among these segments could score. It is much quicker to compute than their score. */
export function scoreUpperBound(segments: Segment[]): number {
  return sumBy(segments, valueChars) * countFactor(segments.length)
}

/** How much of a page's data some records seem to be, as a number of characters. */
export function scoreRecords(records: DataRecord[], weightOf: (node: TreeNode) => number): number {
  if (records.length < 2) return 0
  const sample = sampleEvenly(records, SAMPLE_SIZE)
  const mean = (measure: (record: DataRecord) => number): number => sumBy(sample, measure) / sample.length
  const penalty = (factor: number, test: (record: DataRecord) => boolean): number =>
    mean((record) => (test(record) ? factor : 1))
  const usual = median(sample.map(({ chars }) => chars))
  const chars = sumBy(records, valueChars)
  const perPage = records.length / new Set(records.map(({ head }) => head.page)).size
  if (usual === 0 || isTrivial(sample, perPage, usual) || areLabelledValues(sample)) return 0
  return (
    chars *
    mean(({ similarity }) => similarity) **
      (perPage < REGION_SCORE.shortList ? REGION_SCORE.shortListPower : REGION_SCORE.similarityPower) *
    countFactor(perPage) *
    richness(sample) *
    evenness(sample, usual) *
    penalty(REGION_SCORE.menuItem, isMenuItem) *
    penalty(REGION_SCORE.fewTexts, ({ runs }) => runs <= 2) *
    mean(boundaryScore) *
    penalty(REGION_SCORE.noLink, ({ links }) => links === 0) *
    mean((record) => weighRecord(record, weightOf))
  )
}
