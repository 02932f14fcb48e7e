import { countExpected, MIN_LOST_RECORDS } from '../../finish/losses.ts'
import { type FieldPlan, type GroupPlan, isNumeric, isText } from '../../group-plan.ts'
import {
  type CollectionStats,
  countStillExpected,
  countTrusted,
  findComparable,
  findFieldStats,
} from '../../stats.ts'
import { TRUNCATED_CAUSE } from '../suspicion.ts'
import { type HealthFinding, type HealthInput, MIN_LOST_VALUES } from './input.ts'

const MIN_STABLE_CRAWLS = 3
const TURNOVER_SHARE = 0.9

/** Keys that hold a day, a URL or a parameter are bound to change all at once some day. */
function hasStableKey({ hasKey, fields }: GroupPlan, stats: CollectionStats): boolean {
  const holdsUrls = ({ name }: FieldPlan): boolean =>
    /url|link|href/i.test(name) ||
    findFieldStats(stats, name)?.distinct?.every((value) => value.includes('/')) === true
  return (
    hasKey &&
    [...fields.values()].every(
      (field) => !field.isKey || (field.fromPage && !holdsUrls(field) && (isText(field) || isNumeric(field))),
    )
  )
}

function describeTurnover(
  { group, stats, loss }: HealthInput,
  before: CollectionStats | undefined,
): string | undefined {
  const [seen, fresh] = [countTrusted(stats), stats.fresh ?? 0]
  const isReplaced =
    loss && hasStableKey(group, stats) && !group.isChild && fresh >= MIN_LOST_RECORDS && fresh * 2 > seen
  if (!isReplaced || !before || loss.unexplained * 2 <= countTrusted(before)) return undefined
  const keysWereStable = (before.stableCrawls ?? 0) >= MIN_STABLE_CRAWLS && fresh >= seen * TURNOVER_SHARE
  if (
    !stats.fields.every(
      (fieldStats) => !group.fields.get(fieldStats.field)?.isKey || findComparable(before, fieldStats),
    )
  )
    return undefined
  return (loss.wereRekeyed && before.stableCrawls !== -1) || keysWereStable
    ? `has new keys in ${fresh} of its ${seen} records`
    : undefined
}

export function checkRecordCount(input: HealthInput, before: CollectionStats | undefined): HealthFinding[] {
  const { crawl, stats, loss, suspects, isWhole } = input
  const { collection } = stats
  const seen = countTrusted(stats)
  const finding = (what: string, isMisreading: boolean, pages = loss?.samplePages ?? []): HealthFinding[] => [
    { collection, message: `${collection} ${what}`, samplePages: pages, isMisreading },
  ]
  const leftovers = loss ? loss.leftovers : (stats.leftovers ?? 0)
  if (leftovers >= MIN_LOST_VALUES || (leftovers > 0 && leftovers >= seen))
    return finding(
      `has lost ${leftovers} records that its pages still show`,
      (stats.fresh ?? 0) * 2 > leftovers,
      loss?.leftoverPages,
    )
  const turnover = describeTurnover(input, before)
  if (turnover) return finding(turnover, true)

  const seenBefore =
    before && !stats.declaredEmpty && (isWhole || suspects.length > 0) ? countStillExpected(before, stats) : 0
  const shortfall = Math.max(0, seenBefore - seen)
  const [lost, hidden] = loss
    ? [loss.unexplained, loss.hidden]
    : [shortfall, suspects.length > 0 ? shortfall : 0]
  const expected = countExpected({ crawl }, stats, lost)
  // A list that really shrinks is no fault, so records count only if what became of them is not known.
  const halved = hidden >= MIN_LOST_RECORDS && seen * 2 < expected && hidden * 2 >= lost
  const isAllGone = loss?.decisions.every(({ absence }) => absence.page === 'gone')
  const emptied = seen === 0 && (hidden > 0 || lost >= (isAllGone ? MIN_LOST_RECORDS : 2))
  if (!halved && !emptied) return []
  const why =
    suspects[0]?.cause?.split('. ')[0] ??
    (isAllGone
      ? 'Their pages answer 404 or 410'
      : input.cutOffPage && `\`next\` no longer leads to ${input.cutOffPage}`)
  const cause = why ? ` (${why})` : ''
  const pages = suspects.length > 0 ? suspects.slice(0, 3).map(({ url }) => url) : undefined
  const findings = finding(`has ${seen} records where there were ${expected}${cause}`, false, pages)
  const areAllTruncated = suspects.length > 0 && suspects.every((page) => page.cause === TRUNCATED_CAUSE)
  return areAllTruncated ? findings.map((each) => ({ ...each, isTruncation: true })) : findings
}
