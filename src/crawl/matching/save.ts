import { chunk, uniq } from 'es-toolkit'
import { chooseEntityIds } from '../../match/entities.ts'
import { IntMap } from '../../match/int-map.ts'
import type { Linker } from '../../match/linker.ts'
import { replacePairs } from '../../store/matching/pairs.ts'
import {
  loadMembers,
  type StoredMember,
  storeOwnEntities,
  writeEntities,
} from '../../store/matching/records.ts'
import { type MatchState, saveMatchState } from '../../store/matching/state.ts'
import { BATCH_ROWS } from '../../store/scan.ts'
import type { Store, WriteContext } from '../../store/store.ts'

export interface RoundResult {
  collection: string
  linker: Linker
  /** The records whose links may have changed. */
  touched: number[]
  /** Undefined if matching has just been turned on. */
  before: MatchState | undefined
  after: MatchState
}

/** The new groups of these records, and those of every record that shared an entity with one of them. */
async function loadGroups(
  writer: WriteContext,
  { collection, linker }: RoundResult,
  nums: number[],
  done: IntMap,
): Promise<StoredMember[][]> {
  const groups: StoredMember[][] = []
  for (let waiting = nums; waiting.length > 0; ) {
    const found: number[][] = []
    for (const num of waiting) {
      if (done.get(num)) continue
      const members = linker.listMembers(num)
      for (const member of members) done.set(member, 1)
      found.push(members)
    }
    const members = await loadMembers(writer, collection, 'num', found.flat())
    const byNum = new Map(members.map((member) => [member.num, member]))
    groups.push(...found.map((group) => group.flatMap((num) => byNum.get(num) ?? [])))
    const entities = uniq(members.filter(({ isStored }) => isStored).map(({ entity }) => entity))
    waiting = (await loadMembers(writer, collection, 'entity', entities)).map(({ num }) => num)
  }
  return groups
}

/** Gives each group its entity. Returns the range of the write sequence that this took. */
async function saveEntities(
  writer: WriteContext,
  groups: StoredMember[][],
  isFirstRound: boolean,
): Promise<{ first: number; count: number }> {
  const ids = chooseEntityIds(groups)
  // A reader of the feed has not seen any `_entity` of the records from before matching was turned on.
  const isNews = (member: StoredMember, group: number): boolean =>
    member.entity !== ids[group] || (isFirstRound && !member.isStored)
  const moves = groups.flatMap((members, group) =>
    members.filter((member) => isNews(member, group)).map((member) => ({ member, group })),
  )
  const founders = groups.flatMap((members, group) =>
    members.filter((member) => members.length > 1 && !member.isStored && !isNews(member, group)),
  )
  const first = await writer.reserve('seq', moves.length)
  const changes = moves.map(({ member, group }, index) => {
    // No record's number, and so no other entity, is a position that was reserved here.
    const entity = ids[group] ?? first + index
    ids[group] = entity
    return { num: member.num, entity, previous: isFirstRound && !member.isStored ? null : member.entity }
  })
  await writeEntities(writer, changes, first)
  await storeOwnEntities(
    writer,
    founders.map(({ num }) => num),
  )
  return { first, count: moves.length }
}

/**
 * Writes a round's pairs and entities. Each transaction holds whole entities, and the last one moves the state on.
 * After a crash in between, the next round matches all records again, and their entities keep their ids.
 */
export async function saveRound(store: Store, result: RoundResult, stop: AbortSignal): Promise<void> {
  const { collection, linker, touched, before, after } = result
  const batches = touched.length > 0 ? chunk(touched, BATCH_ROWS) : [[]]
  const done = new IntMap()
  let { seq } = after
  for (const batch of batches) {
    stop.throwIfAborted()
    const links = batch
      .flatMap((num) => linker.listLinks(num))
      .map((link) => ({ link, reasons: linker.explain(link) }))
    await store.write(async (writer) => {
      await replacePairs(writer, collection, batch, links)
      const { first, count } = await saveEntities(
        writer,
        await loadGroups(writer, result, batch, done),
        !before,
      )
      // Where nothing else was written in between, these writes need not be read back.
      if (first === seq + 1) seq += count
      if (batch === batches.at(-1)) await saveMatchState(writer, collection, { ...after, seq })
      else if (before) await saveMatchState(writer, collection, { ...before, isIncomplete: true })
    })
  }
}
