// What follows from the source `{ crawl: date }` or `{ crawl: time }`.
import { compileLocalFormatter } from '../types/parse/temporal.ts'
import { describeFields, findCrawlTimeFields, isKeyless, listRules } from './fields.ts'
import type { Rule } from './format/field.ts'
import type { Group } from './format/group.ts'
import type { Template } from './format/template.ts'
import { indexOfGroup, listGroups } from './groups.ts'

export type CrawlTimeKind = NonNullable<Rule['crawl']>

/** Gives the function that writes the time of a crawl as the source yields it: a local date, or an instant in UTC. */
export function compileCrawlTime(kind: CrawlTimeKind, timezone?: string): (crawledAt: number) => string {
  if (kind === 'time') return (crawledAt) => new Date(crawledAt).toISOString()
  const formatLocal = compileLocalFormatter(timezone)
  return (crawledAt) => formatLocal(crawledAt).slice(0, 10)
}

/**
 * All that a template reads of a crawl's time, or undefined if it reads nothing. A page's kept result is valid only
 * while this stays the same.
 */
export function getCrawlStamp(template: Template, crawledAt: number): string | undefined {
  const { timezone } = template
  const kinds = listGroups(template)
    .flatMap(({ fields, detail }) => Object.values({ ...fields, ...detail?.fields }))
    .flatMap(listRules)
    .flatMap((rule) => rule.crawl ?? [])
  if (kinds.length === 0) return undefined
  return compileCrawlTime(kinds.includes('time') ? 'time' : 'date', timezone)(crawledAt)
}

function findParents(template: Template, group: Group): Group[] {
  return listGroups(template)
    .slice(0, indexOfGroup(template, group))
    .filter(({ collection }) => collection === group.parent)
}

function findInheritedFields(template: Template, group: Group): string[] {
  return findParents(template, group).flatMap((parent) =>
    [...findCrawlTimeFields(parent, findInheritedFields(template, parent))].map((name) => `parent.${name}`),
  )
}

/**
 * Whether a group's records are never removed. Those whose id holds the crawl's time cannot be found by a later
 * crawl, so their absence says nothing, and they accumulate unless the template says otherwise.
 */
export function accumulates(template: Template, group: Group): boolean {
  return group.accumulate ?? hasDatedIds(template, group)
}

/** Whether the crawl's time is part of its records' ids. */
export function hasDatedIds(template: Template, group: Group): boolean {
  const dated = findCrawlTimeFields(group, findInheritedFields(template, group))
  const identifying =
    isKeyless(group) && group.accumulate
      ? describeFields(group).flatMap(({ name, track }) => (track ? name : []))
      : (group.key ?? [])
  // A child's id holds its parent's.
  return (
    identifying.some((name) => dated.has(name)) ||
    findParents(template, group).some(
      (parent) => hasDatedIds(template, parent) && accumulates(template, parent),
    )
  )
}
