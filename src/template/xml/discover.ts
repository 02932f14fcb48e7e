import { pathTo } from '../path.ts'
import type { Conversion, Properties } from './conversion.ts'
import { childrenNamed, childrenOtherThan, type Element } from './elements.ts'

/** A `<value>` is the domain of a parameter: a list of `<item>`, one text, or properties as in JSON. */
function convertDomain(value: Element, path: string, conversion: Conversion): unknown {
  const parts = childrenOtherThan(value, 'type')
  if (parts.length === 0) return [value.text.trim()]
  if (childrenNamed(value, 'item').length === 0) return conversion.properties(parts, path)
  const [stranger] = childrenOtherThan(value, 'type', 'item')
  if (stranger) throw conversion.fault(stranger, 'a list holds only <item>')
  return parts.map((item, index) => conversion.value(item, pathTo(path, index)))
}

function convertParams(params: Element[], conversion: Conversion): Properties {
  const domains = new Map<string, unknown>()
  for (const param of params) {
    const name = conversion.required(param, 'name').text.trim()
    const value = conversion.optional(param, 'value')
    const [stranger] = childrenOtherThan(param, 'name', 'value')
    if (stranger) throw conversion.fault(stranger, '<param> holds only <name> and <value>')
    if (!value) throw conversion.fault(param, 'needs <value>')
    if (domains.has(name)) throw conversion.fault(param, `${name} is given twice`)
    const path = pathTo('discover.params', name)
    conversion.note(path, value)
    domains.set(name, convertDomain(value, path, conversion))
  }
  return Object.fromEntries(domains)
}

export function convertDiscover(root: Element, conversion: Conversion): Properties {
  const isLinks = conversion.required(root, 'type').text.trim().toLowerCase() === 'links'
  if (childrenNamed(root, 'link').length === 0) throw conversion.fault(root, 'needs <link>')
  const params = conversion.items(root, 'params', 'param')
  const renamed = { link: isLinks ? 'start' : 'url' }
  return {
    ...conversion.properties(childrenOtherThan(root, 'params'), 'discover', renamed),
    ...(params.length > 0 && { params: convertParams(params, conversion) }),
  }
}
