import { countBy } from 'es-toolkit'

/** A row of a list, as the browser showed it at one moment. */
export interface Row {
  /** Its text and links. */
  key: string
  links: string
  /** Tells the lists of one page apart. */
  list: string
  /** Where it lies in the scrolled content. */
  position: string
  html: string
}

/** The rows of `rows` that `others` lacks. Equal rows count one for one. */
function subtract(rows: Row[], others: Row[]): Row[] {
  const left = new Map(Object.entries(countBy(others, ({ key }) => key)))
  // A list drops rows at its top, so of equal rows the last ones are those that stayed.
  return rows
    .toReversed()
    .filter(({ key }) => {
      const count = left.get(key) ?? 0
      left.set(key, count - 1)
      return count <= 0
    })
    .reverse()
}

/** Sorts out what changed. A row that was only edited where it stands is neither dropped nor added. */
function compare(before: Row[], after: Row[], wasScrolled: boolean): { dropped: Row[]; added: Row[] } {
  const gone = subtract(before, after)
  const added = new Set(subtract(after, before))
  if (gone.length === 0) return { dropped: [], added: [...added] }

  // A list that scrolls may use its elements again in any order, so only their positions tell which is which.
  const locate = (row: Row, index: number): string | number => (wasScrolled ? row.position : index)
  const successors = new Map(after.map((row, index) => [locate(row, index), row]))
  const unmoved = before.filter((row, index) => successors.get(locate(row, index))?.key === row.key).length
  const isSteady = wasScrolled
    ? unmoved > 0 && unmoved === before.length - gone.length
    : unmoved * 2 >= before.length
  const linkCounts = countBy(before, ({ links }) => links)
  const isGone = new Set(gone)
  const dropped = before.filter((row, index) => {
    if (!isGone.has(row)) return false
    const successor = successors.get(locate(row, index))
    const hasSameLinks =
      row.links !== '' && row.links === successor?.links && linkCounts[row.links] === 1 && before.length > 1
    const isEdited = successor !== undefined && (isSteady || hasSameLinks) && added.delete(successor)
    return !isEdited
  })
  return { dropped, added: [...added] }
}

/** Follows a page's rows from step to step, and keeps those that the page drops as it scrolls or turns. */
export class RowHistory {
  current: Row[] = []
  /** In the order in which they were shown. */
  dropped: Row[] = []
  readonly #seen = new Set<string>()

  /** Whether these rows hold one that the page has never shown. */
  wouldGrow(rows: Row[], wasScrolled: boolean): boolean {
    return compare(this.current, rows, wasScrolled).added.some(({ key }) => !this.#seen.has(key))
  }

  update(rows: Row[], wasScrolled: boolean): void {
    // An empty page after the last one takes no row away.
    if (rows.length === 0) return
    const { dropped, added } = compare(this.current, rows, wasScrolled)
    // Only old rows have come, as when a pager starts again at its first page. They must not be there twice.
    const isReturn = added.length > 0 && added.every(({ key }) => this.#seen.has(key))
    if (isReturn && !wasScrolled) this.dropped = subtract(this.dropped, added)
    for (const row of dropped) this.dropped.push(row)
    for (const { key } of rows) this.#seen.add(key)
    this.current = rows
  }
}
