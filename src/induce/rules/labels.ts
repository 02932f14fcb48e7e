import { type AnyNode, type Element, isTag } from 'domhandler'
import { closest, parentElement, siblingElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { visibleText } from '../../document/text.ts'
import { compileLabel } from '../../extract/label.ts'
import { commonParent, contains, elementsAbove, lineageOf } from '../dom/ancestors.ts'
import type { IndexedText, TextIndex } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, NAME_BONUS, sharesWordWithData } from '../labels/hints.ts'
import { asOption, type CostedSelector, listCompounds, selectorsBelow } from '../selectors/enumerate.ts'
import { escapeCssName, quoteCssString } from '../selectors/escape.ts'
import type { ExpectedValue } from '../values/expected.ts'
import type { Occurrence } from '../values/occurrences.ts'
import type { RuleOption } from './types.ts'

interface LabelCandidate {
  text: string
  /** The text or element that it is. */
  node: AnyNode
  cost: number
  risk: number
}

const MAX_TEXTS_BACK = 5
const MAX_LABEL_LENGTH = 48
const COLON = /\s*[:：]$/
const INNER_LABEL = /^([^:：]{2,40})[:：](?!\/\/|.*\p{L}[:：])/u
const LABEL_CLASS = /label|lbl|key|term|caption|head|title|name|bold/i

/** How little a text looks like a label rather than like data. */
function labelDoubt(text: string, node: AnyNode, hasColon: boolean): number {
  const marks = elementsAbove(node).slice(0, 3)
  const wraps = marks.filter(
    (element) => element.children.length < 6 && visibleText(element).length < text.length + 4,
  )
  const is = (tags: RegExp): boolean => wraps.some(({ name }) => tags.test(name))
  if (hasColon) return 0
  if (is(/^(?:a|h1|option|button)$/)) return 4
  if (is(/^(?:th|dt|label)$/)) return 0.2
  if (wraps.some(({ attribs }) => LABEL_CLASS.test(attribs.class ?? ''))) return 0.9
  if (is(/^(?:b|strong|h\d)$/)) return 1.3
  return is(/^td$/) ? 1.6 : wraps.some(({ attribs }) => attribs.class) ? 2.4 : 3.2
}

function scoreLabel(written: string, node: AnyNode, hasColon: boolean, hints: FieldHints): LabelCandidate[] {
  const text = written.replace(COLON, '')
  if (text.length > MAX_LABEL_LENGTH || !/\p{L}/u.test(text)) return []
  const isNamed = mentionsField(text, hints.words)
  const doubt = labelDoubt(text, node, hasColon || text !== written)
  const wordy = Math.max(0, text.split(' ').length - 3) * 0.6
  const risk = (isNamed ? doubt / 3 : doubt) + wordy + (/\d/.test(text) && !isNamed ? 1.5 : 0)
  const cost = isNamed ? 0.8 - NAME_BONUS + doubt / 5 : 0.8 + doubt / 2.5
  return [{ text, node, cost, risk: risk + (sharesWordWithData(text, hints) ? (doubt > 0.5 ? 3 : 1) : 0) }]
}

function headerAbove(node: AnyNode): Element | undefined {
  const cell = closest(node, ({ name }) => name === 'td')
  const row = cell && parentElement(cell)
  if (!row) return undefined
  const upper = siblingElement(row, 'prev') ?? siblingElement(row.parent ?? row, 'prev')?.children.find(isTag)
  return upper?.children.filter(isTag)[row.children.filter(isTag).indexOf(cell)]
}

/** The texts that may name a value, the nearest first. */
function findLabels(
  occurrence: Occurrence,
  { textNodes }: TextIndex,
  expected: ExpectedValue,
  hints: FieldHints,
): LabelCandidate[] {
  const labels: LabelCandidate[] = []
  const own = textNodes[occurrence.textPosition]
  const before = own?.text.slice(0, expected.findIn(own.text)[0]?.[0]) ?? ''
  const inner = own && INNER_LABEL.exec(before)?.[1]
  if (inner) labels.push(...scoreLabel(inner.trim(), own.node, true, hints))
  let passed = /\p{L}[:：]/u.test(before) ? 2 : 0
  for (
    let index = occurrence.textPosition - 1;
    index >= Math.max(0, occurrence.textPosition - MAX_TEXTS_BACK);
    index--
  ) {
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
    labels.push(...found.map((label) => ({ ...label, cost: label.cost + passed * 0.7 })))
    if (/[\p{L}\d]/u.test(text)) passed += COLON.test(text) || hasColon ? 3 : 1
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
  const tag = escapeCssName(inner.name)
  const isNested = !name && /^(?:td|div|li)$/.test(tag) && !compileSelector(tag).first(inner)
  const own = `${name?.css ?? tag}${isNested ? `:not(:has(${tag}))` : ''}:contains(${quoteCssString(text)})`
  const between = elementsAbove(inner, branch).slice(1).reverse()
  const path = [...between.map((step) => escapeCssName(step.name)), own].join(' > ')
  return {
    css: inner === branch ? own : `${escapeCssName(branch.name)}:has(> ${path})`,
    cost: cost + 0.9,
    risk,
  }
}

/** Rules that start from a label which `afterLabel` does not tie to the value. */
function bySelector(label: LabelCandidate, occurrence: Occurrence, hints: FieldHints): RuleOption[] {
  const parent = commonParent(label.node, occurrence.node)
  const branch = lineageOf(label.node, parent).at(-1)
  if (!branch || !isTag(branch) || contains(branch, occurrence.node)) return []
  const start = branchSelector(label, branch, hints)
  const steps = contains(parent, occurrence.holder) ? elementsAbove(occurrence.holder, parent).reverse() : []
  let gap = 0
  for (
    let next = siblingElement(branch, 'next');
    next && next !== steps[0];
    next = siblingElement(next, 'next')
  )
    gap++
  const paths = steps[0] && gap < 3 ? selectorsBelow(start, ` + ${'* + '.repeat(gap)}`, steps, hints) : []
  return [...paths.map((path) => asOption('css', path, gap * 0.5)), asOption('after', start, 0.2)]
}

function byLabel(
  label: LabelCandidate,
  occurrence: Occurrence,
  textIndex: TextIndex,
  expected: ExpectedValue,
  hints: FieldHints,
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
    { rule: { afterLabel: text }, cost: cost + (twins.length > 1 ? 0.3 : 0), risk },
    ...insides.map((inside, rank) => ({
      rule: { css: inside.css, afterLabel: text },
      cost: cost + 0.4 + rank / 10,
      risk: risk + inside.risk,
    })),
    ...(twins.length > 1 ? bySelector(label, occurrence, hints) : []),
  ]
}

export function labelSources(
  occurrence: Occurrence,
  textIndex: TextIndex,
  expected: ExpectedValue,
  hints: FieldHints,
): RuleOption[] {
  return findLabels(occurrence, textIndex, expected, hints).flatMap((label) =>
    byLabel(label, occurrence, textIndex, expected, hints),
  )
}
