import { groupBy, shareOf } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { nameFromAncestors } from '../../labels/markup-names.ts'
import { type MarkedText, markTemplateText } from '../content/page-template-removal.ts'
import type { SitePages } from '../finding.ts'

/** One page's value for a field. */
export interface PageValue {
  run: TreeNode
  label: string | undefined
  /** The label opens the same text as the value. */
  isInline: boolean
}

/** A gap in the template, and what the pages put in it. */
export interface DetailField {
  label: string | undefined
  name: string | undefined
  pageValues: PageValue[]
}

const MAX_LABEL_LENGTH = 40
const MAX_VALUE_TEXTS = 12
const MAX_SIMILAR_FIELDS = 5
const MAX_FIGURE_LENGTH = 120
const LABEL_TAGS = /^(?:th|dt|label)$/
const DATA_NAME = /title|name|price|address|rating|author|date|phone|brand|sku|description/i
const NO_CONTEXT = new Set<string>()

const isFixed = ({ words, fixedWords }: MarkedText): boolean => fixedWords === words.length
const endsAsLabel = (text: string): boolean => /[:：]$/.test(text)
const mayBeLabel = (text: string): boolean => text.length <= MAX_LABEL_LENGTH && /^\p{L}[^!?]*$/u.test(text)

function isMarkedAsLabel({ run }: MarkedText): boolean {
  const tags = [run.parent, run.parent?.parent].map((part) =>
    part?.chars === run.chars ? part.shape.tag : '',
  )
  return mayBeLabel(run.text) && (endsAsLabel(run.text) || tags.some((tag) => LABEL_TAGS.test(tag)))
}

/** Whether a value stands next to a label. A label that is not marked as one must have the value to itself. */
function areBeside(label: TreeNode, value: TreeNode, isMarked: boolean): boolean {
  let outer = label
  while (outer.parent && outer.parent.chars === label.chars) outer = outer.parent
  let inner: TreeNode | undefined = value
  while (inner && inner.parent !== outer.parent) inner = inner.parent
  if (!inner || outer.linkChars > 0) return false
  if (isMarked) return inner.runs <= MAX_VALUE_TEXTS
  const standsOut =
    /^(?:h\d|b|strong|td)$/.test(outer.shape.tag) || /label|title|key|name/i.test(outer.shape.signature)
  return inner.runs <= 2 && (standsOut || outer.parent?.runs === inner.runs + 1)
}

function findInlineLabel({ run, words, fixedWords }: MarkedText): string | undefined {
  const end = words.findIndex(endsAsLabel) + 1
  const label = words.slice(0, end).join(' ')
  const isLabel = end > 0 && end < words.length && (end <= fixedWords || (end <= 3 && run.chars < 100))
  return isLabel && mayBeLabel(label) ? label : undefined
}

function findPageValues(passages: MarkedText[], hasTemplate: boolean): PageValue[] {
  return passages.flatMap((passage, at): PageValue[] => {
    const { run } = passage
    if (endsAsLabel(run.text) || isMarkedAsLabel(passage)) return []
    const inline = findInlineLabel(passage)
    if (inline) return [{ run, label: inline, isInline: true }]
    const before = passages[at - 1]
    const isMarked = before !== undefined && isMarkedAsLabel(before)
    const isLabel = isMarked || (before && hasTemplate && isFixed(before) && mayBeLabel(before.run.text))
    const label = isLabel && areBeside(before.run, run, isMarked) ? before.run.text : undefined
    // Beside a plain label, a value that the pages happen to share is still a value.
    return isFixed(passage) && !(label && isMarked) ? [] : [{ run, label, isInline: false }]
  })
}

/** Like texts that stand in the same number on every page are a gap each; otherwise they are a list. */
function splitIntoFields(alike: PageValue[]): PageValue[][] {
  const pages = [...groupBy(alike, ({ run }) => run.page).values()]
  const counts = pages.map(({ length }) => length)
  const [count = 0] = counts
  const nth = (place: number): PageValue[] => pages.map((pageValues) => pageValues[place] as PageValue)
  if (shareOf(counts, (each) => each > (alike[0]?.label ? 2 : 1)) < 0.5) return [nth(0)]
  const isItem = (part: TreeNode | undefined): boolean =>
    part?.shape.tag === 'li' || part?.parent?.shape.tag === 'li'
  const isFixedSet =
    !alike[0]?.label &&
    !isItem(alike[0]?.run.parent) &&
    count <= MAX_SIMILAR_FIELDS &&
    counts.every((each) => each === count)
  return isFixedSet ? Array.from({ length: count }, (_, place) => nth(place)) : []
}

/** With no other page to compare, a text is data if the markup names it so, or if it is a short one with a number. */
function looksLikeData({ label, name, pageValues: [first] }: DetailField): boolean {
  const { text = '', parent } = first?.run ?? {}
  const isFigure =
    /\d/.test(text) &&
    text.length <= MAX_FIGURE_LENGTH &&
    !/©|copyright/i.test(text) &&
    parent?.linkChars === 0
  return (
    label !== undefined ||
    DATA_NAME.test(name ?? '') ||
    isFigure ||
    /^(?:b|strong)$/.test(parent?.shape.tag ?? '')
  )
}

/** The fields of pages that each describe one thing. */
export function findDetailFields(
  { outline, noise, pages }: SitePages,
  isListed: (part: TreeNode) => boolean,
): DetailField[] {
  const hasTemplate = pages.length > 1
  const pageValues = markTemplateText(outline.roots)
    .flatMap((passages) => findPageValues(passages, hasTemplate))
    .filter(
      ({ run, label = '' }) =>
        noise.isInBody(run) &&
        (endsAsLabel(label) || !isListed(run) || (label !== '' && run.parent?.linkChars === 0)),
    )
  return [...groupBy(pageValues, ({ run, label }) => label ?? run.parent?.path).values()]
    .flatMap(splitIntoFields)
    .filter((chosen) => chosen[0]?.run.page === 0 && chosen.length * 2 > pages.length)
    .map((chosen): DetailField => {
      const { label, run } = chosen[0] as PageValue
      return { label, name: nameFromAncestors(run.parent as TreeNode, NO_CONTEXT), pageValues: chosen }
    })
    .filter((field) => hasTemplate || looksLikeData(field))
}
