/** Gathers a statement's rows until their texts pass a size. A character counts as a byte. */
export class RowCollector {
  readonly rows: object[] = []
  /** Whether a row has been turned away. */
  isCut = false
  #bytesLeft: number

  constructor(maxBytes = Infinity) {
    // The first row is always taken, so that paging moves on.
    this.#bytesLeft = Math.max(maxBytes, 0)
  }

  /** Tells whether the row was taken. */
  add(row: object): boolean {
    this.isCut = this.#bytesLeft < 0
    if (this.isCut) return false
    for (const cell of Array.isArray(row) ? row : Object.values(row)) {
      if (typeof cell === 'string') this.#bytesLeft -= cell.length
    }
    this.rows.push(row)
    return true
  }
}
