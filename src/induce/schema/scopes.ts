import { memoize } from 'es-toolkit'
import type { OpenPage } from '../../extract/open-page.ts'
import { compileRecordFinder } from '../../extract/records/find.ts'
import type { Scope } from '../../extract/records/scope.ts'
import type { Group } from '../../template/format/group.ts'

/** Finds the records of any of these groups on some pages, a child's inside those of its parent. */
export function createScopeFinder(groups: Group[], pages: OpenPage[]): (group: Group) => Scope[] {
  const findScopes = memoize((group: Group): Scope[] => {
    const parent = groups.find(({ collection }) => collection === group.parent)
    const find = compileRecordFinder(group)
    return (parent ? findScopes(parent) : pages.map((open) => ({ open }))).flatMap((outer) => find(outer))
  })
  return findScopes
}
