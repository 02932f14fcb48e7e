import { isRepeated } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'

/** In a feed, a group reads the `frame` around the rows, the `rows` themselves, or something `inside` a row. */
export type GroupRole = 'frame' | 'rows' | 'inside'

export function listGroupRoles(groups: Group[]): GroupRole[] {
  const roles: GroupRole[] = []
  for (const [index, group] of groups.entries()) {
    const parent = groups.slice(0, index).findLastIndex(({ collection }) => collection === group.parent)
    const isInRow = parent >= 0 && roles[parent] !== 'frame'
    roles.push(isInRow ? 'inside' : isRepeated(group) ? 'rows' : 'frame')
  }
  return roles
}
