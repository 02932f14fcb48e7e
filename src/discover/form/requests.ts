import { createBodyEscaper, inferContentType, JSON_TYPE } from '../../fetch/body.ts'
import { encodeFields, FORM_TYPE } from '../../fetch/form/encode.ts'
import { buildFormRequest, type Form } from '../../fetch/form/form.ts'
import type { FormLocator, PageRequest } from '../../fetch/types.ts'
import type { Params } from '../../template/format/common.ts'
import type { FormOptions } from '../../template/format/discover.ts'
import { fillText } from '../../template/parameters.ts'
import { UrlTemplate } from '../placeholders.ts'

export type RequestBuilder = (values: Params) => PageRequest

function getMethod({ method }: FormOptions): Form['method'] | undefined {
  return method?.toUpperCase() as Form['method'] | undefined
}

/** For a form on a page. Its other fields are added when a request is sent. */
export function createFormRequestBuilder(
  options: FormOptions,
  form: Form,
  locator: FormLocator,
): RequestBuilder {
  const target = { action: form.action, method: getMethod(options) ?? form.method }
  return (values) => ({
    ...buildFormRequest(target, encodeFields(Object.entries(values), form.charset)),
    form: locator,
  })
}

/** For a URL that takes the values directly. Those with a placeholder in it are sent only there. */
export function createUrlRequestBuilder(options: FormOptions, charset: string | undefined): RequestBuilder {
  const urlTemplate = new UrlTemplate(options.url)
  const { json, body } = options
  if (!json && !body && getMethod(options) !== 'POST')
    return (values) => ({ url: urlTemplate.fillWithQuery(values, charset) })
  const contentType = options.contentType ?? (body ? inferContentType(body) : json ? JSON_TYPE : FORM_TYPE)
  const buildBody = (values: Params): string => {
    if (body) return fillText(body, values, createBodyEscaper(body, contentType, charset))
    if (!json) return encodeFields(urlTemplate.rest(values), charset)
    return JSON.stringify(
      json === true ? Object.fromEntries(urlTemplate.rest(values)) : fillJson(json, values),
    )
  }
  return (values) => ({
    url: urlTemplate.fill(values, charset),
    method: 'POST',
    body: buildBody(values),
    contentType,
  })
}

/** A string that is nothing but `{name}` takes the value's own type. */
function fillJson(shape: unknown, values: Params): unknown {
  if (Array.isArray(shape)) return shape.map((item) => fillJson(item, values))
  if (typeof shape === 'object' && shape !== null) {
    return Object.fromEntries(Object.entries(shape).map(([key, item]) => [key, fillJson(item, values)]))
  }
  if (typeof shape !== 'string') return shape
  const name = /^\{(.*)\}$/.exec(shape)?.[1]
  return name && Object.hasOwn(values, name) ? values[name] : fillText(shape, values, String)
}
