// The link or button that `next` matches, where it has no URL to follow.
import type { Element, ParentNode } from 'domhandler'
import { isInvisible } from '../../document/display.ts'
import { closest, parentElement } from '../../document/nodes.ts'
import { compileSelector } from '../../document/select.ts'
import { toStorableString } from '../../document/strings.ts'
import { visibleText } from '../../document/text.ts'
import type { DeadPager } from '../types.ts'

const CONTROL = compileSelector('a, button, input')
const FORM = compileSelector('form')
const DISABLED_CLASS = /disabled|inactive|unavailable|\b(?:off|current|hidden)\b/i
const DOES_NOTHING = /^\s*(?:#|javascript:\s*(?:void\s*\(?0\)?)?;?)?\s*$/i
const POSTBACK = /(?:__doPostBack|WebForm_PostBackOptions)\(\s*\\?(['"])(.*?)\\?\1\s*,\s*\\?(['"])(.*?)\\?\3/
const LEADS_BACK = /prev|\b(?:back|first)\b|^[\d\s«‹←<]+$/i
const LEADS_ON = /next|^\s*[›→>]\s*$/i
const MAX_SHOWN_LENGTH = 80

/** A form, with either the button that submits it or the fields that an ASP.NET postback sets. */
export interface Submission {
  form: Element
  button?: Element
  fields: [name: string, value: string][]
}

function isDisabled({ attribs }: Element): boolean {
  return (
    attribs.disabled !== undefined ||
    attribs['aria-disabled'] === 'true' ||
    DISABLED_CLASS.test(attribs.class ?? '')
  )
}

export function isSubmitButton({ name, attribs }: Element): boolean {
  const type = attribs.type?.toLowerCase()
  return name === 'button'
    ? type !== 'button' && type !== 'reset'
    : name === 'input' && /^(?:submit|image)$/.test(type ?? '')
}

function readsAs(pattern: RegExp, element: Element): boolean {
  const { rel, title, 'aria-label': label } = element.attribs
  return [visibleText(element), rel, title, label].some((text) => text && pattern.test(text))
}

/** A selector for a pager's links often matches "Previous" or a page number before it matches "Next". */
export function skipToNextControl(matches: Element[]): Element[] {
  const [first, second] = matches
  if (!first || !second || !readsAs(LEADS_BACK, first)) return matches
  return matches.slice(
    Math.max(
      0,
      matches.findIndex((match) => readsAs(LEADS_ON, match)),
    ),
  )
}

/** The controls at these matches that a visitor could use. A disabled or hidden one marks the last page. */
export function findPagerControls(matches: Element[]): Element[] {
  const isControl = ({ name }: Element): boolean => name === 'a' || name === 'button' || name === 'input'
  return matches.flatMap((match) => {
    const control = closest(match, isControl) ?? CONTROL.first(match) ?? match
    const { href, onclick } = control.attribs
    const isOff = [match, control, parentElement(control)].some((element) => element && isDisabled(element))
    const isPlainText =
      href === undefined && onclick === undefined && !/^(?:button|input)$/.test(control.name)
    return isOff || isPlainText || closest(control, isInvisible) ? [] : control
  })
}

/** What the first control that submits a form would submit. */
export function findSubmission(controls: Element[], document: ParentNode): Submission | undefined {
  for (const control of controls) {
    const { href = '', onclick = '', form: formId } = control.attribs
    const form =
      formId === undefined
        ? closest(control, ({ name }) => name === 'form')
        : FORM.all(document).find(({ attribs }) => attribs.id === formId)
    if (form && isSubmitButton(control)) return { form, button: control, fields: [] }
    const [call, , target = '', , argument = ''] =
      POSTBACK.exec(`${href.replace(/%2[27]|%20/g, decodeURIComponent)} ${onclick}`) ?? []
    const pageForm = call && (form ?? FORM.first(document))
    if (pageForm)
      return {
        form: pageForm,
        fields: [
          ['__EVENTTARGET', target],
          ['__EVENTARGUMENT', argument],
        ],
      }
  }
  return undefined
}

export function describeDeadControl({ name, attribs: { href, onclick } }: Element): DeadPager {
  return {
    what: href === undefined ? `a <${name}>` : `href="${toStorableString(href.slice(0, MAX_SHOWN_LENGTH))}"`,
    mayBeLastPage: onclick === undefined && DOES_NOTHING.test(href ?? ''),
  }
}
