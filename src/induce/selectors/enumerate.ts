import { type Element, isTag, type ParentNode } from 'domhandler'
import { memoize, partition } from 'es-toolkit'
import { siblingElement } from '../../document/nodes.ts'
import { memoizeWeakly } from '../arrays.ts'
import { elementsAbove } from '../dom/ancestors.ts'
import { type FieldHints, mentionsField, nameBonus, spellsData } from '../labels/hints.ts'
import type { RuleOption } from '../rules/types.ts'
import { NAME_BONUS, SELECTOR_COST, SEMANTIC_TAG_COSTS } from '../weights.ts'
import { TITLE_FIELD_WORDS } from '../words.ts'
import type { SelectorCondition } from './conditions.ts'
import { attributeConditions, isName } from './conditions.ts'
import { escapeCssName } from './escape.ts'
import { writePath } from './path.ts'

export interface CostedSelector {
  css: string
  cost: number
  risk: number
  byPosition?: boolean
}

const MAX_ANCHORS = 4

/** Compound selectors for one element: from its names, and from its looks. */
interface Compounds {
  named: CostedSelector[]
  styled: CostedSelector[]
}

const compoundWriter = memoizeWeakly((hints: FieldHints) =>
  memoize((element: Element) => writeCompounds(element, hints)),
)

export const listCompounds = (element: Element, hints: FieldHints): Compounds =>
  compoundWriter(hints)(element)

function writeCompounds(element: Element, hints: FieldHints): Compounds {
  // The names of <html> and <body> describe one page.
  const [named, styled] = partition(
    /^(?:html|body)$/.test(element.name) ? [] : attributeConditions(element),
    isName,
  )
  const toSelector = (condition: SelectorCondition): CostedSelector => {
    const { css } = condition
    return {
      css: writePath([{ height: 0, tag: element.name, conditions: [condition] }]),
      cost:
        (isName(condition) ? condition.cost : SELECTOR_COST.style) -
        nameBonus(css.replace(/^\[[\w-]+/, ''), hints),
      risk: spellsData(css, hints) ? SELECTOR_COST.spellsDataRisk : 0,
    }
  }
  const best = (conditions: SelectorCondition[]): CostedSelector[] =>
    conditions
      .map(toSelector)
      .sort((a, b) => a.cost + a.risk - b.cost - b.risk)
      .slice(0, 3)
  const isTelling = ({ css }: SelectorCondition): boolean =>
    !/^\[(?:(?!selected|checked)[\w-]+\]|colspan|rowspan)/.test(css)
  return { named: best(named), styled: best(styled.filter(isTelling)) }
}

/** Cells keep their place, also in a table of `<div>`s, whose rows all have as many. */
function isCell({ name, parent: row }: Element, peers: Element[]): boolean {
  if (name === 'td' || name === 'th') return true
  if (!row || !isTag(row)) return false
  const isLikeRow = (other: Element | undefined): boolean =>
    other?.name === row.name &&
    other.attribs.class === row.attribs.class &&
    other.children.filter((child) => isTag(child) && child.name === name).length === peers.length
  return (
    peers.length > 2 && (isLikeRow(siblingElement(row, 'next')) || isLikeRow(siblingElement(row, 'prev')))
  )
}

/** The steps down to an element, with a position wherever a sibling of the same tag stands before it. */
function pathsDown(steps: Element[], hints: FieldHints): CostedSelector[] {
  const plain = steps.map((step) => {
    const [name] = listCompounds(step, hints).named
    return name && name.risk === 0 ? name.css : escapeCssName(step.name)
  })
  const cost = SELECTOR_COST.perStep * (steps.length - 1)
  const paths: CostedSelector[] = [{ css: plain.join(' > '), cost, risk: 0 }]
  for (const fromEnd of [false, true]) {
    let extra = 0
    const counted = steps.map((step, index) => {
      const peers = (step.parent as ParentNode).children
        .filter(isTag)
        .filter(({ name }) => name === step.name)
      if (peers.length === 1) return plain[index]
      const ordinal = peers.indexOf(step) + 1
      const isLast = fromEnd && ordinal === peers.length
      extra += isCell(step, peers)
        ? SELECTOR_COST.cell
        : ordinal === 1
          ? SELECTOR_COST.first
          : SELECTOR_COST.nth
      const position = isLast ? 'last-of-type' : ordinal === 1 ? 'first-of-type' : `nth-of-type(${ordinal})`
      return `${escapeCssName(step.name)}:${position}`
    })
    if (extra > 0)
      paths.push({ css: counted.join(' > '), cost: cost + extra, risk: extra / 2, byPosition: true })
  }
  return paths
}

function joinSelectors(first: CostedSelector, combinator: string, second: CostedSelector): CostedSelector {
  return {
    css: first.css + combinator + second.css,
    cost: first.cost + second.cost,
    risk: first.risk + second.risk,
    byPosition: first.byPosition || second.byPosition,
  }
}

/** Ways from an anchor, which is `steps[0]`'s parent or earlier sibling, down to the last of the steps. */
export function selectorsBelow(
  anchor: CostedSelector,
  combinator: string,
  steps: Element[],
  hints: FieldHints,
): CostedSelector[] {
  return pathsDown(steps, hints).map((path) => joinSelectors(anchor, combinator, path))
}

function listAnchors(element: Element, hints: FieldHints): CostedSelector[] {
  const { named, styled } = listCompounds(element, hints)
  const semanticCost = SEMANTIC_TAG_COSTS[element.name]
  const byTag = semanticCost ? [{ css: element.name, cost: semanticCost, risk: 0 }] : []
  return [...named.slice(0, 2), ...byTag, ...(named.length > 0 ? [] : styled.slice(0, 2))]
}

/** Selectors that match an element, among others perhaps: by its names, its ancestors', its neighbours', its place. */
export function listSelectors(element: Element, root: ParentNode, hints: FieldHints): CostedSelector[] {
  const { named, styled } = listCompounds(element, hints)
  const inRecord = isTag(root)
  const isTitle = element.name === 'h1' && mentionsField(TITLE_FIELD_WORDS, hints.words)
  const tagCost =
    Math.min(
      SEMANTIC_TAG_COSTS[element.name] ?? Infinity,
      inRecord ? SELECTOR_COST.tagInRecord : SELECTOR_COST.tagInPage,
    ) - (isTitle ? NAME_BONUS : 0)
  const own = [...named, ...styled, { css: escapeCssName(element.name), cost: tagCost, risk: 0 }]
  const found = [...own]
  const lineage = elementsAbove(element, root)
  let anchored = 0
  for (const [height, ancestor] of lineage.entries()) {
    const steps = lineage.slice(0, height).reverse()
    const previous = height < 3 ? siblingElement(ancestor, 'prev') : undefined
    for (const neighbour of previous ? listAnchors(previous, hints).slice(0, 2) : []) {
      found.push(
        ...selectorsBelow(
          { ...neighbour, cost: neighbour.cost + SELECTOR_COST.afterSibling },
          ' + ',
          [ancestor, ...steps],
          hints,
        ),
      )
    }
    const anchors = height > 0 && anchored < MAX_ANCHORS ? listAnchors(ancestor, hints) : []
    if (anchors.some(isName)) anchored++
    for (const anchor of anchors) {
      for (const inner of own) {
        // Beside a name of the element's own, the anchor only narrows the search.
        const alone =
          inner.cost + SELECTOR_COST.narrowed + Math.max(0, anchor.cost) / SELECTOR_COST.anchorDivisor
        const cost = Math.min(
          alone,
          anchor.cost +
            SELECTOR_COST.descendant +
            height * SELECTOR_COST.perStep -
            (Object.hasOwn(SEMANTIC_TAG_COSTS, element.name) ? SELECTOR_COST.semanticBonus : 0),
        )
        found.push({ ...joinSelectors(anchor, ' ', inner), cost })
      }
      found.push(
        ...selectorsBelow({ ...anchor, cost: anchor.cost + SELECTOR_COST.child }, ' > ', steps, hints),
      )
    }
  }
  const path = lineage.filter(({ name }) => name !== 'html').reverse()
  const top: CostedSelector = {
    css: inRecord ? ':scope > ' : '',
    cost: inRecord ? SELECTOR_COST.fromRecord : SELECTOR_COST.fromPage,
    risk: 0,
  }
  return path.length > 0 ? [...found, ...selectorsBelow(top, '', path, hints)] : found
}

export function asOption(
  property: 'css' | 'after' | 'heading',
  { css, ...costs }: CostedSelector,
  extra = 0,
): RuleOption {
  return { rule: { [property]: css }, ...costs, cost: costs.cost + extra }
}
