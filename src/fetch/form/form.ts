import { labelToName } from '@exodus/bytes/encoding.js'
import type { Element } from 'domhandler'
import { controlEntries, controlsByForm } from '../../document/form-controls.ts'
import { isSubmitButton } from '../../extract/links/pager-control.ts'
import { PermanentError } from '../errors.ts'
import type { HttpRequest } from '../http/redirect.ts'
import type { PageRequest } from '../types.ts'
import { parseHttpUrl } from '../url.ts'
import { encodeFields, FORM_TYPE } from './encode.ts'
import type { HtmlPage } from './html-page.ts'

/** A form with its default values. */
export interface Form {
  pageUrl: string
  action: string
  method: 'GET' | 'POST'
  charset: string
  /** Encoded `name=value` pairs. */
  pairs: string[]
  /** The encoded names of its submit buttons. */
  buttonNames: string[]
  multipart: HttpRequest['multipart']
}

/** The first form that the selector matches, or that holds a control which it matches. */
export function findForm(page: HtmlPage, selector: string): Form | undefined {
  const matches = new Set(page.all(selector))
  const [element, controls] =
    [...controlsByForm(page.document)].find((parts) => parts.flat().some((part) => matches.has(part))) ?? []
  if (!element || !controls) return undefined
  // Unless the selector picks a button, the first is used, as on pressing Enter.
  const buttons = controls.filter(isSubmitButton)
  return readForm(page, element, controls, buttons.find((button) => matches.has(button)) ?? buttons[0])
}

export function readForm(page: HtmlPage, element: Element, controls: Element[], button?: Element): Form {
  const attribute = (name: string): string => button?.attribs[`form${name}`] ?? element.attribs[name] ?? ''
  const base = URL.parse(page.all('base[href]')[0]?.attribs.href ?? '', page.url)?.href ?? page.url
  const action = parseHttpUrl(attribute('action') || page.url, base)
  if (!action) throw new PermanentError(`The form on ${page.url} is sent by a script, not to a URL`)
  action.hash = ''
  const accepted = element.attribs['accept-charset']?.split(/[\s,]+/).map((label) => labelToName(label))
  const charset = accepted?.find(Boolean) ?? page.encoding
  const encodeName = ({ attribs }: Element): string =>
    encodeFields([[attribs.name ?? '', '']], charset).slice(0, -1)
  const fileFields = controls.filter(({ attribs }) => attribs.type?.toLowerCase() === 'file').map(encodeName)
  return {
    pageUrl: page.url,
    action: action.href,
    method: attribute('method').toUpperCase() === 'POST' ? 'POST' : 'GET',
    charset,
    pairs: controls
      .flatMap((control) => controlEntries(control, button, charset))
      .map((entry) => encodeFields([entry], charset)),
    buttonNames: controls.filter(isSubmitButton).map(encodeName),
    multipart: attribute('enctype').toLowerCase() === 'multipart/form-data' ? { fileFields } : undefined,
  }
}

export function requireForm(page: HtmlPage, selector: string): Form {
  const form = findForm(page, selector)
  if (!form) throw new PermanentError(`No form on ${page.url} matches "${selector}"`)
  return form
}

/** The request for these encoded fields alone. A GET replaces the action's query, as in a browser. */
export function buildFormRequest(
  { action, method }: Pick<Form, 'action' | 'method'>,
  fields: string,
): PageRequest {
  if (method === 'POST') return { url: action, method, body: fields, contentType: FORM_TYPE }
  return { url: action.replace(/\?.*/, '') + (fields && `?${fields}`) }
}

/** Completes a request of `buildFormRequest` with the form's other fields, each in its place. */
export function buildSubmission(form: Form, { method, url, body }: PageRequest): HttpRequest {
  const given = (method ? (body ?? '') : new URL(url).search.slice(1)).split('&').filter(Boolean)
  const getFieldName = (pair: string): string => pair.slice(0, pair.indexOf('='))
  const unplaced = new Map(given.map((pair) => [getFieldName(pair), pair]))
  const replaced = new Set(unplaced.keys())
  // Only one button can be pressed, so a parameter that names one replaces the default.
  if (form.buttonNames.some((name) => replaced.has(name)))
    for (const name of form.buttonNames) replaced.add(name)
  const placed = form.pairs.flatMap((pair) => {
    if (!replaced.has(getFieldName(pair))) return pair
    const replacement = unplaced.get(getFieldName(pair)) ?? []
    unplaced.delete(getFieldName(pair))
    return replacement
  })
  const fields = [...placed, ...unplaced.values()].join('&')
  const request = buildFormRequest({ action: form.action, method: method ?? 'GET' }, fields)
  // CSRF protection often checks Origin and Referer.
  const { origin } = new URL(form.pageUrl)
  const referer = form.action.startsWith(`${origin}/`) ? form.pageUrl : `${origin}/`
  const headers = { referer, ...(method && { origin, 'content-type': FORM_TYPE }) }
  return {
    url: request.url,
    method,
    body: request.body,
    headers,
    charset: form.charset,
    multipart: form.multipart,
  }
}
