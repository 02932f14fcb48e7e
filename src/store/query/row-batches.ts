import type { QueryContext } from '../store.ts'
import { type ResultRow, rowsByNumsWithin } from './rows.ts'

// Records by their `num`, with memory bounded by bytes however large they are.

/** The live records among `nums`, in no order, about `maxBytes` at a time. */
export async function* readInBatches(
  reader: QueryContext,
  nums: number[],
  maxBytes: number,
): AsyncGenerator<ResultRow[]> {
  for (let left = nums; left.length > 0; ) {
    const { rows, isCut } = await rowsByNumsWithin(reader, left, maxBytes)
    yield [...rows.values()]
    left = isCut ? left.filter((num) => !rows.has(num)) : []
  }
}

export interface LeadingRows {
  rows: ResultRow[]
  /** How many of the nums were dealt with: all, unless their records pass the limit, and never none. */
  count: number
}

/** The live records among the first `nums`, in their order, up to about `maxBytes`. */
export async function readLeadingRows(
  reader: QueryContext,
  nums: number[],
  maxBytes: number,
): Promise<LeadingRows> {
  const leading: LeadingRows = { rows: [], count: 0 }
  for (let size = nums.length, room = maxBytes; leading.count < nums.length && room > 0; ) {
    const some = nums.slice(leading.count, leading.count + size)
    const { rows, isCut, bytes } = await rowsByNumsWithin(reader, some, room)
    // What came before a cut is not known to be the first in the order.
    if (isCut && some.length > 1) size = Math.max(1, Math.floor(rows.size / 2))
    else {
      leading.rows.push(...some.flatMap((num) => rows.get(num) ?? []))
      leading.count += some.length
      room -= bytes
    }
  }
  return leading
}
