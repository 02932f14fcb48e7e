// What each control of a search form can be set to.
import type { Element } from 'domhandler'
import { uniq } from 'es-toolkit'
import { controlEntries, controlType, findOptions, listOptionValues } from '../../document/form-controls.ts'
import { closest } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { cleanText, rawText, visibleText } from '../../document/text.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { DomainOptions } from '../../template/format/discover.ts'
import { groupBy } from '../arrays.ts'
import { quoteCssString } from '../selectors/escape.ts'
import { type DateControl, readDateControl } from './search-dates.ts'
import {
  ANY_OPTION,
  DISPLAY_PARAM,
  normalizeName,
  ORDER_OPTION,
  PAGE_PARAM,
  PAGE_SIZE_PARAM,
} from './words.ts'

export interface ChoiceControl {
  kind: 'choice'
  name: string
  value: string
  domain: DomainOptions
  /** Each value with its label. */
  options: [value: string, label: string][]
  /** The value that stands for all the others, or for no choice yet. */
  any: string | undefined
}

export interface TextControl {
  kind: 'text'
  name: string
  value: string
  label: string
  /** What the page proposes to type. */
  hints: string[]
}

export type SearchControl = ChoiceControl | DateControl | TextControl

function findLabel(control: Element, { document }: OpenPage): string | undefined {
  const { id } = control.attribs
  const label =
    closest(control, ({ name }) => name === 'label') ??
    (id ? compileSelector(`label[for=${quoteCssString(id)}]`).first(document) : undefined)
  return label && visibleText(label)
}

function toChoice(
  name: string,
  value: string,
  all: [string, string][],
  select?: string,
): ChoiceControl | undefined {
  // "All Saints" may be a place, but only the first option stands for all.
  const isAny = ([given, label]: [string, string], index: number): boolean =>
    given === '' || (index === 0 && ANY_OPTION.test(label) && (given !== label || !label.includes(' ')))
  const any = all.find(isAny)?.[0]
  const options = all.filter(([given]) => given !== any)
  if (options.length < 2 || options.some(([, label]) => ORDER_OPTION.test(label))) return undefined
  const domain = select
    ? { select: any ? `${select} option:gt(0)` : select }
    : options.map(([given]) => given)
  return { kind: 'choice', name, value, options, any, domain }
}

function readSelect(select: Element, name: string, value: string): ChoiceControl | undefined {
  const options = findOptions(select).flatMap((option): [string, string][] => {
    const [given] = option.attribs.value === '' ? [''] : listOptionValues(option)
    return given === undefined ? [] : [[given, cleanText(rawText(option))]]
  })
  return toChoice(name, value, options, `select[name=${quoteCssString(name)}]`)
}

function readText(input: Element, name: string, value: string, open: OpenPage): SearchControl {
  const { list, placeholder = '' } = input.attribs
  const listed = list
    ? compileSelector(`datalist[id=${quoteCssString(list)}]`).first(open.document)
    : undefined
  const values = listed ? listOptionValues(listed) : []
  if (values.length > 1) {
    const select = `datalist[id=${quoteCssString(list as string)}]`
    return {
      kind: 'choice',
      name,
      value,
      domain: { select },
      options: values.map((each) => [each, each]),
      any: '',
    }
  }
  const example = /(?:e\.?g\.?|example|z\. ?B\.|ex\.|try)[:,]? +["“']?([^,"”')…]+)/i
    .exec(placeholder)?.[1]
    ?.trim()
  const label = findLabel(input, open) || name
  return { kind: 'text', name, value, label, hints: uniq([value, example ?? ''].filter(Boolean)) }
}

/** `given` has the values of the search that the page shows, which go before the form's own. */
export function listSearchControls(
  elements: Element[],
  open: OpenPage,
  given: URLSearchParams,
): SearchControl[] {
  const byName = groupBy(elements, ({ attribs }) => attribs.name ?? '')
  return [...byName].flatMap(([name, alike]) => {
    const word = normalizeName(name)
    const [first] = alike as [Element]
    const type = controlType(first)
    const value =
      given.get(name) ?? alike.flatMap((each) => controlEntries(each, undefined, 'utf-8'))[0]?.[1] ?? ''
    const isAboutPages =
      /^\d*$/.test(value) && type !== 'text' && (PAGE_SIZE_PARAM.test(word) || PAGE_PARAM.test(word))
    if (!name || DISPLAY_PARAM.test(word) || isAboutPages) return []
    if (type === 'select') return readSelect(first, name, value) ?? []
    if (type === 'radio') {
      const options = alike.map((radio): [string, string] => {
        const { value: own = 'on' } = radio.attribs
        return [own, findLabel(radio, open) || (radio.next && visibleText(radio.next)) || own]
      })
      return toChoice(name, value, options) ?? []
    }
    if (!/^(?:text|search|date)$/.test(type)) return []
    return readDateControl(first, name, value, open) ?? readText(first, name, value, open)
  })
}
