// Finds the fields that sites name differently and fill alike, such as one's `address` and another's `street`.
import { maxBy, sumBy } from 'es-toolkit'

/** A field, as the samples show it. */
export interface Column {
  name: string
  /** Only fields of one kind can be the same. */
  kind: string
  /** The sites that fill it. */
  sites: number[]
  /** The words of its values. Absent where the kind says enough, as for a position. */
  words?: Set<string>
  /** What its name says that it holds, if it is a well-known one. */
  meaning?: string
}

/** The share of one field's words that the other must have too. */
const MIN_LIKENESS = 0.1
/** A route's `from` is as like `origin` as like `destination`, and so is taken for neither. */
const MIN_LEAD = 1.5

function measureLikeness(a: Column, b: Column): number {
  if (a.meaning && b.meaning) return Number(a.meaning === b.meaning)
  if (a.kind !== b.kind) return 0
  const [own, other] = [a.words, b.words]
  if (!own || !other) return 1
  return sumBy([...own], (word) => Number(other.has(word))) / Math.max(1, Math.min(own.size, other.size))
}

/** Whether `b` is clearly more like `a` than the other fields of its sites are. */
function isBestFor(a: Column, b: Column, columns: Column[]): boolean {
  const likeness = measureLikeness(a, b)
  const rivals = columns.filter((other) => other !== a && other !== b && shareSite(other, b))
  return likeness >= MIN_LIKENESS && rivals.every((rival) => measureLikeness(a, rival) * MIN_LEAD < likeness)
}

function shareSite(a: Column, b: Column): boolean {
  return a.sites.some((site) => b.sites.includes(site))
}

/** Groups the names of the fields that are one. No site fills two fields of a group. */
export function groupAliases(columns: Column[]): string[][] {
  const groups: Column[][] = []
  for (const column of columns) {
    const fitting = groups
      .filter((group) => !group.some((other) => shareSite(column, other)))
      .flatMap((group) => group.map((other) => ({ group, other })))
      .filter(({ other }) => isBestFor(column, other, columns) && isBestFor(other, column, columns))
    const best = maxBy(fitting, ({ other }) => measureLikeness(column, other))
    if (best) best.group.push(column)
    else groups.push([column])
  }
  return groups.map((group) => group.map(({ name }) => name))
}
