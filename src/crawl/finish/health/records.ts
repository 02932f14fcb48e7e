import { type FieldPlan, type GroupPlan, isNumeric, isText } from '../../group-plan.ts'
import { believedRecords, findComparable, findField, type Tally } from '../../tally.ts'
import { countExpected, MIN_LOST_RECORDS } from '../losses.ts'
import { type Checkup, type Finding, MIN_LOST_VALUES } from './checkup.ts'

const MIN_STABLE_CRAWLS = 3
const TURNOVER_SHARE = 0.9

/** Keys that hold a day, a URL or a parameter are bound to change all at once some day. */
function hasLastingKey({ hasKey, fields }: GroupPlan, tally: Tally): boolean {
  const holdsUrls = ({ name }: FieldPlan): boolean =>
    /url|link|href/i.test(name) ||
    findField(tally, name)?.distinct?.every((value) => value.includes('/')) === true
  return (
    hasKey &&
    [...fields.values()].every(
      (field) => !field.isKey || (field.fromPage && !holdsUrls(field) && (isText(field) || isNumeric(field))),
    )
  )
}

function describeTurnover({ group, tally, loss }: Checkup, before: Tally | undefined): string | undefined {
  const [seen, fresh] = [believedRecords(tally), tally.fresh ?? 0]
  const isReplaced =
    loss && hasLastingKey(group, tally) && !group.isChild && fresh >= MIN_LOST_RECORDS && fresh * 2 > seen
  if (!isReplaced || !before || loss.unexplained * 2 <= believedRecords(before)) return undefined
  const keysWereStable = (before.stableCrawls ?? 0) >= MIN_STABLE_CRAWLS && fresh >= seen * TURNOVER_SHARE
  if (
    !tally.fields.every(
      (counted) => !group.fields.get(counted.field)?.isKey || findComparable(before, counted),
    )
  )
    return undefined
  return (loss.wereRekeyed && before.stableCrawls !== -1) || keysWereStable
    ? `has new keys in ${fresh} of its ${seen} records`
    : undefined
}

export function checkCount(checkup: Checkup, before: Tally | undefined): Finding[] {
  const { crawl, tally, loss, suspects, isWhole } = checkup
  const { collection } = tally
  const seen = believedRecords(tally)
  const finding = (what: string, isMisreading: boolean, pages = loss?.samplePages ?? []): Finding[] => [
    { collection, message: `${collection} ${what}`, samplePages: pages, isMisreading },
  ]
  const leftovers = loss ? loss.leftovers : (tally.leftovers ?? 0)
  if (leftovers >= MIN_LOST_VALUES || (leftovers > 0 && leftovers >= seen))
    return finding(
      `has lost ${leftovers} records that its pages still show`,
      (tally.fresh ?? 0) * 2 > leftovers,
      loss?.leftoverPages,
    )
  const turnover = describeTurnover(checkup, before)
  if (turnover) return finding(turnover, true)

  const seenBefore =
    before && !tally.declaredEmpty && (isWhole || suspects.length > 0) ? believedRecords(before) : 0
  const shortfall = Math.max(0, seenBefore - seen)
  const [lost, hidden] = loss
    ? [loss.unexplained, loss.outOfSight]
    : [shortfall, suspects.length > 0 ? shortfall : 0]
  const expected = countExpected({ crawl }, tally, lost)
  // A list that really shrinks is no fault, so records count only if what became of them is not known.
  const halved = hidden >= MIN_LOST_RECORDS && seen * 2 < expected && hidden * 2 >= lost
  const isAllGone = loss?.judged.every(({ absence }) => absence.page === 'gone')
  const emptied = seen === 0 && (hidden > 0 || lost >= (isAllGone ? MIN_LOST_RECORDS : 2))
  if (!halved && !emptied) return []
  const why =
    suspects[0]?.cause?.split('. ')[0] ??
    (isAllGone
      ? 'Their pages answer 404 or 410'
      : checkup.cutOffPage && `\`next\` no longer leads to ${checkup.cutOffPage}`)
  const cause = why ? ` (${why})` : ''
  const pages = suspects.length > 0 ? suspects.slice(0, 3).map(({ url }) => url) : undefined
  return finding(`has ${seen} records where there were ${expected}${cause}`, false, pages)
}
