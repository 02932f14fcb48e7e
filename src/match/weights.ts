import type { Role } from './fields.ts'

/**
 * What is measured of a text field:
 * - `overlap`, `containment`: the share of its rarity that the other record has, on the worse side and the better one
 * - `evidence`: how rare the shared tokens are, together
 * - `conflict`: each side has rare words that the other lacks
 * - `sameNumber`, `otherNumber`, `sameCode`, `otherCode`: the sides share one, or each has its own
 * - `oneSided`: only one record has the field, and the other has its words elsewhere
 * - `surprise`: they differ in something that matching records rarely differ in
 * - `repeated`: a site has several records of this name, as with the branches of a chain
 * - `edition`: only one side says "Pro", "Max" or the like
 * - `contradiction`: they are variants of one thing, such as two sizes. See `scoreFeatures`
 */
export const TEXT_FEATURES = [
  'overlap',
  'containment',
  'evidence',
  'conflict',
  'sameNumber',
  'otherNumber',
  'sameCode',
  'otherCode',
  'oneSided',
  'surprise',
  'repeated',
  'edition',
  'contradiction',
] as const

/** For the other fields: they agree, or they differ, each from 0 to 1. In both lists, `contradiction` is the last. */
export const VALUE_FEATURES = ['agree', 'differ', 'contradiction'] as const

type Feature = (typeof TEXT_FEATURES)[number] | (typeof VALUE_FEATURES)[number]

/** Log odds that a pair is one thing, before anything is compared. */
export const PRIOR_BIAS = -4

/** Log odds for each unit of a feature. Training starts here, and a small collection stays near. */
export const PRIOR_WEIGHTS: Record<Role, Partial<Record<Feature, number>>> = {
  name: {
    overlap: 4,
    containment: 5,
    evidence: 2,
    conflict: -2.5,
    sameNumber: 0.5,
    otherNumber: -4.5,
    sameCode: 5,
    otherCode: -4,
    oneSided: 6,
    repeated: -2.5,
    surprise: -1,
    edition: -5,
    contradiction: -2,
  },
  detail: {
    overlap: 1.5,
    containment: 3,
    evidence: 1,
    conflict: -1.5,
    sameNumber: 0.5,
    otherNumber: -2.5,
    oneSided: 0.5,
    surprise: -0.3,
    contradiction: -2,
  },
  identifier: {
    containment: 3,
    evidence: 3,
    sameCode: 1.5,
    otherCode: -2,
    otherNumber: -2,
    oneSided: 3,
    contradiction: -2,
  },
  barcode: { containment: 4, evidence: 3, sameCode: 6, otherCode: -4, oneSided: 3 },
  reference: { sameCode: 3, oneSided: 1 },
  // A business may have several numbers, so another one says less than another bar code.
  phone: { containment: 2, evidence: 3, sameCode: 2, oneSided: 3 },
  category: { containment: 1, surprise: -1.5, evidence: 0.5, oneSided: 0.5, contradiction: -2 },
  prose: { overlap: 0.5, containment: 0.5, evidence: 0.5 },
  url: { agree: 3, differ: 0 },
  date: { agree: 1, differ: -6 },
  year: { agree: 1, differ: -6 },
  number: { agree: 0.5, differ: -1, contradiction: -2 },
  point: { agree: 3, differ: -8 },
}
