import type { Columns, Feature, Lexicon } from '../../extract/text-model/features.ts'
import type { Span } from '../../extract/text-model/tokens.ts'
import type { Lesson } from './examples.ts'

/** The features that rules may test, the more general first, since the first wins a tie. */
export const RULE_FEATURES: Feature[] = [
  'kind',
  'case',
  'shape',
  'lineEdge',
  'gapBefore',
  'gapAfter',
  'familiarity',
  'word',
  'lineHead',
]

/** Blank tokens around each text, so that no rule sees from one into the next. */
const MARGIN = 8

/** A lesson's texts laid end to end and indexed, for counting quickly what a rule covers. */
export interface Sheet {
  columns: Columns
  lexicon: Lexicon
  length: number
  /** Where each example begins. */
  offsets: number[]
  spans: Span[]
  /** The positions at which a value of a feature occurs. */
  positionsOf(id: number): Int32Array
}

function indexOf(columns: Int32Array[], ids: number): Sheet['positionsOf'] {
  const starts = new Int32Array(ids + 1)
  for (const column of columns) for (const id of column) starts[id + 1] = (starts[id + 1] as number) + 1
  for (let id = 1; id <= ids; id++) starts[id] = (starts[id] as number) + (starts[id - 1] as number)
  const positions = new Int32Array(starts[ids] as number)
  const free = starts.slice()
  for (const column of columns) {
    column.forEach((id, at) => {
      positions[(free[id] as number)++] = at
    })
  }
  return (id) => positions.subarray(starts[id], starts[id + 1])
}

export function sheetOf({ examples, lexicon }: Lesson): Sheet {
  let length = MARGIN
  const spans: Span[] = []
  const offsets = examples.map(({ passage, spans: own }) => {
    const offset = length
    for (const { first, last } of own) spans.push({ first: offset + first, last: offset + last })
    length += passage.tokens.length + MARGIN
    return offset
  })
  const columns = {} as Columns
  for (const feature of RULE_FEATURES) {
    columns[feature] = new Int32Array(length)
    for (const [index, { passage }] of examples.entries()) {
      columns[feature].set(passage.columns[feature], offsets[index])
    }
  }
  const positionsOf = indexOf(Object.values(columns), lexicon.size)
  return { columns, lexicon, length, offsets, spans, positionsOf }
}
