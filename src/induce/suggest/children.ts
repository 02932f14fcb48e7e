import { compileRecordFinder } from '../../extract/records/find.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { addChildGroup } from '../schema/child-group.ts'
import type { SuggestContext } from './candidate.ts'
import { buildFields } from './fields.ts'
import { findScopes, type GroupDraft } from './finding.ts'
import { readFirstPage } from './records.ts'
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
  const { children } = readFirstPage(template, pages)
  return children ? { ...candidate, template, children } : candidate
}
