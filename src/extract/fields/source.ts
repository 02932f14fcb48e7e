import { isTag } from 'domhandler'
import { decodeHTML, decodeHTMLAttribute } from 'entities'
import type { JSONValue } from 'json-p3'
import { applyXmlBase } from '../../document/feed.ts'
import { NUMBER } from '../../document/sheet/markup.ts'
import { cleanText, visibleText } from '../../document/text.ts'
import { parseFragment } from '../../document/xml.ts'
import { splitAutoSource } from '../../template/auto.ts'
import { compileCrawlTime } from '../../template/crawl-time.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { FieldType, Rule } from '../../template/format/field.ts'
import { fieldTypes } from '../../types/registry.ts'
import { readAuto } from '../auto/index.ts'
import type { IssueCollector } from '../issue-collector.ts'
import { compileJsonPath, compileListPath, type JsonMatch, type JsonPath } from '../json/path.ts'
import { findJson, getScopeNode, getScopeSource, type Scope } from '../records/scope.ts'
import { compileRegex, findMatches, getCapture } from '../regex.ts'
import type { Value } from '../types.ts'
import { interpolate, valueAsText } from './join.ts'
import { compileLocator } from './locate.ts'
import { compileMachineReader, type RawValue } from './machine-value.ts'
import { readMarkup } from './merged-numerals.ts'
import { compilePartReader } from './read-part.ts'

/** Gives the value of another field of the record, or of `parent.<field>`. */
export type LookUp = (name: string) => Value

export interface FieldSource {
  /** The raw values. Only the first matters unless the field is a list. */
  read(scope: Scope, lookUp: LookUp): RawValue[]
  /** False for a constant, a parameter, or another field. */
  readsPage: boolean
  /** The rule's regex is the source itself, and so no step. */
  usesRegex?: boolean
}

export interface FieldShape {
  name: string
  type: FieldType
  list: boolean
  /** The group's regex has a named group for this field. */
  captured: boolean
  /** A number may be taken from this field's text, with `from` or `join`. */
  mayFeedNumber?: boolean
  /** The template's. */
  timezone?: string
}

/**
 * Stands for a text that `map` turns into null, or a value that `auto` knows the page to lack. No text of a page is
 * this, as cleaning removes the character.
 */
export const MAPPED_TO_NULL = '\0'

const TREE_PROPERTIES = [
  'css',
  'attr',
  'afterLabel',
  'after',
  'heading',
  'column',
  'cell',
  'until',
  'omit',
  'line',
  'textNode',
] as const

/** A match that gives nothing keeps its position in a list. */
export function orEmptyItem(values: RawValue[]): RawValue[] {
  return values.length > 0 ? values : ['']
}

function flattenJson(value: JSONValue, field: FieldShape): RawValue[] {
  if (value === null || value === undefined) return field.list ? [''] : []
  if (typeof value === 'string') return [cleanText(value)]
  if (typeof value !== 'object') return [value]
  const isPoint = fieldTypes[field.type].isGeo && Array.isArray(value) && typeof value[0] === 'number'
  if (!Array.isArray(value) || isPoint) return [JSON.stringify(value)]
  const items = value.flatMap((item) => flattenJson(item, field))
  return field.list ? orEmptyItem(items) : items
}

/** A piece of a page's source, as a reader would see it. */
function toVisibleText(source: string, { open, json, anchor }: Scope, field: FieldShape): string {
  const { type } = field
  const isFromCsv = open.page.source !== undefined && !anchor
  if (!open.isMarkup || json || isFromCsv) return cleanText(source)
  if (!source.includes('<'))
    return cleanText(fieldTypes[type].isUrl ? decodeHTMLAttribute(source) : decodeHTML(source))
  const fragment = parseFragment(source, open.page.kind === 'xml')
  return readMarkup(open, field, (numeric) => visibleText(fragment, { numeric }))
}

/** A fourth decimal keeps a locale from taking the point of 1.085 for a separator of thousands. */
function disambiguateDecimal(value: Value): Value {
  return typeof value === 'number' ? String(value).replace(/\.\d{3}$/, '$&0') : value
}

function compileDerivedSource(
  rule: Rule,
  { type, list, timezone }: FieldShape,
): FieldSource['read'] | undefined {
  const { param, from, join, value, crawl } = rule
  if (crawl) {
    const format = compileCrawlTime(crawl, timezone)
    // Without a crawl, as in a preview, all the fields of a page still share one instant.
    return ({ open }) => [open.memo(format, () => format(open.page.crawledAt ?? open.memo(Date, Date.now)))]
  }
  if (value !== undefined) return () => [value]
  if (join !== undefined) {
    return (_scope, lookUp) =>
      [
        interpolate(
          join,
          fieldTypes[type].isNumeric ? (name) => disambiguateDecimal(lookUp(name)) : lookUp,
        ) ?? [],
      ].flat()
  }
  if (param !== undefined) {
    return ({ open: { page } }) =>
      page.params && Object.hasOwn(page.params, param) ? [page.params[param] as Scalar] : []
  }
  if (from === undefined) return undefined
  return (_scope, lookUp) =>
    [lookUp(from) ?? []].flat().flatMap((item) => {
      if (item === null) return list ? '' : []
      return typeof item === 'object' ? valueAsText(item) : item
    })
}

function compileJson(
  path: JsonPath,
  rule: Rule,
  field: FieldShape,
  issues: IssueCollector,
): FieldSource['read'] {
  const locate =
    (rule.css ?? rule.attr ?? rule.column) === undefined ? undefined : compileLocator(rule, true, issues)
  const flattenMatches = (matches: JsonMatch[]): RawValue[] =>
    matches.length === 1
      ? flattenJson(matches[0]?.value, field)
      : matches.flatMap(({ value }) => flattenJson(value, field))
  if (!locate) return (scope) => flattenMatches(findJson(scope, path))
  return (scope) =>
    locate(scope)
      .flat()
      .filter(isTag)
      .flatMap((holder) => {
        const values = flattenMatches(scope.open.embedded.findInElements(path, [holder], rule.attr))
        // Scripts are only searched, while any other element stands for an item.
        return field.list && holder.name !== 'script' ? orEmptyItem(values) : values
      })
}

function compilePageSource(
  rule: Rule,
  field: FieldShape,
  issues: IssueCollector,
): Omit<FieldSource, 'readsPage'> {
  const { name, type, list } = field
  if (rule.auto) {
    const [kind, property] = splitAutoSource(rule.auto)
    return {
      read({ open }) {
        const value = readAuto(open, kind)?.[property]
        return value === undefined ? [] : [value ?? MAPPED_TO_NULL]
      },
    }
  }
  const path = issues.compile(rule, 'json', list ? compileListPath : compileJsonPath)
  if (path) return { read: compileJson(path, rule, field, issues) }
  if (TREE_PROPERTIES.some((property) => rule[property] !== undefined)) {
    const locate = compileLocator(rule, list, issues)
    const readPart = compilePartReader(rule, type, issues)
    const preferMachineValue = compileMachineReader(rule, type)
    const isLink = fieldTypes[type].isUrl && rule.regex === undefined
    const takesNumber = fieldTypes[type].isNumeric && (rule.attr ?? rule.model) === undefined
    return {
      read: (scope) =>
        locate(scope).map((part) => {
          const { open } = scope
          // A spreadsheet's number is no text, so no locale may read it again.
          const number =
            takesNumber && open.isFile && !Array.isArray(part) && isTag(part) && part.attribs[NUMBER]
          if (number) return Number(number)
          const text = readMarkup(open, field, (numeric) => readPart(part, numeric)) ?? ''
          if (isLink && open.page.kind === 'xml' && !Array.isArray(part) && isTag(part))
            return applyXmlBase(text, part, open.page.url)
          return preferMachineValue ? preferMachineValue(part, text) : text
        }),
    }
  }
  if (field.captured && rule.scope !== 'page')
    return { read: (scope) => [toVisibleText(scope.match?.groups?.[name] ?? '', scope, field)] }
  if (rule.model !== undefined && rule.regex === undefined) {
    return {
      read: (scope) => [
        scope.open.isMarkup && !scope.json
          ? visibleText(getScopeNode(scope), { lines: true })
          : getScopeSource(scope),
      ],
    }
  }
  if (rule.regex === undefined)
    return { read: (scope) => (scope.json ? flattenJson(scope.json.value, field) : []) }
  const regex = issues.compile(rule, 'regex', compileRegex)
  return {
    usesRegex: true,
    read: (scope) =>
      (regex ? findMatches(regex, getScopeSource(scope), list ? Infinity : 1) : []).map((match) =>
        toVisibleText(getCapture(match), scope, field),
      ),
  }
}

export function compileSource(rule: Rule, field: FieldShape, issues: IssueCollector): FieldSource {
  const given = compileDerivedSource(rule, field)
  if (given) return { read: given, readsPage: false }
  const source = compilePageSource(rule, field, issues)
  if (rule.scope !== 'page') return { ...source, readsPage: true }
  return {
    ...source,
    readsPage: true,
    read: ({ open }, lookUp) => open.memo(source, () => source.read({ open }, lookUp)),
  }
}
