import type { Issue } from '../../errors.ts'
import type { Template } from '../format/template.ts'
import { getPagingParam, listBeforeNames } from '../late-params.ts'
import { findPlaceholders } from '../parameters.ts'
import { isObject } from '../path.ts'

const SOURCES = ['json', 'css', 'afterLabel', 'after', 'regex']

export function checkNext(template: Template): Issue[] {
  const { next, params, body } = template.discover
  if (typeof next !== 'object') return []
  if (!('counter' in next) && !SOURCES.some((source) => source in next))
    return [{ path: 'discover.next', message: `needs \`counter\`, or a source: ${SOURCES.join(', ')}` }]
  const name = getPagingParam(template)
  if (name === undefined) return []
  const path = `discover.next.${'counter' in next ? 'counter' : 'sendAs'}`
  if ((isObject(params) && typeof params[name] === 'object') || listBeforeNames(template).includes(name))
    return [{ path, message: `${name} takes other values already; \`params\` may only give its first one` }]
  const isXml = typeof body === 'string' && /^\s*</.test(body)
  if (isXml && !findPlaceholders(body + template.discover.url).includes(name))
    return [{ path, message: `needs {${name}} in \`body\` or in \`url\`` }]
  return []
}
