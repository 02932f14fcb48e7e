import { appendNumberSuffix, DIGIT_BREAK, type NumberSuffix } from './digits.ts'

/** The kind of tag between two pieces of text. Where there are several, the greatest counts. */
export const Boundary = { None: 0, Inline: 1, Raised: 2, Block: 3 } as const

export type Piece = string | NumberSuffix | number

export interface JoinOptions {
  /** Put a line break between blocks, instead of a space. */
  lines?: boolean
  /** The text is to be read as a number: see digits.ts. */
  numeric?: boolean
}

/** A number and its sign may lie in this many pieces. */
const CONTEXT_PIECES = 12
const ENDS_IN_DIGIT = /\p{Nd}$/u
const STARTS_WITH_DIGIT = /^\p{Nd}/u
const STARTS_WITH_CENTS = /^\d\d(?![.,:/-]?\d)/

function separator(boundary: number, before: string, after: string, { lines, numeric }: JoinOptions): string {
  if (boundary === Boundary.Block) return lines ? '\n' : numeric ? DIGIT_BREAK : ' '
  if (!STARTS_WITH_DIGIT.test(after) || !ENDS_IN_DIGIT.test(before.slice(-2))) return ''
  if (numeric) return DIGIT_BREAK
  return boundary === Boundary.Raised || STARTS_WITH_CENTS.test(after) ? ' ' : ''
}

export function joinPieces(pieces: Piece[], options: JoinOptions): string {
  const done: string[] = []
  let last = ''
  let boundary: number = Boundary.None
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece === 'number') boundary = Math.max(boundary, piece)
    else if (typeof piece === 'object') {
      const gap = boundary === Boundary.Block ? separator(boundary, last, '', options) : ''
      const before = done.splice(-CONTEXT_PIECES).join('') + last + gap
      const after = pieces.slice(index + 1, index + CONTEXT_PIECES).filter((next) => typeof next === 'string')
      const continued = appendNumberSuffix(before, piece, after.join(''))
      // Empty pieces keep the next suffix from joining all this text again, which would be quadratic.
      done.push(
        continued.slice(0, -CONTEXT_PIECES * CONTEXT_PIECES),
        ...new Array<string>(CONTEXT_PIECES).fill(''),
      )
      last = continued.slice(-CONTEXT_PIECES * CONTEXT_PIECES)
      boundary = Boundary.Inline
    } else if (piece) {
      done.push(boundary === Boundary.None ? last : last + separator(boundary, last, piece, options))
      last = piece
      boundary = Boundary.None
    }
  }
  return done.join('') + last
}
