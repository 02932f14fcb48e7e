import { median, sampleEvenly, shareOf, sumBy } from '../collections.ts'
import type { Noise } from '../site-style-tree.ts'
import type { Part } from '../tree/outline.ts'
import type { Member } from './members.ts'
import { isInline, type Span } from './spans.ts'

const SAMPLE = 60
/** Text past this length is prose, which makes a record no likelier. */
const LONGEST_VALUE = 110

/** One text is a paragraph, a cell or a menu item; a record has several. */
function richness(sample: Member[]): number {
  const values = sumBy(sample, ({ runs, links }) => Math.min(4, runs + (links > 0 ? 0.8 : 0))) / sample.length
  return Math.min(1, 0.15 + 0.42 * (values - 1))
}

function evenness(sample: Member[], usual: number): number {
  const spreadOfLengths = sumBy(sample, ({ letters }) => Math.abs(Math.log(letters / usual))) / sample.length
  return 1 / (1 + spreadOfLengths ** 2)
}

/** Menus are short texts that are all link. */
function isMenuItem({ letters, linkLetters, links }: Member): boolean {
  return linkLetters > letters * 0.85 && letters / links < 25
}

/** A few short links, or a few bare texts, are no list. */
function isTrivial(sample: Member[], perPage: number, usual: number): boolean {
  if (shareOf(sample, isMenuItem) > 0.8 && usual < 16 && perPage <= 12) return true
  return perPage < 4 && sample.every(({ runs, links }) => runs + links <= 1)
}

function labelOf(parts: Part[]): string | undefined {
  const first = parts.find(({ letters }) => letters > 0)
  if (!first || first.shape.tag === 'a') return undefined
  return first.element ? labelOf(first.children) : /^\p{L}[^\d:：]{0,30}[:：]/u.exec(first.text)?.[0]
}

/** Lines that each have another label are the fields of one record. */
function areLabelledValues(sample: Member[]): boolean {
  const onPage = sample.filter(({ head }) => head.page === 0)
  const labels = new Set(onPage.flatMap(({ parts, runs }) => (runs <= 3 && labelOf(parts)) || []))
  return labels.size > Math.max(1, onPage.length * 0.6)
}

/** Of several ways to cut one list, the best begins each record on a new line, with its title. */
function naturalness({ head, parts }: Member): number {
  if (parts.length === 1) return 1
  const [first] = parts as [Part]
  const before = first.parent?.children[first.index - 1]
  const splitsLine =
    isInline(first) && before !== undefined && isInline(before) && (before.letters > 0 || before.text !== '')
  const isTitled = head.linkLetters > 0 || /^(?:h\d|dt)$/.test(head.shape.tag)
  return (
    (splitsLine ? 0.3 : 1) * (head.letters === 0 || head.shape.tag === 'dd' ? 0.8 : isTitled ? 0.99 : 0.96)
  )
}

const countFactor = (records: number): number => Math.max(0.1, (records - 1.5) / records)
const valueLettersOf = ({ letters, runs }: Span): number => Math.min(letters, (runs + 1) * LONGEST_VALUE)

/** What records among these spans could be worth at best. It is much quicker to tell than their worth. */
export function mostWorthOf(spans: Span[]): number {
  return sumBy(spans, valueLettersOf) * countFactor(spans.length)
}

/** How much of a page's data some records seem to be, as a number of characters. */
export function worthOf(members: Member[], noise: Noise): number {
  if (members.length < 2) return 0
  const sample = sampleEvenly(members, SAMPLE)
  const mean = (measure: (member: Member) => number): number => sumBy(sample, measure) / sample.length
  const usual = median(sample.map(({ letters }) => letters))
  const letters = sumBy(members, (member) => Math.min(valueLettersOf(member), usual * 3))
  const perPage = members.length / new Set(members.map(({ head }) => head.page)).size
  if (isTrivial(sample, perPage, usual) || areLabelledValues(sample)) return 0
  return (
    letters *
    mean(({ similarity }) => similarity) ** (perPage < 4 ? 4 : 1.5) *
    countFactor(perPage) *
    richness(sample) *
    evenness(sample, usual) *
    (1 - 0.65 * shareOf(sample, isMenuItem)) *
    (0.75 + 0.25 * shareOf(sample, ({ runs }) => runs > 2)) *
    mean(naturalness) *
    (0.7 + 0.3 * shareOf(sample, ({ links }) => links > 0)) *
    mean(({ head }) => noise.weightOf(head))
  )
}
