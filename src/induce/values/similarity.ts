import { memoize } from 'es-toolkit'
import { endsWithColon } from '../labels/syntax.ts'
import { SIMILARITY } from '../weights.ts'

const MAX_COMPARED_LENGTH = 400
const USUAL_LENGTH_RATIO = 2.5

interface TextProfile {
  shape: string
  length: number
  digitShare: number
  isLabel: boolean
}

/** `Feb-02 17:09` gives `a-9 9:9`. */
function computeShape(text: string): string {
  return text.replace(/\p{L}[\p{L}\p{M} .'’&-]*\p{L}|\p{L}/gu, 'a').replace(/\d(?:[\d.,]*\d)?/g, '9')
}

function computeProfile(whole: string): TextProfile {
  const text = whole.slice(0, MAX_COMPARED_LENGTH)
  const digits = text.replace(/\D/g, '').length
  const letters = text.replace(/\P{L}/gu, '').length
  return {
    shape: computeShape(text),
    length: whole.length + 3,
    digitShare: digits + letters === 0 ? Number.NaN : digits / (digits + letters),
    isLabel: endsWithColon(whole),
  }
}

function compare(a: TextProfile, b: TextProfile): number {
  if (a.isLabel !== b.isLabel) return 0
  const ratio = Math.max(a.length / b.length, b.length / a.length)
  const length = Math.min(1, Math.sqrt(USUAL_LENGTH_RATIO / ratio))
  if (a.shape === b.shape) return length
  return SIMILARITY.otherShape * length * (1 - Math.abs(a.digitShare - b.digitShare) || 0)
}

/** How much a text looks like one of the samples, from 0 to 1, by its length and its kinds of characters. */
export function compileSimilarity(samples: string[]): (text: string) => number {
  const profiles = [...new Set(samples)].map(computeProfile)
  return memoize((text) => {
    const profile = computeProfile(text)
    return Math.max(0, ...profiles.map((other) => compare(profile, other)))
  })
}
