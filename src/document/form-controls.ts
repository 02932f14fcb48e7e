import type { Document, Element } from 'domhandler'
import { findAll } from 'domutils'
import { closest } from './nodes.ts'
import { compileSelector } from './select.ts'
import { rawText } from './text.ts'

const FORMS = compileSelector('form')
const FORMS_AND_CONTROLS = compileSelector('form, input, select, textarea, button')

export type FormEntry = [name: string, value: string]

function hasAttribute(element: Element, attribute: string): boolean {
  return Object.hasOwn(element.attribs, attribute)
}

function isDisabled(element: Element): boolean {
  const disables = (outer: Element): boolean =>
    hasAttribute(outer, 'disabled') &&
    (outer === element || outer.name === 'fieldset' || outer.name === 'optgroup')
  return closest(element, disables) !== undefined
}

function optionValue(option: Element): string {
  const text = rawText(option).replace(/[\t\n\f\r ]+/g, ' ')
  return option.attribs.value ?? text.replace(/^ | $/g, '')
}

export function findOptions(select: Element): Element[] {
  return findAll(({ name }) => name === 'option', select.children)
}

function isInDisabledGroup(option: Element): boolean {
  return (
    closest(option, (outer) => outer.name === 'optgroup' && hasAttribute(outer, 'disabled')) !== undefined
  )
}

/** The values that a user could select, except the empty "please choose". */
export function listOptionValues(element: Element): string[] {
  const options = element.name === 'option' ? [element] : findOptions(element)
  return options
    .filter((option) => !hasAttribute(option, 'disabled') && !isInDisabledGroup(option))
    .map(optionValue)
    .filter((value) => value !== '')
}

function selectedValues(select: Element): string[] {
  const options = findOptions(select)
  let selected = options.filter((option) => hasAttribute(option, 'selected'))
  if (!hasAttribute(select, 'multiple')) {
    const isDropDown = !(Number(select.attribs.size) > 1)
    const first = isDropDown ? options.filter((option) => !isDisabled(option)).slice(0, 1) : []
    selected = selected.length > 0 ? selected.slice(-1) : first
  }
  return selected.filter((option) => !isDisabled(option)).map(optionValue)
}

export function controlType(control: Element): string {
  if (control.name === 'select' || control.name === 'textarea') return control.name
  return control.attribs.type?.toLowerCase() ?? (control.name === 'button' ? 'submit' : 'text')
}

/** Each form of a page with its enabled controls, in the page's order. */
export function controlsByForm(document: Document): Map<Element, Element[]> {
  const forms = new Map<Element, Element[]>(FORMS.all(document).map((form) => [form, []]))
  // Between a table and its rows, the parser leaves a form empty, yet it owns the controls that follow.
  let emptyForm: Element | undefined
  for (const element of FORMS_AND_CONTROLS.all(document)) {
    if (element.name === 'form') emptyForm = element.children.length === 0 ? element : undefined
    else if (!isDisabled(element)) {
      const owner = hasAttribute(element, 'form')
        ? [...forms.keys()].find((form) => form.attribs.id === element.attribs.form)
        : (closest(element, ({ name }) => name === 'form') ?? emptyForm)
      if (owner) forms.get(owner)?.push(element)
    }
  }
  return forms
}

/** What a control submits, by the HTML Standard's "constructing the entry list". */
export function controlEntries(control: Element, button: Element | undefined, encoding: string): FormEntry[] {
  const { name, value } = control.attribs
  const type = controlType(control)
  if (control === button && type === 'image') {
    return ['x', 'y'].map((axis) => [name ? `${name}.${axis}` : axis, '0'])
  }
  if (!name) return []
  switch (type) {
    case 'select':
      return selectedValues(control).map((selected) => [name, selected])
    case 'textarea':
      return [[name, rawText(control).replaceAll('\n', '\r\n')]]
    case 'checkbox':
    case 'radio':
      return hasAttribute(control, 'checked') ? [[name, value ?? 'on']] : []
    case 'submit':
    case 'image':
    case 'button':
    case 'reset':
      return control === button ? [[name, value ?? '']] : []
    default:
      return [[name, type === 'hidden' && name === '_charset_' ? encoding : (value ?? '')]]
  }
}
