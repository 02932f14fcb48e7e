// A sale puts the former price before the current one, in the same markup, where a selector takes it for the price.
import { type Element, isTag } from 'domhandler'
import { mapValues, uniq } from 'es-toolkit'
import { compileSelector } from '../../document/select.ts'
import { visibleText } from '../../document/text.ts'
import { isStruckOut, namesFormerPrice } from '../../extract/former-price.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import { describeField, listRules } from '../../template/fields.ts'
import type { Scalar } from '../../template/format/common.ts'
import type { Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { compileValueParser, fieldTypes } from '../../types/index.ts'
import { escapeCssName } from '../selectors/escape.ts'
import { getStableClasses } from '../selectors/stable-names.ts'
import { keepDigits } from './amounts.ts'
import { writeField } from './field.ts'
import { createScopeFinder } from './scopes.ts'

/** An element, and those around it that show no other number. */
function listWrappers(element: Element): Element[] {
  const { parent } = element
  const isWrapped =
    parent && isTag(parent) && keepDigits(visibleText(parent)) === keepDigits(visibleText(element))
  return isWrapped ? [element, ...listWrappers(parent)] : [element]
}

/** A selector for what marks an element as a former price. */
function writeMark(element: Element): string | undefined {
  const { name, attribs } = element
  if (isStruckOut({ name, attribs: {} })) return name
  if (isStruckOut(element))
    return `[${attribs.style?.includes('line-through') ? 'style' : 'class'}*=line-through]`
  const named = getStableClasses(element).find(namesFormerPrice)
  return named && `.${escapeCssName(named)}`
}

function listMarks(element: Element): string[] {
  return listWrappers(element).flatMap((each) => {
    const mark = writeMark(each)
    return mark ? [each === element ? mark : `${mark} *`] : []
  })
}

/** Shops put an amount in a box of its own so that the box can hold two of them, on the day of a sale. */
function hasPriceBox(element: Element): boolean {
  return listWrappers(element).some((each) => each !== element && /price/i.test(each.attribs.class ?? ''))
}

function guardRule(
  rule: Rule,
  scopes: Scope[],
  isMoney: boolean,
  isExample: (text: string) => boolean,
): Rule {
  const { css, attr, json, column, afterLabel, scope } = rule
  if (!css || (attr ?? json ?? column ?? afterLabel ?? scope) !== undefined || /,|:scope$/.test(css))
    return rule
  const selector = compileSelector(css)
  const matches = scopes.map(getScopeNode).flatMap((node) => {
    const element = selector.first(node)
    return element ? { node, element, marks: listMarks(element) } : []
  })
  const guard = (marks: string[]): string => `${css}:not(${marks.join(', ')})`
  const seen = uniq(matches.flatMap(({ marks }) => marks))
  // A mark that all the records have belongs to the field, and one with no other price beside it marks no sale.
  const unwanted = seen.filter((mark) => {
    const marked = matches.filter(({ marks }) => marks.includes(mark))
    const other = compileSelector(guard([mark]))
    return (
      marked.length < matches.length &&
      marked.every(({ node, element }) => other.first(node) && !isExample(visibleText(element)))
    )
  })
  if (unwanted.length > 0) return { ...rule, css: guard(unwanted) }
  const awaitsSale =
    isMoney && seen.length === 0 && !css.includes('>') && matches.some(({ element }) => hasPriceBox(element))
  return awaitsSale ? { ...rule, css: guard(['del *']) } : rule
}

/** Makes each field that reads current prices pass over former ones. `examples` are a user's values, by field. */
export function skipFormerPrices(
  template: Template,
  pages: OpenPage[],
  examples: Record<string, Scalar[]> = {},
): Template {
  const findScopes = createScopeFinder(template.extract, pages)
  const parse = compileValueParser({ type: 'number', locale: template.locale })
  const extract = template.extract.map((group, index) => {
    if (!group.fields) return group
    const fields = mapValues(group.fields, (field, name) => {
      const { type, list } = describeField(name, field)
      if (!fieldTypes[type].isFloat || list || namesFormerPrice(name)) return field
      const given = examples[index > 0 ? `${group.collection}.${name}` : name] ?? []
      const isExample = (text: string): boolean =>
        given.some((value) => parse(text, '') === (typeof value === 'string' ? parse(value, '') : value))
      const rules = listRules(field)
      const isMoney = rules.some(({ currency }) => currency)
      return writeField(rules.map((rule) => guardRule(rule, findScopes(group), isMoney, isExample)))
    })
    return { ...group, fields }
  })
  return { ...template, extract }
}
