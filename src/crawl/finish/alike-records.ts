// A feed that is gone leaves millions of missing records. Those with the same evidence are judged as one.
import type { FinishContext, MissingEvidence } from './missing.ts'

/** Equal for records that are sure to share a verdict. Undefined for one that has to be judged by its id. */
function describeEvidence(
  { record, page, absence, owner, isLeftover }: MissingEvidence,
  needsIds: boolean,
  unreadable: Set<string>,
): string | undefined {
  // An admin may accept that a skipped page is gone.
  const isSurelyKept = absence.page === 'unread' && page.outcome?.state !== 'skipped'
  if (owner || isLeftover || unreadable.has(record.id) || (needsIds && !isSurelyKept)) return undefined
  return `${record.crawl} ${absence.misses} ${absence.page} ${absence.isStillShown} ${page.key}`
}

/** Gives the first of each such set of a collection's missing records, with the numbers of all. */
export async function joinAlikeRecords(
  { plan: { groups }, crawl, coverage }: FinishContext,
  collection: string,
  missing: AsyncIterable<MissingEvidence>,
): Promise<MissingEvidence[]> {
  const hasOtherPages = crawl.progress.size > 1 || coverage.isNarrowed
  // Children share their parent's verdict, and a record with merged lists may be kept for another page's sake.
  const needsIds = groups.some(
    (group) =>
      group.parent === collection ||
      (group.collection === collection &&
        (group.isChild || (group.mergedFields.length > 0 && hasOtherPages))),
  )
  const joined: MissingEvidence[] = []
  const firsts = new Map<string, MissingEvidence>()
  for await (const evidence of missing) {
    const key = describeEvidence(evidence, needsIds, coverage.unreadable)
    const first = key && firsts.get(key)
    if (first) first.nums.push(evidence.record.num)
    else joined.push(evidence)
    if (key && !first) firsts.set(key, evidence)
  }
  return joined
}
