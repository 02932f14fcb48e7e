// What stands around a feed's rows, as far as their records depend on it.
import { FRAME_ROWS, LEADING_ROWS } from '../../document/parts/csv-rows.ts'
import { GleaneryError } from '../../errors.ts'
import type { CrawlPlan } from '../plan.ts'
import type { PartReader } from './part-reader.ts'

/** A path that steps out of its row may read anything around it. */
const STEPS_OUT = /"json":"[$@]?\^/

export interface RowFrame {
  /** While this stays the same, so does the meaning of a row. */
  shape: string
  /** The records of the frame itself, which are read in every crawl. */
  ids: Set<string>
}

/** The frame of a CSV file has its first and last rows. Only the lines above them give the others their meaning. */
async function readCsvFrame(reader: PartReader): Promise<RowFrame | undefined> {
  const read = (from: number, to: number): ReturnType<PartReader['readFrameRows']> =>
    reader.readFrameRows({ count: FRAME_ROWS, from, to })
  const leading = await read(0, LEADING_ROWS)
  const headerRows = LEADING_ROWS - leading.length
  // Otherwise a further header may stand among those rows.
  if ((await read(0, headerRows)).length > 0) return undefined
  return {
    shape: reader.feed.frame.toString('latin1', 0, reader.feed.leadingEnds[headerRows - 1] ?? 0),
    ids: new Set([...leading, ...(await read(LEADING_ROWS, FRAME_ROWS))].map(({ id }) => id)),
  }
}

/** Undefined if the frame cannot be told from the rows. */
export async function readRowFrame(
  { template }: CrawlPlan,
  reader: PartReader,
): Promise<RowFrame | undefined> {
  if (reader.feed.format === 'csv')
    return readCsvFrame(reader).catch((error) => {
      // Its few rows may not make the table that a part does. The feed is then read in full.
      if (error instanceof GleaneryError && error.code === 'page_failed') return undefined
      throw error
    })
  const frame = reader.feed.frame.toString('latin1')
  const isAllRead = STEPS_OUT.test(JSON.stringify(template.extract)) || /xml:base|<!ENTITY/.test(frame)
  // A header often has the time or a count. Where a field reads one, it is among the reader's values.
  return { shape: isAllRead ? frame : frame.replace(/\d+/g, '0'), ids: new Set() }
}
