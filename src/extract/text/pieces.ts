import { continueNumber, DIGIT_BREAK, type SetApart } from './digits.ts'

/** What stood between two strings of a text. Of several, the greatest counts. */
export const Edge = { None: 0, Inline: 1, Raised: 2, Block: 3 } as const

export type Piece = string | SetApart | number

export interface Joining {
  /** Put a line break between blocks, instead of a space. */
  lines?: boolean
  /** The text is to be read as a number: see digits.ts. */
  numeric?: boolean
}

/** A number and its sign may lie in this many pieces. */
const NEARBY = 12
const ENDS_IN_DIGIT = /\p{Nd}$/u
const STARTS_WITH_DIGIT = /^\p{Nd}/u
const STARTS_WITH_CENTS = /^\d\d(?![.,:/-]?\d)/

function separator(edge: number, before: string, after: string, { lines, numeric }: Joining): string {
  if (edge === Edge.Block) return lines ? '\n' : numeric ? DIGIT_BREAK : ' '
  if (!STARTS_WITH_DIGIT.test(after) || !ENDS_IN_DIGIT.test(before.slice(-2))) return ''
  if (numeric) return DIGIT_BREAK
  return edge === Edge.Raised || STARTS_WITH_CENTS.test(after) ? ' ' : ''
}

export function joinPieces(pieces: Piece[], joining: Joining): string {
  const done: string[] = []
  let last = ''
  let edge: number = Edge.None
  for (const [index, piece] of pieces.entries()) {
    if (typeof piece === 'number') edge = Math.max(edge, piece)
    else if (typeof piece === 'object') {
      const gap = edge === Edge.Block ? separator(edge, last, '', joining) : ''
      const before = done.splice(-NEARBY).join('') + last + gap
      const after = pieces.slice(index + 1, index + NEARBY).filter((next) => typeof next === 'string')
      const continued = continueNumber(before, piece, after.join(''))
      // Short pieces again, so that the next join is short too.
      done.push(continued.slice(0, -NEARBY * NEARBY), ...new Array<string>(NEARBY).fill(''))
      last = continued.slice(-NEARBY * NEARBY)
      edge = Edge.Inline
    } else if (piece) {
      done.push(edge === Edge.None ? last : last + separator(edge, last, piece, joining))
      last = piece
      edge = Edge.None
    }
  }
  return done.join('') + last
}
