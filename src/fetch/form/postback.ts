import { controlsByForm } from '../../document/form-controls.ts'
import { findPagerControls, findSubmission } from '../../extract/links/pager-control.ts'
import { PermanentError } from '../errors.ts'
import type { HttpRequest } from '../http/redirect.ts'
import { encodeFields } from './encode.ts'
import { buildFormRequest, buildSubmission, readForm } from './form.ts'
import type { HtmlPage } from './html-page.ts'

/** The request that a browser sends for a click on a submit button or an ASP.NET postback link. */
export function buildPostback(page: HtmlPage, selector: string): HttpRequest {
  const submission = findSubmission(findPagerControls(page.all(selector)), page.document)
  if (!submission) throw new PermanentError(`"${selector}" submits no form on ${page.url}`)
  const { form: element, button, fields } = submission
  const form = readForm(page, element, controlsByForm(page.document).get(element) ?? [], button)
  return buildSubmission(form, buildFormRequest(form, encodeFields(fields, form.charset)))
}
