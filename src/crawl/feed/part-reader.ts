// Extracts the parts of one feed so that together they give what the whole would.
import { isEqual } from 'es-toolkit'
import type { CsvRows } from '../../document/formats/format.ts'
import { pageError } from '../../document/limits.ts'
import type { DividedFeed } from '../../document/parts/feed.ts'
import { IndivisibleError, type PartRange } from '../../document/parts/layout.ts'
import { listGroupRoles } from '../../extract/feed/group-roles.ts'
import type { ExtractedRecord, PartNotes } from '../../extract/types.ts'
import type { FetchedPage } from '../../fetch/types.ts'
import type { CrawlPlan } from '../plan.ts'
import type { ExtractPage } from '../visit/page-extractor.ts'
import type { ExtractorInput, PageResult } from '../visit/page-result.ts'
import { HashTable, hashId } from './hash-table.ts'

export type PartResult = PageResult & { part: PartNotes }

export interface ReadPart {
  range: PartRange
  result: PartResult
  /** Reads it again beside records that it once gave, to find those that it still shows. */
  compareWith(former: ExtractedRecord[]): Promise<PartResult>
}

/** The feed is not to be read, as when it redirects to a URL that is not followed. */
export class FeedSkipped extends Error {}

export class PartReader {
  readonly #plan: CrawlPlan
  readonly #extractor: ExtractPage
  readonly feed: DividedFeed
  readonly #page: ExtractorInput
  readonly #file: FetchedPage['file']
  /** The rules whose locale some part contradicts. Complete once `#isLocaleSettled`. */
  readonly #contradicted = new Set<string>()
  #isLocaleSettled = false
  /** Kept from the sample, if that was compared with nothing. */
  #first: PartResult | undefined
  #frame: [label: string, value: unknown][] | undefined

  constructor(
    plan: CrawlPlan,
    extractor: ExtractPage,
    feed: DividedFeed,
    page: ExtractorInput,
    file: FetchedPage['file'],
  ) {
    this.#plan = plan
    this.#extractor = extractor
    this.feed = feed
    this.#page = page
    this.#file = file
  }

  /** What the records take from outside the rows. It is known once a part has been read. */
  get context(): unknown {
    return [this.#page.url, this.#page.contentType, this.feed.encoding, this.#frame?.slice(0, -1)]
  }

  /** A reader of just these rows. Undefined if they are too large to hold. */
  async select(rows: number[], maxBytes: number): Promise<PartReader | undefined> {
    const feed = await this.feed.select(rows, maxBytes)
    if (!feed) return undefined
    const reader = new PartReader(this.#plan, this.#extractor, feed, this.#page, this.#file)
    reader.#frame = this.#frame
    return reader
  }

  /** The first part that has a row's record, compared with what the page gave before. It stands for the feed. */
  async readSample(): Promise<PartResult> {
    const { parts } = this.feed
    const roles = listGroupRoles(this.#plan.template.extract)
    const read = (range: PartRange): Promise<PartResult> => this.#extract(range, [], this.#page.before)
    const first = await read(parts[0] as PartRange)
    if (this.#page.before === undefined) this.#first = first
    // A value that depends on the rows shows here, before anything is committed.
    if (first.part.frameValues.length > 0 || this.#plan.template.discover.next)
      await this.#extract(parts.at(-1) as PartRange, [])
    const hasRows = ({ records }: PartResult): boolean =>
      records.some(({ group }) => roles[group] !== 'frame')
    if (hasRows(first) || first.linksOnly) return first
    for (const range of parts.slice(1)) {
      const result = await read(range)
      if (hasRows(result)) return result
    }
    return first
  }

  /** All parts in order. Each is extracted while the caller works on the one before. */
  async *readAll(): AsyncIterable<ReadPart> {
    const { parts } = this.feed
    const equalRows = new HashTable()
    let next = this.#read(0, equalRows)
    for (let index = 1; index <= parts.length; index++) {
      const part = await next
      if (index < parts.length) {
        next = this.#read(index, equalRows)
        // The caller may stop before it asks for this one.
        next.catch(() => {})
      }
      yield part
    }
  }

  /** The records that some rows of a CSV file's frame give. */
  async readFrameRows(csvRows: CsvRows): Promise<ExtractedRecord[]> {
    const first = this.feed.parts[0] as PartRange
    return (await this.#extract({ ...first, end: first.start, rows: 0, csvRows }, [])).records
  }

  /** One part beside some former records. The ids of its rows with no key may be those of earlier, equal rows. */
  compare(
    range: PartRange,
    former: ExtractedRecord[],
    occurrences: [string, number][] = [],
  ): Promise<PartResult> {
    const { rules }: Partial<PageResult> = JSON.parse(this.#page.before ?? '{}')
    const before: PageResult = { url: '', records: former, problems: [], emptyGroups: [], links: [], rules }
    return this.#extract(range, occurrences, JSON.stringify(before))
  }

  async #read(index: number, equalRows: HashTable): Promise<ReadPart> {
    const range = this.feed.parts[index] as PartRange
    let result = (index === 0 && this.#first) || (await this.#extract(range, []))
    if (result.part.trusted.length > 0 && !this.#isLocaleSettled) {
      // An ambiguous value is right only if no later row contradicts the locale.
      this.#isLocaleSettled = true
      for (const later of this.feed.parts.slice(index + 1)) await this.#extract(later, [])
    }
    const occurrences = result.part.occurrences
      .map(([id]): [string, number] => [id, equalRows.get(hashId(id))])
      .filter(([, count]) => count > 0)
    if (occurrences.length > 0 || result.part.trusted.some((rule) => this.#contradicted.has(rule)))
      result = await this.#extract(range, occurrences)
    for (const [id, count] of result.part.occurrences) equalRows.set(hashId(id), count)
    const tidy = (read: PartResult): PartResult => (index === 0 ? read : this.#withoutFrame(read))
    return {
      range,
      result: tidy(result),
      compareWith: async (former) => tidy(await this.compare(range, former, occurrences)),
    }
  }

  /** Only the first part gives the records of the frame. */
  #withoutFrame(result: PartResult): PartResult {
    const { extract } = this.#plan.template
    const roles = listGroupRoles(extract)
    if (!roles.includes('frame')) return result
    const ofRows = new Set(
      extract.flatMap(({ collection }, index) => (roles[index] === 'frame' ? [] : collection)),
    )
    return {
      ...result,
      records: result.records.filter(({ group }) => roles[group] !== 'frame'),
      problems: result.problems.filter(
        ({ collection }) => collection === undefined || ofRows.has(collection),
      ),
      rejections: result.rejections?.filter(({ cause }) => cause !== 'otherPage'),
    }
  }

  async #extract(range: PartRange, occurrences: [string, number][], before?: string): Promise<PartResult> {
    const { body, csvRows } = this.feed.read(range)
    const output = await this.#extractor.extract({
      ...this.#page,
      body: this.#file?.conceal(body) ?? body,
      before,
      csvRows,
      otherParts: { occurrences, contradicted: [...this.#contradicted] },
    })
    if (!output) return this.#extract(range, occurrences, before)
    if ('cause' in output)
      throw output.state === 'skipped'
        ? new FeedSkipped(output.cause)
        : pageError(this.feed.relocate(output.cause, range))
    const result: PartResult = JSON.parse(output.reading)
    this.#checkFrame(result)
    for (const rule of result.part.contradicted) this.#contradicted.add(rule)
    for (const problem of result.problems) problem.message = this.feed.relocate(problem.message, range)
    return result
  }

  #checkFrame({ part, next, cursor }: PartResult): void {
    const frame: [string, unknown][] = [...part.frameValues, ['`next`', [next, cursor]]]
    this.#frame ??= frame
    const [label] = frame.find((value, index) => !isEqual(value, this.#frame?.[index])) ?? []
    if (label) throw new IndivisibleError(`${label} differs from one part of it to another`)
  }
}
