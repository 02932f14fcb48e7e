import type { Element } from 'domhandler'
import { parentElement } from '../document/nodes.ts'
import { compileSelector, type Selector } from '../document/select.ts'
import { toStorableString } from '../document/strings.ts'
import { visibleText } from '../document/text.ts'
import { describeField, isGiven, listRules } from '../template/fields.ts'
import type { Fields } from '../template/format/field.ts'
import { fieldTypes } from '../types/registry.ts'
import type { OpenPage } from './open-page.ts'
import type { Landmarks, Values } from './types.ts'

const HEADINGS = ['h1', 'title'].map(compileSelector)
const MAX_ANCESTORS = 4

function describeTagPath(element: Element | undefined): string {
  const names: string[] = []
  for (let at = element; at && names.length <= MAX_ANCESTORS; at = parentElement(at)) names.push(at.name)
  return names.join()
}

/** A faulty selector is reported, with its path in the template, where its field is compiled. */
function lazySelector(css: string): () => Selector {
  let selector: Selector | undefined
  return () => {
    selector ??= compileSelector(css)
    return selector
  }
}

export function readHeading(open: OpenPage): string {
  if (open.page.kind !== 'html') return ''
  const headings = HEADINGS.flatMap((selector) => selector.first(open.document) ?? [])
  return toStorableString(headings.map((heading) => visibleText(heading)).find(Boolean) ?? '')
}

/** For a page of one record. The tag paths of its first text field and its first typed field identify its layout. */
export function compileLandmarks(fields: Fields): (open: OpenPage, values: Values) => Landmarks {
  const described = Object.entries(fields).map(([name, field]) => {
    const rules = listRules(field)
    return { ...describeField(name, field), css: rules[0]?.css, isGiven: rules.some(isGiven) }
  })
  const texts = described.filter(
    ({ type, list, track, isGiven }) => fieldTypes[type].isFreeText && !list && track && !isGiven,
  )
  const typed = described.filter(({ type }) => !fieldTypes[type].isLenient)
  const probes = [texts, typed].flatMap((kind) => {
    const field = kind.find(({ css }) => css !== undefined)
    return field ? { name: field.name, selector: lazySelector(field.css as string) } : []
  })
  return (open, values) => {
    const tagPaths = probes.map(({ name, selector }) =>
      values[name] === null ? '' : describeTagPath(selector().first(open.document)),
    )
    const hasText = texts.some(({ name }) => values[name] !== null)
    return { layout: tagPaths.join(' '), heading: hasText ? undefined : readHeading(open) }
  }
}
