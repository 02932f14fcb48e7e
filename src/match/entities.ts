/** A record, with the entity that it has been in so far. */
export interface Member {
  num: number
  entity: number
  /** When it was last written. */
  seq: number
}

/**
 * The id that each group of records keeps, or undefined if it needs a new one. An id goes to the group with most
 * of its members. Between equals, it stays with the record that has gone longest unchanged.
 */
export function chooseEntityIds(groups: Member[][]): (number | undefined)[] {
  const claims = groups.flatMap((members, group) =>
    members.map(({ entity, seq }) => ({
      group,
      entity,
      seq,
      count: members.filter((member) => member.entity === entity).length,
    })),
  )
  const ids: (number | undefined)[] = groups.map(() => undefined)
  const taken = new Set<number>()
  for (const { group, entity } of claims.sort((a, b) => b.count - a.count || a.seq - b.seq)) {
    if (ids[group] !== undefined || taken.has(entity)) continue
    ids[group] = entity
    taken.add(entity)
  }
  return ids
}
