import { groupBy, mapValues } from 'es-toolkit'
import { compileRecordFinder } from '../../extract/records/find.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { addChildGroup } from '../schema/child-group.ts'
import { extractAll } from '../schema/template.ts'
import type { SuggestContext } from './candidate.ts'
import { buildFields } from './fields.ts'
import { findScopes, type GroupDraft } from './finding.ts'
import type { Candidate } from './shapes.ts'

/** Adds a child group to a candidate for each of the lists inside its records. */
export function addChildren(candidate: Candidate, drafts: GroupDraft[], context: SuggestContext): Candidate {
  if (drafts.length === 0) return candidate
  const { pages } = context
  const { collection: parent, ...layout } = candidate.template.extract[0] as Group
  const parents = findScopes(layout, pages).flat()
  const addGroup = (template: Template, draft: GroupDraft): Template => {
    const find = compileRecordFinder(draft.layout)
    const scopes = parents.flatMap((scope) => find(scope))
    const { fields, locale } = buildFields(draft.columns, scopes, template.locale ?? context.locale)
    if (Object.keys(fields).length === 0) return template
    const collection = context.collectionFor(draft.noun ?? 'items', false)
    return addChildGroup(template, { collection, parent, ...draft.layout, fields }, locale)
  }
  const template = drafts.reduce(addGroup, candidate.template)
  const [first] = extractAll(template, pages.slice(0, 1))
  const records = (first?.records ?? []).filter(({ group }) => group > 0)
  const byCollection = groupBy(records, ({ group }) => template.extract[group]?.collection ?? '')
  const children = mapValues(byCollection, (own) => own.map(({ values }) => values))
  return records.length > 0 ? { ...candidate, template, children } : candidate
}
