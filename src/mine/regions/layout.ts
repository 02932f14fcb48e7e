import { isTraversal, parse, stringify } from 'css-what'
import type { Element } from 'domhandler'
import { compileMatcher } from '../../document/select.ts'
import { median, sampleEvenly, shareOf } from '../collections.ts'
import { escapeCssName } from '../css/escape.ts'
import { attributeConditions } from '../css/traits.ts'
import { writeSetSelector } from '../css/write.ts'
import type { Layout, SitePages } from '../finding.ts'
import type { Region } from '../mdr.ts'
import type { Part } from '../tree/outline.ts'
import type { Span } from './spans.ts'

const elementsOf = (parts: (Part | undefined)[]): Element[] => parts.flatMap((part) => part?.element ?? [])

function lastCompoundOf(css: string): string {
  const [tokens = []] = parse(css)
  return stringify([tokens.slice(tokens.findLastIndex(isTraversal) + 1)])
}

function siblingOf(part: Part | undefined, offset: number): Part | undefined {
  return part?.parent?.children[part.index + offset]
}

/** A record ends at the next one, and the last at the first thing of a kind that no record holds. */
function untilFor({ records }: Region, each: string): string {
  const tails = elementsOf(
    records.flatMap(({ head, parts }) => parts.filter(({ index }) => index > head.index)),
  )
  const short = lastCompoundOf(each)
  const next = tails.some(compileMatcher(short)) ? each : short
  const last = records.at(-1)?.parts.at(-1)
  const tags = new Set([records[0]?.head.shape.tag, ...tails.map(({ name }) => name)])
  const stranger = elementsOf(last?.parent?.children.slice(last.index + 1) ?? []).find(
    ({ name }) => !tags.has(name),
  )
  return stranger ? `${next}, ${escapeCssName(stranger.name)}` : next
}

/** Siblings that a plain selector may take too: the empty, and odd records that are marked as the others are. */
function toleratedBy({ records, spans }: Region): Set<Element> {
  const markupOf = ({ head }: Span): string =>
    `${head.path} ${head.shape.marks || JSON.stringify(head.element?.attribs)}`
  const usual = new Set(records.map(markupOf))
  const letters = median(records.map((record) => record.letters))
  const areLinked = shareOf(records, ({ links }) => links > 0) > 0.9
  const isOddRecord = (span: Span): boolean =>
    usual.has(markupOf(span)) &&
    !markupOf(span).endsWith('{}') &&
    span.letters > letters / 2 &&
    (span.links > 0 || !areLinked) &&
    span.runs > 1
  const isEmpty = ({ parts }: Span): boolean =>
    parts.every((part) => part.children.length === 0 && part.letters === 0)
  return new Set(
    elementsOf(spans.filter((span) => isEmpty(span) || isOddRecord(span)).map(({ head }) => head)),
  )
}

/** Where each record is a bare wrapper, such as a grid's cell, the named element that it holds. */
function namedContents({ records }: Region): Element[] | undefined {
  const isNamed = (element: Element | undefined): boolean =>
    element !== undefined && attributeConditions(element).some(({ cost }) => cost <= 1.2)
  const sample = sampleEvenly(records, 20)
  const isWrapper = ({ head, parts }: Span): boolean =>
    parts.length === 1 && head.children.length === 1 && head.shape.tag !== 'a'
  if (
    !records.every(isWrapper) ||
    sample.some(({ head }) => isNamed(head.element) || !isNamed(head.children[0]?.element))
  )
    return undefined
  const contents = records.map(({ head }) => head.children[0] as Part)
  return contents.every(({ path }) => path === contents[0]?.path) ? elementsOf(contents) : undefined
}

/** How a template finds a region's records. */
export function layoutOf(region: Region, { documents }: SitePages): Layout {
  const { records, stack } = region
  const named = namedContents(region)
  if (named) return { each: writeSetSelector(named, documents) }
  const each = writeSetSelector(elementsOf(records.map(({ head }) => head)), documents, toleratedBy(region))
  if (stack) return { each, stack }
  if (records.every(({ parts }) => parts.length === 1)) return { each }
  const until = untilFor(region, each)
  if (shareOf(records, ({ head, parts }) => parts[0] === head) > 0.5) return { each, until }
  const breaks = elementsOf(records.map(({ parts }) => siblingOf(parts[0], -1))).map(({ name }) =>
    escapeCssName(name),
  )
  const since = [...new Set(breaks)].join(', ') || 'br'
  return records.every(({ head, parts }) => parts.at(-1) === head) ? { each, since } : { each, since, until }
}
