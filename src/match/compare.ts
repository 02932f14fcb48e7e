import { Aligner, type Side } from './align.ts'
import type { ComparedField, Role } from './fields.ts'
import { DEGREE, decodeNumber, type Profiles } from './profiles.ts'
import { EDITION } from './variants.ts'
import { CODE, NUMBER, WORD } from './vocabulary.ts'
import { PRIOR_BIAS, PRIOR_WEIGHTS, TEXT_FEATURES, VALUE_FEATURES } from './weights.ts'

const METRES_PER_DEGREE = 111_195
/** Two sites place one building up to about this far apart. */
const NEAR_METRES = 150
const FAR_METRES = 3000
/** Two values of a defining field that have less in common are different values. */
const MIN_DEFINING_SHARE = 0.6
/** Sites round a measure differently. */
const MAX_DEFINING_GAP = 0.02

/** Other streets still share words such as "road". */
const MIN_STREET_SHARE = 0.3
/** For a position, it means nearer than `NEAR_METRES`. */
const VOUCHING_SIMILARITIES: Partial<Record<Role, number>> = { phone: 0.9, barcode: 0.9, point: 0.5 }

/** One side's tokens in one field. */
interface Coverage {
  total: number
  shared: number
  missing: number
  sameNumber: number
  otherNumber: number
  sameCode: number
  otherCode: number
  surprise: number
  /** The kinds of variant of which it has one that the other record lacks. */
  variants: number
}

function isText(role: Role): boolean {
  return !('agree' in PRIOR_WEIGHTS[role])
}

function clamp(value: number): number {
  return Math.max(0, Math.min(1, value))
}

/** Exact enough at the short distances that matter. */
function measureMetres(a: Int32Array, i: number, b: Int32Array, j: number): number {
  const east = Math.abs(a[i + 1]! - b[j + 1]!) / DEGREE
  const scale = Math.cos(((a[i]! / DEGREE) * Math.PI) / 180)
  return Math.hypot((a[i]! - b[j]!) / DEGREE, Math.min(east, 360 - east) * scale) * METRES_PER_DEGREE
}

/** Turns a pair of records into the features that the model weighs. A field that a record lacks gives zeros. */
export class Comparator {
  /** Feature 0 is the constant 1. Each field's features start at its offset. */
  readonly offsets: number[] = [1]
  readonly priors: number[] = [PRIOR_BIAS]
  /** By field, how alike the last pair was, from 0 to 1; NaN where it could not be compared. */
  readonly similarities: Float64Array
  /** By token id, how much it counts against a pair that only one name has it. */
  wordSurprises = new Map<number, number>()
  /** By field, how much it counts against a pair that the two have nothing of it in common. */
  fieldSurprises: number[] = []
  /** The addresses and towns that the sites agree on, so that another place is a contradiction. */
  placeFields: number[] = []
  readonly fields: ComparedField[]
  readonly aligner: Aligner
  readonly #profiles: Profiles
  readonly #isText: boolean[]

  constructor(profiles: Profiles) {
    this.#profiles = profiles
    this.fields = profiles.fields
    this.aligner = new Aligner(profiles)
    this.similarities = new Float64Array(profiles.fields.length)
    this.#isText = profiles.fields.map(({ role }) => isText(role))
    for (const { role } of profiles.fields) {
      for (const feature of isText(role) ? TEXT_FEATURES : VALUE_FEATURES)
        this.priors.push(PRIOR_WEIGHTS[role][feature] ?? 0)
      this.offsets.push(this.priors.length)
    }
  }

  compare(a: number, b: number, features: Float32Array): void {
    this.aligner.align(a, b)
    features.fill(0)
    features[0] = 1
    for (let field = 0; field < this.#isText.length; field++) {
      this.similarities[field] = this.#isText[field]!
        ? this.#compareText(field, features)
        : this.#compareValues(field, features)
    }
    for (const field of this.placeFields)
      if (this.isElsewhere(a, b, field, features)) features[this.offsets[field + 1]! - 1] = 1
    if (this.fields[0]?.role !== 'name') return
    const namesakes = Math.max(this.#profiles.countNamesakes(a), this.#profiles.countNamesakes(b))
    features[1 + TEXT_FEATURES.indexOf('repeated')] = Math.min(1, (namesakes - 1) / 3)
  }

  hasContradiction(features: Float32Array, field: number): boolean {
    return features[this.offsets[field + 1]! - 1] === 1
  }

  /** Whether this field of the pair that was just compared names two places. */
  isElsewhere(a: number, b: number, field: number, features: Float32Array): boolean {
    const { place } = this.fields[field]!
    const { left, right } = this.aligner
    if (!place || [left, right].some(({ profile }) => profile[field] === profile[field + 1])) return false
    if (this.#isVouchedFor()) return false
    const wordShare = Math.max(this.#measureWordShare(left, field), this.#measureWordShare(right, field))
    // Wien may be Vienna, unless one site has both.
    if (place === 'town')
      return (
        wordShare < MIN_DEFINING_SHARE &&
        (this.#profiles.isTownKnown(a, field, b) || this.#profiles.isTownKnown(b, field, a))
      )
    const read = (feature: (typeof TEXT_FEATURES)[number]): number =>
      features[this.offsets[field]! + TEXT_FEATURES.indexOf(feature)]!
    // A street may be translated and a building may have two numbers, so the names must differ too.
    return (
      this.similarities[0] !== 1 && (read('otherNumber') > read('sameNumber') || wordShare < MIN_STREET_SHARE)
    )
  }

  /** Whether a phone number, a code or a position says that the last pair is in one place after all. */
  #isVouchedFor(): boolean {
    return this.fields.some(
      ({ role }, field) => this.similarities[field]! > (VOUCHING_SIMILARITIES[role] ?? 1),
    )
  }

  /** How much of a field's words the other record has, numbers aside. With no words, nothing differs. */
  #measureWordShare({ profile, found }: Side, field: number): number {
    const { vocabulary } = this.#profiles
    let total = 0
    let shared = 0
    for (let at = profile[field]!; at < profile[field + 1]!; at++) {
      if (vocabulary.kinds.items[profile[at]!] !== WORD) continue
      const weight = vocabulary.rarity(profile[at]!) ** 2
      total += weight
      shared += weight * found[at]!
    }
    return total > 0 ? shared / total : 1
  }

  #measureCoverage({ profile, found }: Side, field: number): Coverage {
    const { vocabulary, fields } = this.#profiles
    const coverage = {
      total: 0,
      shared: 0,
      missing: 0,
      sameNumber: 0,
      otherNumber: 0,
      sameCode: 0,
      otherCode: 0,
      surprise: 0,
      variants: 0,
    }
    for (let at = profile[field]!; at < profile[field + 1]!; at++) {
      const id = profile[at]!
      if (profile.indexOf(id, profile[field]!) < at) continue
      const rarity = vocabulary.rarity(id)
      const kind = vocabulary.kinds.items[id]!
      coverage.total += rarity * rarity
      coverage.shared += rarity * rarity * found[at]!
      if (kind === CODE) {
        coverage.sameCode = Math.max(coverage.sameCode, found[at]! * rarity ** 2)
        coverage.otherCode = Math.max(coverage.otherCode, (1 - found[at]!) * rarity)
      } else if (kind === NUMBER) {
        if (found[at]! > 0) coverage.sameNumber = 1
        else coverage.otherNumber = 1
      } else if (found[at] === 0) coverage.missing += rarity
      if (found[at] === 0) coverage.variants |= vocabulary.variantKinds.items[id]!
      if (found[at] === 0 && fields[field]!.role === 'name')
        coverage.surprise += this.wordSurprises.get(id) ?? 0
    }
    return coverage
  }

  #compareText(field: number, features: Float32Array): number {
    const a = this.#measureCoverage(this.aligner.left, field)
    const b = this.#measureCoverage(this.aligner.right, field)
    const at = this.offsets[field]!
    if (a.total === 0 || b.total === 0) {
      const shared = a.shared + b.shared
      if (shared === 0) return Number.NaN
      const share = shared / (a.total + b.total)
      features[at + TEXT_FEATURES.indexOf('oneSided')] = Math.min(1, shared) * share ** 2
      return share
    }
    const [shareA, shareB] = [a.shared / a.total, b.shared / b.total]
    const sameCode = Math.max(a.sameCode, b.sameCode)
    // In the order of TEXT_FEATURES.
    features[at] = Math.min(shareA, shareB) - 0.4
    features[at + 1] = Math.max(shareA, shareB) - 0.6
    features[at + 2] = Math.log1p(a.shared + b.shared)
    features[at + 3] = Math.min(a.missing, b.missing, 1)
    features[at + 4] = Math.min(a.sameNumber, b.sameNumber)
    features[at + 5] = Math.min(a.otherNumber, b.otherNumber)
    features[at + 6] = sameCode
    features[at + 7] = Math.min(a.otherCode, b.otherCode) * (1 - sameCode)
    features[at + 9] =
      a.surprise + b.surprise + (this.fieldSurprises[field] ?? 0) * (1 - Math.max(shareA, shareB)) ** 2
    const { role, isDefining } = this.fields[field]!
    const hasOtherNumber = features[at + 5]! > features[at + 4]! || features[at + 7]! > 0.2
    features[at + 11] = (a.variants | b.variants) & EDITION
    features[at + 12] = Number(
      ((role === 'name' || role === 'category') && (a.variants & b.variants) !== 0) ||
        (isDefining === true && (hasOtherNumber || Math.max(shareA, shareB) < MIN_DEFINING_SHARE)),
    )
    return (shareA + shareB) / 2
  }

  #compareValues(field: number, features: Float32Array): number {
    const { role, isDefining } = this.fields[field]!
    const [a, b] = [this.aligner.left.profile, this.aligner.right.profile]
    const [i, j] = [a[field]!, b[field]!]
    if (i === a[field + 1] || j === b[field + 1]) return Number.NaN
    let [agree, differ] = [0, 1]
    let isOtherValue = false
    if (role === 'point') {
      const metres = measureMetres(a, i, b, j)
      agree = clamp(1 - metres / NEAR_METRES)
      differ = clamp(Math.log(metres / NEAR_METRES) / Math.log(FAR_METRES / NEAR_METRES))
    } else if (role === 'number') {
      const ratio = decodeNumber(a[i]!) / decodeNumber(b[j]!)
      const gap = ratio > 0 ? Math.abs(Math.log(ratio)) : Number.POSITIVE_INFINITY
      agree = clamp(1 - gap / 0.3)
      differ = clamp(gap - 0.2)
      isOtherValue = gap > MAX_DEFINING_GAP
    } else if (role === 'year') {
      // A film or a book comes out a year later in another country.
      const gap = Math.abs(decodeNumber(a[i]!) - decodeNumber(b[j]!))
      agree = clamp(1 - gap)
      differ = clamp(gap - 1)
      isOtherValue = gap > 0
    } else {
      const shared = a.subarray(i, a[field + 1]!).find((id) => b.subarray(j, b[field + 1]!).includes(id))
      if (shared !== undefined) [agree, differ] = [this.#profiles.vocabulary.rarity(shared), 0]
      isOtherValue = shared === undefined
    }
    features[this.offsets[field]!] = agree
    features[this.offsets[field]! + 1] = differ
    features[this.offsets[field]! + 2] = Number(isDefining === true && isOtherValue)
    return role === 'url' || role === 'date' ? 1 - differ : (1 + agree - differ) / 2
  }
}
