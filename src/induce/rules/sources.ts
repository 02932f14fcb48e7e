import { type Element, isTag, type ParentNode } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { closest, siblingElement } from '../../document/nodes.ts'
import type { Scope } from '../../extract/records/scope.ts'
import { contains, elementsAbove } from '../dom/ancestors.ts'
import { isAside } from '../dom/boilerplate.ts'
import { getTextIndex, type TextIndex } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, nameBonus } from '../labels/hints.ts'
import { asOption, listSelectors } from '../selectors/enumerate.ts'
import { escapeCssName } from '../selectors/escape.ts'
import type { ExpectedValue } from '../values/expected.ts'
import { findOccurrences, findRecordOccurrences, type Occurrence } from '../values/occurrences.ts'
import { SELECTOR_COST, SOURCE_COST } from '../weights.ts'
import { captionSources } from './captions.ts'
import { jsonSources } from './json.ts'
import { labelSources } from './labels.ts'
import { lineSources } from './lines.ts'
import type { OccurrenceContext } from './types.ts'
import { byCost, combine, type RuleOption } from './types.ts'

/** A rule that leads to the surroundings of a value. */
export interface RuleSource extends RuleOption {
  origin: unknown
}

const MAX_OCCURRENCES = 10
const MAX_HOLDER_HEIGHT = 3
const CONTENT_ATTRIBUTES = /^(?:content|datetime|href|src)$/

/** What is unlikely about a place for a field: a menu, a hidden part, a long text, a tooltip. */
function occurrenceCost(occurrence: Occurrence, { root }: TextIndex): number {
  const around = elementsAbove(occurrence.holder, root).filter(
    ({ name }) => name !== 'body' && name !== 'html',
  )

  const attribute =
    occurrence.attr === undefined
      ? 0
      : CONTENT_ATTRIBUTES.test(occurrence.attr)
        ? SOURCE_COST.contentAttribute
        : SOURCE_COST.otherAttribute
  const isHidden = around.some(
    (element) => element.name !== 'title' && (isInvisible(element) || element.attribs.type === 'hidden'),
  )
  const isChoice = around[0]?.name === 'option' && around[0].attribs.selected === undefined
  return (
    attribute +
    (isChoice ? SOURCE_COST.unselectedOption : 0) +
    (around.some(isAside) ? SOURCE_COST.aside : 0) +
    (isHidden ? SOURCE_COST.hidden : 0) +
    Math.log1p(occurrence.excess / SOURCE_COST.excessScale)
  )
}

function readingRule({ attr, isImage }: Occurrence): RuleOption['rule'] {
  return isImage ? { type: 'url' } : attr ? { attr } : {}
}

function attributeSources(
  attr: string,
  { occurrence, textIndex: { root }, hints }: OccurrenceContext,
): RuleOption[] {
  const element = occurrence.holder as Element
  const read: RuleOption = {
    rule: readingRule(occurrence),
    cost: -nameBonus(attr, hints),
  }
  if (element === root)
    return [
      combine({ rule: occurrence.isImage ? { css: ':scope' } : {}, cost: SOURCE_COST.ownAttribute }, read),
    ]
  const bearer = {
    css: occurrence.isImage ? 'img' : `${escapeCssName(element.name)}[${escapeCssName(attr)}]`,
    cost: attr.startsWith('data-') ? SOURCE_COST.byDataAttribute : SOURCE_COST.byAttribute,
    risk: 0,
  }
  return [bearer, ...listSelectors(element, root, hints)].map((css) => combine(asOption('css', css), read))
}

function textSources(context: OccurrenceContext): RuleOption[] {
  const { occurrence, hints } = context
  const { root } = context.textIndex
  const holders = elementsAbove(occurrence.holder, root).slice(0, MAX_HOLDER_HEIGHT)
  const sources = holders.flatMap((holder, height) =>
    // An ancestor is only worth reading for a name that it has.
    listSelectors(holder, root, hints)
      .filter(
        ({ byPosition, cost }) =>
          height === 0 || isTag(root) || (!byPosition && cost < SOURCE_COST.maxAncestor),
      )
      .map((css) => asOption('css', css, height * SOURCE_COST.perAncestor)),
  )
  const mark = occurrence.node.parent === occurrence.holder && siblingElement(occurrence.node, 'prev')
  const marks = mark ? listSelectors(mark, root, hints) : []
  const isSmall = isTag(root) || !occurrence.holder.parent || !isTag(occurrence.holder)
  return [
    ...sources,
    ...marks.map((css) => asOption('after', css, SOURCE_COST.after)),
    ...(isSmall
      ? [
          {
            rule: { css: ':scope' },
            cost: holders.length > 0 ? SOURCE_COST.wholeRecord : SOURCE_COST.recordText,
          },
        ]
      : []),
    ...labelSources(context),
    ...captionSources(context),
  ]
}

function columnSources({ row }: Scope, occurrence: Occurrence, hints: FieldHints): RuleOption[] {
  const index = row?.cells.findIndex((cell) => cell && contains(cell, occurrence.node)) ?? -1
  const [cell, header] = [row?.cells[index], row?.columns[index]?.header]
  if (!cell) return []
  const isUnique = row?.columns.every((other, at) => other.header !== header || row.cells[at] === cell)
  const column: RuleOption =
    header && isUnique
      ? {
          rule: { column: header },
          cost: mentionsField(header, hints.words) ? SOURCE_COST.namedColumn : SOURCE_COST.column,
        }
      : { rule: { column: index }, cost: SOURCE_COST.columnNumber, byPosition: true }
  const read = { rule: readingRule(occurrence), cost: 0 }
  const inner = occurrence.holder === cell ? [] : listSelectors(occurrence.holder as Element, cell, hints)
  return [
    column,
    ...inner.map((css) =>
      combine(column, asOption('css', { ...css, cost: css.cost / SOURCE_COST.inCellDivisor })),
    ),
  ].map((option) => combine(option, read))
}

/** A section's title in a table has no name, but a place: alone in its row, or first in the header. */
function titleCellSources(holder: ParentNode, { anchor }: Scope): RuleSource[] {
  const isTable = ({ name }: Element): boolean => name === 'table'
  const cell = closest(holder, ({ name }) => name === 'td' || name === 'th')
  if (!cell || !anchor || siblingElement(cell, 'prev')) return []
  const isAlone = !siblingElement(cell, 'next')
  const isOwn = cell.name === 'th' || (isAlone && closest(cell, isTable) === closest(anchor, isTable))
  const heading = `${cell.name}:${isAlone ? 'only' : 'first'}-child`
  return isOwn ? [{ rule: { heading }, cost: SOURCE_COST.heading + SELECTOR_COST.cell, origin: holder }] : []
}

/** For a value that stands above its record: a section's heading, or something of the whole page. */
function sharedSources(scope: Scope, expected: ExpectedValue, hints: FieldHints): RuleSource[] {
  const page: Scope = { open: scope.open }
  const ofPage = findSources(page, expected, hints).map((source) => ({
    ...combine(source, { rule: { scope: 'page' }, cost: SOURCE_COST.pageScope }),
    origin: source.origin,
  }))
  const headings = findOccurrences(page, expected)
    .filter(({ attr, holder, excess }) => !attr && isTag(holder) && excess < 40)
    .slice(0, 4)
    .flatMap(({ holder }) => [
      ...listSelectors(holder as Element, page.open.document, hints)
        .filter(({ byPosition }) => !byPosition)
        .map((css) => ({ ...asOption('heading', css, SOURCE_COST.heading), origin: holder })),
      ...titleCellSources(holder, scope),
    ])
  return [...ofPage, ...headings]
}

/** Rules that lead to where a value stands in a page or a record, the likeliest first. */
export function findSources(scope: Scope, expected: ExpectedValue, hints: FieldHints): RuleSource[] {
  const textIndex = getTextIndex(scope)
  const occurrences = (scope.json ? [] : findRecordOccurrences(scope, expected))
    .map((found) => ({ ...found, cost: occurrenceCost(found, textIndex) }))
    .sort((a, b) => a.cost + Math.sign(a.excess) - b.cost - Math.sign(b.excess))
    .slice(0, MAX_OCCURRENCES)
  const inTree = occurrences
    .filter(({ excess }, rank) => rank < 4 || excess === 0)
    .flatMap(({ cost, ...occurrence }) => {
      const context = { occurrence, textIndex, expected, hints }
      const own = occurrence.attr ? attributeSources(occurrence.attr, context) : textSources(context)
      const options = [...columnSources(scope, occurrence, hints), ...own]
      return options.map((option) => ({ ...option, cost: option.cost + cost, origin: occurrence.node }))
    })
  const isPlain = occurrences.some(({ excess }) => excess < 20)
  const inData = jsonSources(scope, expected, hints, !isPlain)
  const sources = [
    ...inTree,
    ...inData.map((option) => ({ ...option, origin: option.rule.json })),
    ...lineSources(scope, expected).map((option) => ({ ...option, origin: option.rule.regex })),
  ]
  const isRecord = scope.anchor !== undefined
  return (sources.length === 0 && isRecord ? sharedSources(scope, expected, hints) : sources).sort(byCost)
}
