import type { Issue } from '../../errors.ts'
import { namedGroupsOf } from '../fields.ts'
import type { Rule } from '../format/field.ts'
import type { Group } from '../format/group.ts'
import { nearestHint } from './nearest.ts'

export interface RuleSetting {
  group: Group
  isDetail: boolean
  parameters?: string[]
}

const elementSources = ['css', 'afterLabel', 'after', 'heading', 'column'] as const
const sources = [...elementSources, 'json', 'param', 'from', 'join', 'value'] as const
const elementSteps = ['attr', 'until', 'omit', 'line', 'textNode'] as const

/** Sources of which one narrows the other down. */
const pairs = ['css afterLabel', 'css column', 'css json', 'column json']

/** Whether a rule with no source still has something to read. */
function readsTheRecord(rule: Rule, name: string, { group, isDetail }: RuleSetting): boolean {
  if (rule.regex || rule.model || rule.default !== undefined) return true
  if (elementSteps.some((step) => rule[step] !== undefined)) return true
  return !isDetail && (group.json !== undefined || namedGroupsOf(group.regex ?? '').includes(name))
}

/** Refuses whatever the extractor would pass over in silence. */
export function* sourceIssues(rule: Rule, name: string, setting: RuleSetting): Generator<Issue> {
  const given = sources.filter((source) => rule[source] !== undefined)
  for (const [index, source] of given.entries()) {
    const rival = given.slice(0, index).find((other) => !pairs.includes(`${other} ${source}`))
    const hint = 'a rule has one source, so list two rules to try both'
    if (rival) yield { path: `.${source}`, message: `cannot go with \`${rival}\`; ${hint}` }
  }
  if (given.length === 0 && !readsTheRecord(rule, name, setting))
    yield { path: '', message: `needs a source: ${sources.join(', ')} or regex` }

  const other = given.find((source) => !elementSources.some((known) => known === source))
  for (const step of elementSteps)
    if (other && rule[step] !== undefined && !(step === 'attr' && other === 'json'))
      yield { path: `.${step}`, message: `needs an element, which \`${other}\` does not give` }

  const { group, isDetail, parameters } = setting
  if (rule.column !== undefined && (isDetail || !group.table))
    yield { path: '.column', message: "needs the group's `table`" }
  if (!rule.param) return
  if (isDetail)
    yield { path: '.param', message: "belongs among the group's own fields, not the detail page's" }
  else if (parameters && !parameters.includes(rule.param))
    yield {
      path: '.param',
      message: `"${rule.param}" is not a parameter of \`discover\`${nearestHint(rule.param, parameters)}`,
    }
}
