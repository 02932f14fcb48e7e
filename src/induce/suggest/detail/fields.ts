import { fractionWhere, groupBy } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { nameFromAncestors } from '../../labels/markup-names.ts'
import { endsWithColon, findLabelMarkup, mayBeLabel } from '../../labels/syntax.ts'
import { DATA_NAME } from '../../words.ts'
import { type MarkedText, markTemplateText } from '../content/page-template-removal.ts'
import type { SitePages } from '../finding.ts'

/** One page's value for a field. */
export interface PageValue {
  run: TreeNode
  label: string | undefined
  /** The label opens the same text as the value. */
  isInline: boolean
}

/** A gap in the site's page template, and what the pages put in it. */
export interface DetailField {
  label: string | undefined
  name: string | undefined
  pageValues: PageValue[]
}

const MAX_VALUE_TEXTS = 12
const MAX_SIMILAR_FIELDS = 5
const MAX_FIGURE_LENGTH = 120
const NO_CONTEXT = new Set<string>()

const isFixed = ({ words, fixedWords }: MarkedText): boolean => fixedWords === words.length

const isLabelText = (text: string): boolean => mayBeLabel(text) && /^\p{L}[^!?]*$/u.test(text)

function isMarkedAsLabel({ run }: MarkedText): boolean {
  const wrappers = [run.parent, run.parent?.parent].flatMap(
    (node) => (node?.chars === run.chars && node.element) || [],
  )
  return isLabelText(run.text) && (endsWithColon(run.text) || findLabelMarkup(wrappers) === 'tag')
}

/** Whether a value stands next to a label. A label that is not marked as one must have the value to itself. */
function areBeside(label: TreeNode, value: TreeNode, isMarked: boolean): boolean {
  let outer = label
  while (outer.parent && outer.parent.chars === label.chars) outer = outer.parent
  let inner: TreeNode | undefined = value
  while (inner && inner.parent !== outer.parent) inner = inner.parent
  if (!inner || outer.linkChars > 0) return false
  if (isMarked) return inner.runs <= MAX_VALUE_TEXTS
  const standsOut = outer.element && findLabelMarkup([outer.element])
  return inner.runs <= 2 && (standsOut !== undefined || outer.parent?.runs === inner.runs + 1)
}

function findInlineLabel({ run, words, fixedWords }: MarkedText): string | undefined {
  const end = words.findIndex(endsWithColon) + 1
  const label = words.slice(0, end).join(' ')
  const isLabel = end > 0 && end < words.length && (end <= fixedWords || (end <= 3 && run.chars < 100))
  return isLabel && isLabelText(label) ? label : undefined
}

function findPageValues(texts: MarkedText[], hasTemplate: boolean): PageValue[] {
  return texts.flatMap((marked, at): PageValue[] => {
    const { run } = marked
    if (endsWithColon(run.text) || isMarkedAsLabel(marked)) return []
    const inline = findInlineLabel(marked)
    if (inline) return [{ run, label: inline, isInline: true }]
    const before = texts[at - 1]
    const isMarked = before !== undefined && isMarkedAsLabel(before)
    const isLabel = isMarked || (before && hasTemplate && isFixed(before) && isLabelText(before.run.text))
    const label = isLabel && areBeside(before.run, run, isMarked) ? before.run.text : undefined
    // Beside a plain label, a value that the pages happen to share is still a value.
    return isFixed(marked) && !(label && isMarked) ? [] : [{ run, label, isInline: false }]
  })
}

/** Similar texts that every page has the same number of are a field each; otherwise they are a list. */
function splitIntoFields(alike: PageValue[]): PageValue[][] {
  const pages = [...groupBy(alike, ({ run }) => run.page).values()]
  const counts = pages.map(({ length }) => length)
  const [count = 0] = counts
  const nth = (position: number): PageValue[] => pages.map((pageValues) => pageValues[position] as PageValue)
  if (fractionWhere(counts, (each) => each > (alike[0]?.label ? 2 : 1)) < 0.5) return [nth(0)]
  const isItem = (part: TreeNode | undefined): boolean =>
    part?.shape.tag === 'li' || part?.parent?.shape.tag === 'li'
  const isFixedSet =
    !alike[0]?.label &&
    !isItem(alike[0]?.run.parent) &&
    count <= MAX_SIMILAR_FIELDS &&
    counts.every((each) => each === count)
  return isFixedSet ? Array.from({ length: count }, (_, position) => nth(position)) : []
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
  { tree, noise, pages }: SitePages,
  isListed: (part: TreeNode) => boolean,
): DetailField[] {
  const hasTemplate = pages.length > 1
  const pageValues = markTemplateText(tree.roots)
    .flatMap((texts) => findPageValues(texts, hasTemplate))
    .filter(
      ({ run, label = '' }) =>
        noise.isInBody(run) &&
        (endsWithColon(label) || !isListed(run) || (label !== '' && run.parent?.linkChars === 0)),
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
