import { escapeRegExp } from 'es-toolkit'
import type { JSONValue } from 'json-p3'
import { isObject } from '../template/path.ts'
import { bracedPattern } from './auth/secrets.ts'
import { createBodyEscaper, isFormType, isJsonType } from './body.ts'
import { encodeFields, encodeValue } from './form/encode.ts'
import type { PageRequest } from './types.ts'

/** Undefined leaves the parameter out, as for the cursor of a first page. */
type Value = JSONValue | undefined

const toText = (value: Value = ''): string =>
  typeof value === 'object' ? JSON.stringify(value) : String(value)

function parseBody(body: string | undefined, contentType: string | undefined): Value {
  try {
    return isJsonType(contentType) ? JSON.parse(body ?? '') : undefined
  } catch {
    // A raw body with a placeholder outside quotes is JSON only once it is filled.
    return undefined
  }
}

function hasPair(pairs: string, name: string): boolean {
  return new URLSearchParams(pairs).has(name)
}

function setPair(pairs: string, name: string, value: Value, charset: string | undefined): string {
  const list = pairs.split('&').filter(Boolean)
  const index = list.findIndex((pair) => hasPair(pair, name))
  list.splice(index < 0 ? list.length : index, 1, encodeFields([[name, toText(value)]], charset))
  return list.join('&')
}

/** The object that has this property, at the least depth. */
function findOwner(root: Record<string, unknown>, name: string): Record<string, unknown> | undefined {
  const queue: unknown[] = [root]
  for (const item of queue) {
    if (isObject(item) && Object.hasOwn(item, name)) return item
    if (typeof item === 'object' && item !== null) queue.push(...Object.values(item))
  }
  return undefined
}

function fillPlaceholders(
  request: PageRequest,
  placeholder: string,
  value: Value,
  charset?: string,
): PageRequest {
  const { url, body } = request.pattern ?? request
  const everywhere = new RegExp(placeholder, 'g')
  const wholePair = new RegExp(`(?<=^|[?&])[^=&?]+=${placeholder}(?:&|$)`, 'g')
  const fillPairs = (text: string): string =>
    (value === undefined ? text.replace(wholePair, '').replace(/[?&]$/, '') : text).replace(everywhere, () =>
      encodeValue(toText(value), charset),
    )
  function fillBody(text: string): string {
    if (isFormType(request.contentType)) return fillPairs(text)
    const json = parseBody(text, request.contentType)
    if (json === undefined) {
      const escapeValue = createBodyEscaper(text, request.contentType)
      return text.replace(everywhere, (_whole, _name, at) => {
        const escaped = escapeValue(typeof value === 'number' ? value : toText(value), at)
        // Outside quotes, JSON needs a value even where there is none.
        return value === undefined && escaped === '""' ? 'null' : escaped
      })
    }
    // A string that is only the placeholder takes the value's type.
    return JSON.stringify(json, (_key, item) => {
      if (typeof item !== 'string') return item
      return new RegExp(`^${placeholder}$`).test(item) ? value : item.replace(everywhere, () => toText(value))
    })
  }
  return { ...request, url: fillPairs(url), body: body && fillBody(body), pattern: { url, body } }
}

/**
 * The same request with one parameter set: at its `{name}`, else where the request already has it, else beside the other
 * parameters. A request with a `{name}` keeps its unfilled `pattern`, so that the parameter can be set again.
 */
export function setParameter(
  request: PageRequest,
  name: string,
  value: Value,
  charset?: string,
): PageRequest {
  const { url, body, contentType } = request
  const placeholder = bracedPattern(escapeRegExp(name))
  if (request.pattern || new RegExp(placeholder).test(`${url} ${body}`))
    return fillPlaceholders(request, placeholder, value, charset)
  if (value === undefined) return request

  const [, path, query = '', route = ''] = /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(url) ?? []
  if (request.method && !hasPair(query, name)) {
    if (isFormType(contentType)) return { ...request, body: setPair(body ?? '', name, value, charset) }
    const json = parseBody(body, contentType)
    if (isObject(json)) {
      Object.assign(findOwner(json, name) ?? json, { [name]: value })
      return { ...request, body: JSON.stringify(json) }
    }
  }
  return { ...request, url: `${path}?${setPair(query, name, value, charset)}${route}` }
}
