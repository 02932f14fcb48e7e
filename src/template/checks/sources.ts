import type { Issue } from '../../errors.ts'
import { isRepeated, listNamedGroups } from '../fields.ts'
import type { Rule } from '../format/field.ts'
import type { ListedGroup } from '../groups.ts'
import { didYouMean } from './did-you-mean.ts'

export interface RuleContext {
  group: ListedGroup
  isDetail: boolean
  parameters?: string[]
}

const ELEMENT_SOURCES = ['css', 'afterLabel', 'after', 'heading', 'column', 'cell'] as const
const SOURCES = [...ELEMENT_SOURCES, 'json', 'auto', 'param', 'from', 'join', 'value', 'crawl'] as const
const ELEMENT_STEPS = ['attr', 'until', 'omit', 'line', 'textNode'] as const

/** Sources of which one narrows the other down. */
const COMBINABLE_SOURCES = ['css afterLabel', 'css column', 'css cell', 'css json', 'column json']

/** Whether a rule with no source still has something to read. */
function readsTheRecord(rule: Rule, name: string, { group, isDetail }: RuleContext): boolean {
  if (rule.regex || rule.model || rule.default !== undefined) return true
  if (ELEMENT_STEPS.some((step) => rule[step] !== undefined)) return true
  return !isDetail && (group.json !== undefined || listNamedGroups(group.regex ?? '').includes(name))
}

/** Refuses whatever the extractor would pass over in silence. */
export function* checkSource(rule: Rule, name: string, context: RuleContext): Generator<Issue> {
  const given = SOURCES.filter((source) => rule[source] !== undefined)
  for (const [index, source] of given.entries()) {
    const conflict = given.slice(0, index).find((other) => !COMBINABLE_SOURCES.includes(`${other} ${source}`))
    const hint = 'a rule has one source, so list two rules to try both'
    if (conflict) yield { path: `.${source}`, message: `cannot go with \`${conflict}\`; ${hint}` }
  }
  if (given.length === 0 && !readsTheRecord(rule, name, context))
    yield { path: '', message: `needs a source: ${SOURCES.join(', ')} or regex` }

  const other = given.find((source) => !ELEMENT_SOURCES.some((known) => known === source))
  for (const step of ELEMENT_STEPS)
    if (other && rule[step] !== undefined && !(step === 'attr' && other === 'json'))
      yield { path: `.${step}`, message: `needs an element, which \`${other}\` does not give` }

  if (rule.crawl && rule.format)
    yield { path: '.format', message: 'cannot go with `crawl`, which is not written by the site' }
  const { group, isDetail, parameters } = context
  if (rule.auto && !isDetail && isRepeated(group) && rule.scope !== 'page')
    yield {
      path: '.auto',
      message: 'reads a whole page, not a row of a list. Move it to `detail.fields`, or add `scope: page`',
    }
  if (rule.column !== undefined && (isDetail || !group.table))
    yield { path: '.column', message: "needs the group's `table`" }
  if (rule.cell !== undefined && (isDetail || !group.table?.unpivot))
    yield { path: '.cell', message: "needs `unpivot: true` in the group's `table`" }
  const isInJsonRecord = !isDetail && rule.scope !== 'page' && (group.json ?? group.parent) !== undefined
  if (/^[$@]?\^/.test(rule.json ?? '') && (!isInJsonRecord || (rule.css ?? rule.attr) !== undefined))
    yield { path: '.json', message: 'begins with `^`, which steps out of the record of a `json` group' }
  if (!rule.param) return
  if (isDetail || group.detailOf)
    yield { path: '.param', message: "belongs among the group's own fields, not the detail page's" }
  else if (parameters && !parameters.includes(rule.param))
    yield {
      path: '.param',
      message: `"${rule.param}" is not a parameter of \`discover\`${didYouMean(rule.param, parameters)}`,
    }
}
