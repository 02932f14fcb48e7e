// What a template reads outside its rows must be the same in every part of a feed. If it is not, it comes from rows.
import { hash } from 'node:crypto'
import { omit } from 'es-toolkit'
import { listRules, readsPage } from '../../template/fields.ts'
import type { Rule } from '../../template/format/field.ts'
import type { Template } from '../../template/format/template.ts'
import { IssueCollector } from '../issue-collector.ts'
import type { OpenPage } from '../open-page.ts'
import { compilePageValues } from '../page-values.ts'
import { listGroupRoles } from './group-roles.ts'

const CONVERSIONS = ['type', 'format', 'locale', 'currency', 'min', 'max', 'default', 'scope'] as const
const ARITHMETIC = ['multiplyBy', 'divideBy', 'averageWith'] as const

/** By a phrase that names them for a message. */
function listFrameRules({ extract }: Template): [string, Rule][] {
  const roles = listGroupRoles(extract)
  const rules = extract.flatMap(({ collection, fields = {} }, group) =>
    Object.entries(fields).flatMap(([name, field]) => {
      const list = listRules(field).some((rule) => rule.list)
      return listRules(field).flatMap((rule): [string, Rule][] => {
        const label = `the field ${collection}.${name}`
        if (rule.heading !== undefined) return [[label, { css: rule.heading, list: true }]]
        const isOutside = readsPage(rule) && (rule.scope === 'page' || roles[group] === 'frame')
        return isOutside ? [[label, { ...omit(rule, [...CONVERSIONS, ...ARITHMETIC]), list }]] : []
      })
    }),
  )
  const hasTable = extract.some(({ table }) => table)
  return hasTable ? [...rules, ['the header of its table', { css: 'thead', list: true }]] : rules
}

/** Gives a hash of each such value of a part. */
export function compileFrameValues(template: Template): (open: OpenPage) => [label: string, hash: string][] {
  const rules = listFrameRules(template)
  const fields = Object.fromEntries(rules.map(([, rule], index) => [`rule${index}`, rule]))
  const read = compilePageValues(fields, template, new IssueCollector())
  return (open) => {
    const reported = open.problems.length
    const values = Object.values(read(open))
    open.problems.length = reported
    return rules.map(([label], index) => [label, hash('sha1', JSON.stringify(values[index]), 'base64url')])
  }
}
