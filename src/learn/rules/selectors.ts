import { type Element, isTag, type ParentNode } from 'domhandler'
import { siblingElement } from '../../extract/nodes.ts'
import { cssName } from '../../mine/css/escape.ts'
import { attributeTraitsOf } from '../../mine/css/traits.ts'
import { type Hints, NAME_BONUS, names, spellsData } from './hints.ts'
import { elementsAbove } from './tree.ts'
import type { Option } from './types.ts'

export interface Css {
  css: string
  cost: number
  risk: number
  byPosition?: boolean
}

/** Traits up to this cost say what an element is; dearer ones, how it looks. */
const NAME_COST = 1.5
const MOST_ANCHORS = 4
const STEP_COST = 0.3
const POSITION_COST = 1.5
const LOOK_COST = 2.7
const TELLING_TAGS: Record<string, number> = { h1: 1.1, h2: 2.2, h3: 2.8, title: 2, address: 1.8, time: 2 }

/** The lasting end of a generated id such as `ctl00_main_ctl03_lblPrice`. */
function idEndingOf(element: Element): { css: string; cost: number }[] {
  const ending = /\d.*(_[A-Za-z]{5,})$/.exec(element.attribs.id ?? '')?.[1]
  return ending ? [{ css: `[id$="${ending}"]`, cost: 1.1 }] : []
}

/** Compound selectors for one element: from its names, and from its looks. */
interface Compounds {
  named: Css[]
  styled: Css[]
}

const known = new WeakMap<Hints, Map<Element, Compounds>>()

export function compoundsOf(element: Element, hints: Hints): Compounds {
  const byElement = known.get(hints) ?? new Map<Element, Compounds>()
  known.set(hints, byElement)
  if (!byElement.has(element)) byElement.set(element, writeCompounds(element, hints))
  return byElement.get(element) as Compounds
}

function writeCompounds(element: Element, hints: Hints): Compounds {
  const tag = cssName(element.name)
  const traits = [...attributeTraitsOf(element), ...idEndingOf(element)]
  const priced = ({ css }: { css: string }, cost: number): Css => ({
    css: css.startsWith('#') ? css : tag + css,
    cost: cost - (names(css.replace(/^\[[\w-]+/, ''), hints.words) ? NAME_BONUS : 0),
    risk: (spellsData(css, hints) ? 3 : 0) + (/\d/.test(css) && cost <= NAME_COST ? 0.7 : 0),
  })
  // The names of <html> and <body> describe one page.
  // Where a link leads is seldom the same in all records.
  const own = (/^(?:html|body)$/.test(tag) ? [] : traits).map(({ css, cost }) => ({
    css,
    cost: /^\[href\^="(?!mailto|tel)/.test(css) ? LOOK_COST : cost,
  }))
  const named = own.filter(({ cost }) => cost <= NAME_COST).map((trait) => priced(trait, trait.cost))
  const styled = own
    .filter(
      ({ css, cost }) => cost > NAME_COST && !/^\[(?:(?!selected|checked)[\w-]+\]|colspan|rowspan)/.test(css),
    )
    .map((trait) => priced(trait, LOOK_COST))
  const best = (list: Css[]): Css[] => list.sort((a, b) => a.cost + a.risk - b.cost - b.risk).slice(0, 3)
  return { named: best(named), styled: best(styled) }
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
function pathsDown(steps: Element[], hints: Hints): Css[] {
  const plain = steps.map((step) => {
    const [name] = compoundsOf(step, hints).named
    return name && name.risk === 0 ? name.css : cssName(step.name)
  })
  const cost = STEP_COST * (steps.length - 1)
  const paths: Css[] = [{ css: plain.join(' > '), cost, risk: 0 }]
  for (const fromEnd of [false, true]) {
    let extra = 0
    const counted = steps.map((step, index) => {
      const peers = (step.parent as ParentNode).children
        .filter(isTag)
        .filter(({ name }) => name === step.name)
      if (peers.length === 1) return plain[index]
      const place = peers.indexOf(step) + 1
      const isLast = fromEnd && place === peers.length
      extra += isCell(step, peers)
        ? 0.7
        : (place === 1 ? 0.9 : POSITION_COST + Math.log(place) / 3) + (isLast ? 0.1 : 0)
      const position = isLast ? 'last-of-type' : place === 1 ? 'first-of-type' : `nth-of-type(${place})`
      return `${cssName(step.name)}:${position}`
    })
    if (extra > 0)
      paths.push({ css: counted.join(' > '), cost: cost + extra, risk: extra / 2, byPosition: true })
  }
  return paths
}

function joined(first: Css, combinator: string, second: Css, extra = 0): Css {
  return {
    css: first.css + combinator + second.css,
    cost: first.cost + second.cost + extra,
    risk: first.risk + second.risk,
    byPosition: first.byPosition || second.byPosition,
  }
}

/** Ways from an anchor, which is `steps[0]`'s parent or earlier sibling, down to the last of the steps. */
export function below(anchor: Css, combinator: string, steps: Element[], hints: Hints): Css[] {
  return pathsDown(steps, hints).map((path) => joined(anchor, combinator, path))
}

function anchorsOf(element: Element, hints: Hints): Css[] {
  const { named, styled } = compoundsOf(element, hints)
  const telling = TELLING_TAGS[element.name]
  const byTag = telling ? [{ css: element.name, cost: telling, risk: 0 }] : []
  return [...named.slice(0, 2), ...byTag, ...(named.length > 0 ? [] : styled.slice(0, 2))]
}

/** Selectors that match an element, among others perhaps: by its names, its ancestors', its neighbours', its place. */
export function selectorsOf(element: Element, root: ParentNode, hints: Hints): Css[] {
  const { named, styled } = compoundsOf(element, hints)
  const inRecord = isTag(root)
  const isTitle = element.name === 'h1' && names('title name model headline', hints.words)
  const tagCost =
    Math.min(TELLING_TAGS[element.name] ?? Infinity, inRecord ? 1.6 : 3.6) - (isTitle ? NAME_BONUS : 0)
  const own = [...named, ...styled, { css: cssName(element.name), cost: tagCost, risk: 0 }]
  const found = [...own]
  const lineage = elementsAbove(element, root)
  let anchored = 0
  for (const [height, ancestor] of lineage.entries()) {
    const steps = lineage.slice(0, height).reverse()
    const previous = height < 3 ? siblingElement(ancestor, 'prev') : undefined
    for (const neighbour of previous ? anchorsOf(previous, hints).slice(0, 2) : []) {
      found.push(...below({ ...neighbour, cost: neighbour.cost + 1.4 }, ' + ', [ancestor, ...steps], hints))
    }
    const anchors = height > 0 && anchored < MOST_ANCHORS ? anchorsOf(ancestor, hints) : []
    if (anchors.some(({ cost }) => cost <= NAME_COST)) anchored++
    for (const anchor of anchors) {
      for (const inner of own) {
        // Beside a name of the element's own, the anchor only narrows the search.
        const alone = inner.cost + 0.2 + Math.max(0, anchor.cost) / 5 + height / 50
        const cost = Math.min(
          alone,
          anchor.cost + 0.6 + height * STEP_COST - (Object.hasOwn(TELLING_TAGS, element.name) ? 0.3 : 0),
        )
        found.push({
          ...joined(anchor, ' ', inner),
          cost: cost + (styled.includes(inner) ? 0.15 : inner.cost / 100),
        })
      }
      found.push(...below({ ...anchor, cost: anchor.cost + 0.8 }, ' > ', steps, hints))
    }
  }
  const path = lineage.filter(({ name }) => name !== 'html').reverse()
  const top: Css = { css: inRecord ? ':scope > ' : '', cost: inRecord ? 1.3 : 2.5, risk: 0 }
  return path.length > 0 ? [...found, ...below(top, '', path, hints)] : found
}

export function asOption(property: 'css' | 'after' | 'heading', { css, ...price }: Css, extra = 0): Option {
  return { rule: { [property]: css }, ...price, cost: price.cost + extra }
}
