import { type Element, isTag } from 'domhandler'
import { isUnseen } from '../../extract/layout.ts'
import { siblingElement } from '../../extract/nodes.ts'
import type { Scope } from '../../extract/records/scope.ts'

import { cssName } from '../../mine/css/escape.ts'
import type { Wanted } from '../values/wanted.ts'
import { captionSources } from './captions.ts'
import { dataSources } from './embedded.ts'
import { type Hints, NAME_BONUS, names } from './hints.ts'
import { labelSources } from './labels.ts'
import { lineSources } from './lines.ts'
import { asOption, selectorsOf } from './selectors.ts'
import { type Spot, spotsIn, spotsOf } from './spots.ts'
import { type Survey, surveyOf } from './survey.ts'
import { contains, elementsAbove } from './tree.ts'
import { byPrice, combine, type Option } from './types.ts'

/** A rule that leads to the surroundings of a value. */
export interface Source extends Option {
  place: unknown
}

const MOST_SPOTS = 10
const HIGHEST_HOLDER = 3
const ASIDE_TAGS = /^(?:nav|footer|aside|select|button)$/
const ASIDE_NAMES =
  /crumb|\bnav|menu|footer|related|similar|recommend|recent|sponsor|advert|share|tooltip|popup/i
const CONTENT_ATTRIBUTES = /^(?:content|datetime|href|src)$/

/** What is unlikely about a place for a field: a menu, a hidden part, a long text, a tooltip. */
function costOf(spot: Spot, { root }: Survey): number {
  const around = elementsAbove(spot.holder, root).filter(({ name }) => name !== 'body' && name !== 'html')
  const isAside = ({ name, attribs }: Element): boolean =>
    ASIDE_TAGS.test(name) || ASIDE_NAMES.test(`${attribs.id} ${attribs.class}`)
  const attribute = spot.attr === undefined ? 0 : CONTENT_ATTRIBUTES.test(spot.attr) ? 0.9 : 1.9
  const isHidden = around.some(
    (element) => element.name !== 'title' && (isUnseen(element) || element.attribs.type === 'hidden'),
  )
  const isChoice = around[0]?.name === 'option' && around[0].attribs.selected === undefined
  return (
    attribute +
    (isChoice ? 12 : 0) +
    (around.some(isAside) ? 1.2 : 0) +
    (isHidden ? 1 : 0) +
    Math.log1p(spot.excess / 40)
  )
}

function readingRule({ attr, isImage }: Spot): Option['rule'] {
  return isImage ? { type: 'url' } : attr ? { attr } : {}
}

function attributeSources(spot: Spot, attr: string, { root }: Survey, hints: Hints): Option[] {
  const element = spot.holder as Element
  const read: Option = { rule: readingRule(spot), cost: names(attr, hints.words) ? -NAME_BONUS : 0 }
  if (element === root) return [combine({ rule: spot.isImage ? { css: ':scope' } : {}, cost: 0.5 }, read)]
  const bearer = {
    css: spot.isImage ? 'img' : `${cssName(element.name)}[${cssName(attr)}]`,
    cost: attr.startsWith('data-') ? 1.3 : 3,
    risk: 0,
  }
  return [bearer, ...selectorsOf(element, root, hints)].map((css) => combine(asOption('css', css), read))
}

function textSources(spot: Spot, survey: Survey, wanted: Wanted, hints: Hints): Option[] {
  const { root } = survey
  const holders = elementsAbove(spot.holder, root).slice(0, HIGHEST_HOLDER)
  const sources = holders.flatMap((holder, height) =>
    // An ancestor is only worth reading for a name that it has.
    selectorsOf(holder, root, hints)
      .filter(({ byPosition, cost }) => height === 0 || (isTag(root) ? true : !byPosition && cost < 2.3))
      .map((css) => asOption('css', css, height * 0.6)),
  )
  const mark = spot.node.parent === spot.holder && siblingElement(spot.node, 'prev')
  const marks = mark ? selectorsOf(mark, root, hints) : []
  const isSmall = isTag(root) || !spot.holder.parent || !isTag(spot.holder)
  return [
    ...sources,
    ...marks.map((css) => asOption('after', css, 0.6)),
    ...(isSmall
      ? [{ rule: { css: ':scope' }, cost: holders.length > 0 ? 2.4 + holders.length * 0.4 : 1.4 }]
      : []),
    ...labelSources(spot, survey, wanted, hints),
    ...captionSources(spot, wanted, survey, hints),
  ]
}

function columnSources({ row }: Scope, spot: Spot, hints: Hints): Option[] {
  const index = row?.cells.findIndex((cell) => cell && contains(cell, spot.node)) ?? -1
  const [cell, header] = [row?.cells[index], row?.columns[index]?.header]
  if (!cell) return []
  const isUnique = row?.columns.every((other, at) => other.header !== header || row.cells[at] === cell)
  const column: Option =
    header && isUnique
      ? { rule: { column: header }, cost: names(header, hints.words) ? -1 : -0.4 }
      : { rule: { column: index }, cost: 1.5, byPosition: true }
  const read = { rule: readingRule(spot), cost: 0 }
  const inner = spot.holder === cell ? [] : selectorsOf(spot.holder as Element, cell, hints)
  return [
    column,
    ...inner.map((css) => combine(column, asOption('css', { ...css, cost: css.cost / 3 }))),
  ].map((option) => combine(option, read))
}

function sourcesAt(scope: Scope, spot: Spot, wanted: Wanted, hints: Hints): Option[] {
  const survey = surveyOf(scope)
  const own = spot.attr
    ? attributeSources(spot, spot.attr, survey, hints)
    : textSources(spot, survey, wanted, hints)
  return [...columnSources(scope, spot, hints), ...own]
}

/** For a value that stands above its record: a section's heading, or something of the whole page. */
function sharedSources(scope: Scope, wanted: Wanted, hints: Hints): Source[] {
  const page: Scope = { open: scope.open }
  const ofPage = sourcesOf(page, wanted, hints).map((source) => ({
    ...combine(source, { rule: { scope: 'page' }, cost: 2 }),
    place: source.place,
  }))
  const headings = spotsOf(page, wanted)
    .filter(({ attr, holder, excess }) => !attr && isTag(holder) && excess < 40)
    .slice(0, 4)
    .flatMap(({ holder }) =>
      selectorsOf(holder as Element, page.open.document, hints)
        .filter(({ byPosition }) => !byPosition)
        .map((css) => ({ ...asOption('heading', css, 1.8), place: holder })),
    )
  return [...ofPage, ...headings]
}

/** Rules that lead to where a value stands in a page or a record, the likeliest first. */
export function sourcesOf(scope: Scope, wanted: Wanted, hints: Hints): Source[] {
  const survey = surveyOf(scope)
  const spots = (scope.json ? [] : spotsIn(scope, wanted))
    .map((spot, rank) => ({ spot, cost: costOf(spot, survey) + Math.min(rank, 20) / 100 }))
    .sort((a, b) => a.cost + Math.sign(a.spot.excess) - b.cost - Math.sign(b.spot.excess))
    .slice(0, MOST_SPOTS)
  const isNeeded = ({ spot, cost }: (typeof spots)[number], rank: number): boolean =>
    rank < 4 || spot.excess === 0 || cost < 0.3
  const inTree = spots.filter(isNeeded).flatMap(({ spot, cost }) =>
    sourcesAt(scope, spot, wanted, hints).map((option) => ({
      ...option,
      cost: option.cost + cost,
      place: spot.node,
    })),
  )
  const isPlain = spots.some(({ spot }) => spot.excess < 20)
  const inData = dataSources(scope, wanted, hints, !isPlain).map((option) => ({
    ...option,
    place: option.rule.json,
  }))
  const inLines = lineSources(scope, wanted).map((option) => ({ ...option, place: option.rule.regex }))
  const sources = [...inTree, ...inData, ...inLines]
  const isRecord = scope.anchor !== undefined
  return (sources.length === 0 && isRecord ? sharedSources(scope, wanted, hints) : sources).sort(byPrice)
}
