import { type AnyNode, type Element, isTag } from 'domhandler'
import { closest, parentElement, siblingElement } from '../../document/nodes.ts'
import { visibleText } from '../../document/text.ts'
import { compileLabel } from '../../extract/label.ts'
import { commonParent, contains, elementsAbove, listLineage } from '../dom/ancestors.ts'
import type { IndexedText } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, sharesWordWithData } from '../labels/hints.ts'
import { endsWithColon, findLabelMarkup, leadingLabel, mayBeLabel, stripColon } from '../labels/syntax.ts'
import { asOption, type CostedSelector, listCompounds, selectorsBelow } from '../selectors/enumerate.ts'
import { escapeCssName } from '../selectors/escape.ts'
import { writeTextSelector } from '../selectors/write.ts'
import type { Occurrence } from '../values/occurrences.ts'
import { LABEL_COST, LABEL_DOUBT, NAME_BONUS } from '../weights.ts'
import type { OccurrenceContext, RuleOption } from './types.ts'

interface LabelCandidate {
  text: string
  /** The text or element that it is. */
  node: AnyNode
  cost: number
  risk: number
}

const MAX_TEXTS_BACK = 5

/** How little a text looks like a label rather than like data. */
function labelDoubt(text: string, node: AnyNode): number {
  const wrappers = elementsAbove(node)
    .slice(0, 3)
    .filter((element) => element.children.length < 6 && visibleText(element).length < text.length + 4)
  if (wrappers.some(({ name }) => /^(?:a|h1|option|button)$/.test(name))) return LABEL_DOUBT.control
  return LABEL_DOUBT[
    findLabelMarkup(wrappers) ?? (wrappers.some(({ attribs }) => attribs.class) ? 'otherClass' : 'plain')
  ]
}

function scoreLabel(written: string, node: AnyNode, hasColon: boolean, hints: FieldHints): LabelCandidate[] {
  const text = stripColon(written)
  if (!mayBeLabel(text)) return []
  const isNamed = mentionsField(text, hints.words)
  const doubt = hasColon || text !== written ? 0 : labelDoubt(text, node)
  const risk = (isNamed ? doubt / 3 : doubt) + (/\d/.test(text) && !isNamed ? LABEL_COST.digitsRisk : 0)
  const cost = LABEL_COST.base + doubt / LABEL_COST.doubtDivisor - (isNamed ? NAME_BONUS : 0)
  return [
    { text, node, cost, risk: risk + (sharesWordWithData(text, hints) ? LABEL_COST.echoesDataRisk : 0) },
  ]
}

function headerAbove(node: AnyNode): Element | undefined {
  const cell = closest(node, ({ name }) => name === 'td')
  const row = cell && parentElement(cell)
  if (!row) return undefined
  const upper = siblingElement(row, 'prev') ?? siblingElement(row.parent ?? row, 'prev')?.children.find(isTag)
  return upper?.children.filter(isTag)[row.children.filter(isTag).indexOf(cell)]
}

/** The texts that may name a value, the nearest first. */
function findLabels({
  occurrence,
  textIndex: { textNodes },
  expected,
  hints,
}: OccurrenceContext): LabelCandidate[] {
  const labels: LabelCandidate[] = []
  const own = textNodes[occurrence.textPosition]
  const before = own?.text.slice(0, expected.findIn(own.text)[0]?.[0]) ?? ''
  const inner = leadingLabel(before)
  const hasLaterLabel = /\p{L}[:：]/u.test(before.slice(inner.length))
  if (own && inner && !hasLaterLabel) labels.push(...scoreLabel(inner, own.node, true, hints))
  let passed = inner || hasLaterLabel ? 2 : 0
  const first = Math.max(0, occurrence.textPosition - MAX_TEXTS_BACK)
  for (let index = occurrence.textPosition - 1; index >= first; index--) {
    const { text, node } = textNodes[index] as IndexedText
    const hasColon = /^[:：]/.test(textNodes[index + 1]?.text ?? '')
    // A label of several texts, such as `Rating (<a>MPAA</a>)`.
    const whole = elementsAbove(node).findLast(
      (each, height) => height < 2 && !contains(each, occurrence.node),
    )
    const wholeText = whole && whole.children.length < 5 ? visibleText(whole) : text
    const found = [
      ...(whole && wholeText !== text && wholeText.endsWith(text)
        ? scoreLabel(wholeText, whole, hasColon, hints)
        : []),
      ...scoreLabel(text, node, hasColon, hints),
    ]
    labels.push(
      ...found.map((label) => ({ ...label, cost: label.cost + passed * LABEL_COST.perTextBetween })),
    )
    if (/[\p{L}\d]/u.test(text)) passed += endsWithColon(text) || hasColon ? 3 : 1
  }
  const header = headerAbove(occurrence.node)
  if (header?.name === 'th') labels.push(...scoreLabel(visibleText(header), header, false, hints))
  return labels
}

/** A selector for the label's branch of the tree, where it parts from the value's. */
function branchSelector(
  { text, node, cost, risk }: LabelCandidate,
  branch: Element,
  hints: FieldHints,
): CostedSelector {
  const [inner = branch] = elementsAbove(node)
  const [name] = listCompounds(inner, hints).named
  const own = writeTextSelector(inner, text, name?.css)
  const between = elementsAbove(inner, branch).slice(1).reverse()
  const path = [...between.map((step) => escapeCssName(step.name)), own].join(' > ')
  return {
    css: inner === branch ? own : `${escapeCssName(branch.name)}:has(> ${path})`,
    cost: cost + LABEL_COST.asSelector,
    risk,
  }
}

/** Rules that start from a label which `afterLabel` does not tie to the value. */
function bySelector(label: LabelCandidate, occurrence: Occurrence, hints: FieldHints): RuleOption[] {
  const parent = commonParent(label.node, occurrence.node)
  const branch = listLineage(label.node, parent).at(-1)
  if (!branch || !isTag(branch) || contains(branch, occurrence.node)) return []
  const start = branchSelector(label, branch, hints)
  const steps = contains(parent, occurrence.holder) ? elementsAbove(occurrence.holder, parent).reverse() : []
  const siblings = parent.children.filter(isTag)
  const gap = steps[0] ? siblings.indexOf(steps[0]) - siblings.indexOf(branch) - 1 : -1
  const paths = gap >= 0 && gap < 3 ? selectorsBelow(start, ` + ${'* + '.repeat(gap)}`, steps, hints) : []
  return [...paths.map((path) => asOption('css', path)), asOption('after', start)]
}

function byLabel(
  label: LabelCandidate,
  { occurrence, textIndex, expected, hints }: OccurrenceContext,
): RuleOption[] {
  const { text, node, cost, risk } = label
  const around = commonParent(node, occurrence.node)
  let isTied = false
  compileLabel(text)(around.parent ?? around, (value) => {
    isTied = expected.findIn(visibleText(value, { numeric: typeof expected.given === 'number' })).length > 0
    return isTied
  })
  if (!isTied) return bySelector(label, occurrence, hints)
  // The same label may stand earlier on the page, in a form or beside another thing.
  const twins = textIndex.textNodes.filter(
    (piece) => piece.text.startsWith(text) && /^(?:\s*[:：]|$)/.test(piece.text.slice(text.length)),
  )
  const holders = twins.length > 1 ? elementsAbove(around, textIndex.root) : []
  const insides = holders.flatMap((holder) => listCompounds(holder, hints).named.slice(0, 1)).slice(0, 3)
  return [
    { rule: { afterLabel: text }, cost: cost + (twins.length > 1 ? LABEL_COST.repeated : 0), risk },
    ...insides.map((inside) => ({
      rule: { css: inside.css, afterLabel: text },
      cost: cost + LABEL_COST.inContainer,
      risk: risk + inside.risk,
    })),
    ...(twins.length > 1 ? bySelector(label, occurrence, hints) : []),
  ]
}

export function labelSources(context: OccurrenceContext): RuleOption[] {
  return findLabels(context).flatMap((label) => byLabel(label, context))
}
