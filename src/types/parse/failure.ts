/** Why a text is not a value of its type. Returned rather than thrown, since pages are full of these. */
export class ParseFailure {
  /** Completes the sentence "The text …". */
  readonly message: string

  constructor(message: string) {
    this.message = message
  }
}

/** The one value that all the candidates have. */
export function requireUnique<T>(candidates: (T | ParseFailure)[], what: string): T | ParseFailure {
  const [first] = candidates
  if (first === undefined) return new ParseFailure(`holds no ${what}`)
  if (candidates.every((candidate) => candidate === first)) return first
  return (
    candidates.find((candidate) => candidate instanceof ParseFailure) ??
    new ParseFailure(`holds more than one ${what}; pick one with \`regex\``)
  )
}
