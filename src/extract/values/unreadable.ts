/** Why a text is not a value of its type. Returned rather than thrown, since pages are full of these. */
export class Unreadable {
  /** Completes the sentence "The text …". */
  readonly message: string

  constructor(message: string) {
    this.message = message
  }
}

/** The one value that all the readings agree on. */
export function agreed<T>(readings: (T | Unreadable)[], what: string): T | Unreadable {
  const [first] = readings
  if (first === undefined) return new Unreadable(`holds no ${what}`)
  if (readings.every((reading) => reading === first)) return first
  return (
    readings.find((reading) => reading instanceof Unreadable) ??
    new Unreadable(`holds more than one ${what}; pick one with \`regex\``)
  )
}
