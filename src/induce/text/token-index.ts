import type { Feature, FeatureColumns, Lexicon } from '../../extract/text-model/features.ts'
import type { TokenSpan } from '../../extract/text-model/tokens.ts'
import type { TextTrainingSet } from './examples.ts'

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

/** The training texts laid end to end and indexed, for counting quickly what a rule covers. */
export interface TokenIndex {
  columns: FeatureColumns
  lexicon: Lexicon
  length: number
  /** Where each example begins. */
  offsets: number[]
  spans: TokenSpan[]
  /** The positions at which a value of a feature occurs. */
  positionsOf(id: number): Int32Array
}

function invertColumns(columns: Int32Array[], ids: number): TokenIndex['positionsOf'] {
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

export function buildTokenIndex({ examples, lexicon }: TextTrainingSet): TokenIndex {
  let length = MARGIN
  const spans: TokenSpan[] = []
  const offsets = examples.map(({ tokenized, spans: own }) => {
    const offset = length
    for (const { first, last } of own) spans.push({ first: offset + first, last: offset + last })
    length += tokenized.tokens.length + MARGIN
    return offset
  })
  const columns = {} as FeatureColumns
  for (const feature of RULE_FEATURES) {
    columns[feature] = new Int32Array(length)
    for (const [index, { tokenized }] of examples.entries()) {
      columns[feature].set(tokenized.columns[feature], offsets[index])
    }
  }
  const positionsByValue = invertColumns(Object.values(columns), lexicon.size)
  return { columns, lexicon, length, offsets, spans, positionsOf: positionsByValue }
}
