// Chooses the price among the amounts that a page shows, with what it states for programs as evidence.
import { countBy, maxBy } from 'es-toolkit'
import { isStruckOut } from '../../former-price.ts'
import type { ItemPage } from '../page/item-page.ts'
import type { Box } from '../page/layout.ts'
import { findShownAmounts, namesPrice, type ShownAmount } from './amounts.ts'
import { isStruckByStyleSheet } from './style-sheets.ts'
import * as words from './words.ts'

const WEIGHTS = {
  nearHeading: 3,
  nearButton: 1.5,
  namedPrice: 2,
  currency: 1,
  current: 1,
  emphasised: 0.5,
  repeated: 0.5,
  besideFormer: 1,
  stated: 4,
  regular: -0.5,
  conditional: -3,
  unit: -3,
  inChoice: -3,
  inSentence: -1.5,
  other: -5,
}
/** After so many texts, nearness counts for a third. A price seldom stands far above the heading. */
const REACH = { after: 40, before: 10, button: 12 }
const MIN_SCORE = 3
/** A shown price needs this much to overrule a stated one that the page does not show. */
const SURE_SCORE = 5
const MIN_MARGIN = 0.4
/** Below this share of the price, an amount is more likely a saving or an instalment than a reduced price. */
const MIN_REDUCED_SHARE = 0.25
const MAX_PAIR_GAP = 4
const MAX_CONTEXT_LENGTH = 50

export interface PriceCandidate extends ShownAmount {
  score: number
  isFormer: boolean
  /** A class says that it is a former price, and nothing that a reader sees does. */
  isFormerByName: boolean
  isConditional: boolean
  isCurrent: boolean
  isRegular: boolean
  /** Nothing says that it is a unit price, an instalment or the like. */
  isPlain: boolean
}

/** The boxes around an amount that hold no other, so that their names describe it. */
function listOwnWrappers(
  amount: ShownAmount,
  neighbours: (ShownAmount | undefined)[],
  heading: Box | undefined,
): Box[] {
  const isShared = (box: Box): boolean =>
    neighbours.some((other) => other && other.value !== amount.value && box.contains(other.box))
  return amount.box.listWrappers(8).filter((box) => !isShared(box) && !(heading && box.contains(heading)))
}

function describe(
  amount: ShownAmount,
  wrappers: Box[],
  page: ItemPage,
  button: Box | undefined,
): PriceCandidate {
  const { before, after, box } = amount
  const names = wrappers.map((wrapper) => wrapper.names).join(' | ')
  const around = box.listWrappers(8)
  const distance = page.getDistance(box)
  const label = before.replace(
    /\b(?:free|gratis|kostenlose?r?) \S+$|\S+ (?:gratuite?|gr[aá]tis|offerte)$/i,
    '',
  )
  const signs: Record<
    Exclude<keyof typeof WEIGHTS, 'stated' | 'repeated' | 'besideFormer'>,
    number | boolean
  > = {
    nearHeading: Math.exp(distance < 0 ? distance / REACH.before : -distance / REACH.after),
    nearButton: button ? Math.exp(-Math.abs(page.getDistance(box, button)) / REACH.button) : 0,
    namedPrice: namesPrice(box) || words.PRICE_LABEL.test(before) || words.CURRENT_LABEL.test(before),
    currency: amount.hasCurrency,
    emphasised: box.listWrappers(box.textCount).some(({ tag }) => /^h\d$/.test(tag)),
    current:
      words.CURRENT_NAMES.test(names) ||
      words.CURRENT_LABEL.test(before) ||
      around.some(({ tag }) => tag === 'ins'),
    regular: words.REGULAR_NAMES.test(names) || words.REGULAR_LABEL.test(before),
    conditional: [before, after.slice(0, 20), names].some((text) => words.CONDITIONAL.test(text)),
    unit: words.UNIT_AFTER.test(after) || words.UNIT_BEFORE.test(before) || words.UNIT_NAMES.test(names),
    inChoice: around.some(
      ({ tag, element }) =>
        tag === 'label' || (tag === 'a' && page.leadsElsewhere(element.attribs.href ?? '#')),
    ),
    inSentence: before.length > MAX_CONTEXT_LENGTH / 2 && before.length + after.length > MAX_CONTEXT_LENGTH,
    other: words.OTHER_BEFORE.test(label) || words.OTHER_AFTER.test(after) || words.OTHER_NAMES.test(names),
  }
  const isShownAsFormer =
    around.some(({ element }) => isStruckOut(element) || isStruckByStyleSheet(element, page.open)) ||
    words.FORMER_LABEL.test(before)
  const isFormerByName = !isShownAsFormer && words.FORMER_NAMES.test(names)
  return {
    ...amount,
    score: Object.entries(signs).reduce(
      (sum, [sign, degree]) => sum + WEIGHTS[sign as keyof typeof signs] * Number(degree),
      0,
    ),
    isFormer: isShownAsFormer || isFormerByName,
    isFormerByName,
    isConditional: Boolean(signs.conditional),
    isCurrent: Boolean(signs.current),
    isRegular: Boolean(signs.regular),
    isPlain: !signs.other && !signs.unit && !signs.conditional && !signs.inChoice,
  }
}

export function findPriceCandidates(page: ItemPage, button: Box | undefined): PriceCandidate[] {
  const amounts = findShownAmounts(page)
  // Where the place of the price says to ask for it, the amounts that follow are those of extras.
  const above = page.texts.slice(0, amounts[0]?.first ?? 0)
  if (above.some(({ text, box }) => page.getDistance(box) > 0 && words.ON_REQUEST.test(text))) return []
  const candidates = amounts.map((amount, index, all) =>
    describe(amount, listOwnWrappers(amount, [all[index - 1], all[index + 1]], page.heading), page, button),
  )
  const counts = countBy(candidates, ({ value }) => value)
  for (const [index, candidate] of candidates.entries()) {
    const replaces = (other: PriceCandidate | undefined): boolean =>
      other?.isFormer === true && other.value > candidate.value && arePaired(other, candidate)
    if (counts[candidate.value] !== 1) candidate.score += WEIGHTS.repeated
    if (replaces(candidates[index - 1]) || replaces(candidates[index + 1]))
      candidate.score += WEIGHTS.besideFormer
    // Some themes call the price old whether or not there is a new one. A line without tax belongs to a price that holds.
    const lower = candidate.isFormerByName ? listLowerNeighbours(candidate, candidates) : []
    if (lower.length > 0 && lower.every(({ isConditional }) => isConditional)) candidate.isFormer = false
  }
  return candidates
}

const arePaired = (first: ShownAmount, second: ShownAmount): boolean =>
  Math.max(first.first - second.last, second.first - first.last) <= MAX_PAIR_GAP

const listLowerNeighbours = (candidate: PriceCandidate, all: PriceCandidate[]): PriceCandidate[] =>
  all.filter((other) => other.value < candidate.value && arePaired(candidate, other))

/** Whether the page presents the lower of two amounts as a reduction of the higher, or as the start of a range. */
function isReduction(higher: PriceCandidate, lower: PriceCandidate, page: ItemPage): boolean {
  if (!lower.isPlain || lower.value >= higher.value || !arePaired(higher, lower)) return false
  const share = lower.value / higher.value
  const isMarked = (higher.isRegular && !lower.isRegular) || (lower.isCurrent && !higher.isCurrent)
  if (isMarked && share >= MIN_REDUCED_SHARE) return true
  if (lower.first <= higher.first && [lower.after, higher.before].some((text) => words.RANGE_LINK.test(text)))
    return true
  const percent = 100 * (1 - share)
  const saving = (higher.value - lower.value).toFixed(2).replace(/\.00$/, '')
  const statesSaving = (text: string): boolean =>
    Math.abs(Number(/(\d+) ?%/.exec(text)?.[1]) - percent) < 1 ||
    (words.SAVING.test(text) && /\d[\d.,]*/.exec(text)?.[0].replace(',', '.').replace(/\.00$/, '') === saving)
  return page.texts
    .slice(Math.max(0, lower.first - MAX_PAIR_GAP), lower.last + MAX_PAIR_GAP)
    .some(({ text }) => statesSaving(text))
}

/** In a table of prices by quantity, the first row is what one costs. */
const isBulkPrice = (amount: ShownAmount, previous: ShownAmount | undefined): boolean =>
  previous !== undefined &&
  amount.value < previous.value &&
  [previous, amount].every(({ before }) => /^\W*\d[^%]*$/.test(before))

/** A script may uncover the box that has the stated price, and what is shown so far is then some other amount. */
function isInHiddenPrice(value: number, page: ItemPage): boolean {
  const digits = [String(value), value.toFixed(2)].map((numeral) => numeral.replace('.', ''))
  return page.layout.texts.some(
    ({ text, box }) =>
      page.getRegion(box) === 'hidden' &&
      digits.includes(text.replace(/\D/g, '')) &&
      namesPrice(box) &&
      !words.FORMER_NAMES.test(box.names),
  )
}

/** The shown amount that is the price, if one stands out. `stated` are the prices in the markup. */
export function chooseShownPrice(
  candidates: PriceCandidate[],
  stated: number[],
  page: ItemPage,
): PriceCandidate | undefined {
  // A class alone is too weak to overrule the markup, unless a lower price stands beside it.
  const isReplaced = (candidate: PriceCandidate): boolean =>
    candidate.isFormer && (!candidate.isFormerByName || listLowerNeighbours(candidate, candidates).length > 0)
  const former = new Set(candidates.filter(isReplaced).map(({ value }) => value))
  const rate = ({ score, value }: PriceCandidate): number =>
    score + (stated.includes(value) && !former.has(value) ? WEIGHTS.stated : 0)
  const eligible = candidates
    .filter(
      (candidate, index) =>
        stated.includes(candidate.value) || !isBulkPrice(candidate, candidates[index - 1]),
    )
    .filter((candidate) => !candidate.isFormer && rate(candidate) >= MIN_SCORE)
  const best = maxBy(eligible, rate)
  if (!best) return undefined
  const reduced = eligible.find((other) => isReduction(best, other, page))
  if (reduced) return reduced
  if (stated.includes(best.value)) return best
  const isOutdated = stated.some((value) => former.has(value))
  const isSure =
    best.score >= SURE_SCORE && best.isPlain && !stated.some((value) => isInHiddenPrice(value, page))
  if (stated.length > 0 && !isOutdated && !isSure) return undefined
  const isRival = (other: PriceCandidate): boolean =>
    other.value !== best.value && rate(best) - rate(other) < MIN_MARGIN && !isReduction(other, best, page)
  return eligible.some(isRival) ? undefined : best
}
