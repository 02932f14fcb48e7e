import { encodeFields, FORM_TYPE } from '../../fetch/form/encode.ts'
import { type Form, requestOf } from '../../fetch/form/form.ts'
import type { FormPlace, PageRequest } from '../../fetch/types.ts'
import type { Params } from '../../template/format/common.ts'
import type { FormOptions } from '../../template/format/discover.ts'
import { AddressPattern, fillText } from '../placeholders.ts'

export type RequestWriter = (values: Params) => PageRequest

function methodOf({ method }: FormOptions): Form['method'] | undefined {
  return method?.toUpperCase() as Form['method'] | undefined
}

/** For a form on a page. Its other fields are added when a request is sent. */
export function formWriter(options: FormOptions, form: Form, place: FormPlace): RequestWriter {
  const target = { action: form.action, method: methodOf(options) ?? form.method }
  return (values) => ({
    ...requestOf(target, encodeFields(Object.entries(values), form.charset)),
    form: place,
  })
}

/** For an address that takes the values. Those with a place in the address are sent only there. */
export function addressWriter(options: FormOptions, charset: string | undefined): RequestWriter {
  const address = new AddressPattern(options.url)
  const { json } = options
  if (!json && methodOf(options) !== 'POST')
    return (values) => ({ url: address.fillWithQuery(values, charset) })
  const bodyOf = (values: Params): string => {
    if (!json) return encodeFields(address.rest(values), charset)
    return JSON.stringify(json === true ? Object.fromEntries(address.rest(values)) : fillJson(json, values))
  }
  const contentType = json ? 'application/json' : FORM_TYPE
  return (values) => ({
    url: address.fill(values, charset),
    method: 'POST',
    body: bodyOf(values),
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
