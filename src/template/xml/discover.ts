import { joinPath } from '../path.ts'
import type { Properties, XmlConverter } from './converter.ts'
import { childrenNamed, childrenOtherThan, type XmlElement } from './elements.ts'

/** A `<value>` is the domain of a parameter: a list of `<item>`, one text, or properties as in JSON. */
function convertDomain(value: XmlElement, path: string, converter: XmlConverter): unknown {
  const parts = childrenOtherThan(value, 'type')
  if (parts.length === 0) return [value.text.trim()]
  if (childrenNamed(value, 'item').length === 0) return converter.properties(parts, path)
  const [unexpected] = childrenOtherThan(value, 'type', 'item')
  if (unexpected) throw converter.error(unexpected, 'a list holds only <item>')
  return parts.map((item, index) => converter.value(item, joinPath(path, index)))
}

function convertParams(params: XmlElement[], converter: XmlConverter): Properties {
  const domains = new Map<string, unknown>()
  for (const param of params) {
    const name = converter.required(param, 'name').text.trim()
    const value = converter.optional(param, 'value')
    const [unexpected] = childrenOtherThan(param, 'name', 'value')
    if (unexpected) throw converter.error(unexpected, '<param> holds only <name> and <value>')
    if (!value) throw converter.error(param, 'needs <value>')
    if (domains.has(name)) throw converter.error(param, `${name} is given twice`)
    const path = joinPath('discover.params', name)
    converter.recordPosition(path, value)
    domains.set(name, convertDomain(value, path, converter))
  }
  return Object.fromEntries(domains)
}

export function convertDiscover(root: XmlElement, converter: XmlConverter): Properties {
  const isLinks = converter.required(root, 'type').text.trim().toLowerCase() === 'links'
  if (childrenNamed(root, 'link').length === 0) throw converter.error(root, 'needs <link>')
  const params = converter.items(root, 'params', 'param')
  const renamed = { link: isLinks ? 'start' : 'url' }
  return {
    ...converter.properties(childrenOtherThan(root, 'params'), 'discover', renamed),
    ...(params.length > 0 && { params: convertParams(params, converter) }),
  }
}
