import { describeField, listRules } from '../../template/fields.ts'
import type { Field } from '../../template/format/field.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { fieldTypes } from '../../types/index.ts'

function describeDiscovery({ discover }: Template): string {
  const params = Object.keys(discover.params ?? {}).join(', ')
  if (discover.type === 'sequence') return `The pages are numbered: ${discover.url}`
  if (discover.type === 'form') return `The search at ${discover.url} is sent${params && `, with ${params}`}`
  return `The crawl starts at ${[discover.start].flat().join(', ')}`
}

function describePaging({ discover: { next, follow } }: Template): string | undefined {
  if (follow) return 'The links to the other pages of the list are followed'
  if (typeof next !== 'object') return next ? `The next page is reached through ${next}` : undefined
  return 'counter' in next
    ? `The pages are counted in ${next.counter}`
    : `The next page is asked for with ${next.sendAs ?? 'the URL that the page holds'}`
}

function describeBrowser({ fetch }: Template): string | undefined {
  const [action] = (typeof fetch?.render === 'object' && fetch.render.actions) || []
  if (action)
    return `A browser ${action.click ? `clicks ${action.click}` : 'scrolls'} until the list is whole`
  return fetch?.render ? 'A browser runs the scripts that draw the page' : undefined
}

function describeKey({ extract }: Template): string {
  const { key } = extract[0] as Group
  return key ? `The key is ${key.join(', ')}` : 'There is no key, so that no row is lost'
}

function describeDetail({ extract }: Template): string | undefined {
  const { fields = {}, extract: children = [] } = extract[0]?.detail ?? {}
  const names = [...Object.keys(fields), ...children.map(({ collection }) => collection)]
  return names.length > 0 ? `Each record's own page gives ${names.join(', ')}` : undefined
}

function describeType(name: string, field: Field, { locale: outer }: Template): string {
  const { type } = describeField(name, field)
  const { locale = outer, format } = listRules(field)[0] ?? {}
  return `${name} is read as ${type}${fieldTypes[type].needsLocale && (format ?? locale) ? ` (${format ?? locale})` : ''}`
}

/** How a tested template differs from the first guess, in words. With no first guess, how it gets its pages. */
export function listCorrections(before: Template | undefined, after: Template): string[] {
  const aspects = [
    describeDiscovery,
    describePaging,
    describeBrowser,
    describeDetail,
    ...(before ? [describeKey] : []),
  ]
  const [was = {}, is = {}] = [before, after].map((template) => template?.extract[0]?.fields)
  const added = Object.keys(is).filter((name) => !Object.hasOwn(was, name))
  const retyped = Object.entries(is).flatMap(([name, field]) => {
    const text = describeType(name, field, after)
    return before && was[name] && text !== describeType(name, was[name], before) ? text : []
  })
  return [
    ...aspects.flatMap((describe) =>
      before && describe(before) === describe(after) ? [] : (describe(after) ?? []),
    ),
    ...retyped,
    ...(before && added.length > 0 ? [`More fields were found: ${added.join(', ')}`] : []),
  ]
}
