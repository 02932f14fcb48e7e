import Type, { type Static, type TArray, type TInteger, type TSchema } from 'typebox'
import { StrictObject } from '../../template/format/common.ts'
import { FEATURES } from './features.ts'

export const MAX_MODEL_BYTES = 1_000_000
export const MAX_VALUE_TOKENS = 40
export const MAX_RULES = 400
const MAX_STATES = 32

// Every count is bounded, so that the work for each token is too.
const List = <Item extends TSchema>(item: Item, maxItems: number): TArray<Item> =>
  Type.Array(item, { maxItems })
const Within = (minimum: number, maximum: number): TInteger => Type.Integer({ minimum, maximum })
const Share = Type.Number({ minimum: 0, maximum: 1 })
const Weight = Type.Number({ minimum: -100, maximum: 100 })
const Length = Within(1, MAX_VALUE_TOKENS)
const FeatureName = Type.Enum(FEATURES)

/** Holds when the token `at` places from an anchor has one of these values of a feature. */
const TokenCondition = StrictObject({
  at: Within(-MAX_VALUE_TOKENS, MAX_VALUE_TOKENS),
  feature: FeatureName,
  oneOf: Type.Array(Type.String(), { minItems: 1, maxItems: 16 }),
})
export type TokenCondition = Static<typeof TokenCondition>

const Pattern = List(TokenCondition, 3 * MAX_VALUE_TOKENS)

/** Names with their weights, as packed.ts writes them. */
const Packed = Type.String()

/** The weights of each feature's values. */
const Weights = List(StrictObject({ feature: FeatureName, values: Packed }), FEATURES.length)
export type Weights = Static<typeof Weights>

const HmmState = StrictObject({
  role: Type.Enum(['background', 'prefix', 'first', 'target', 'suffix']),
  /** Log probability of each state that may follow. */
  next: List(Type.Tuple([Within(0, MAX_STATES - 1), Weight]), MAX_STATES),
  /** The log odds against the background of emitting a token are `base` plus its features' weights. */
  base: Weight,
  emits: Weights,
})
const HmmModel = StrictObject({
  method: Type.Literal('hmm'),
  states: Type.Array(HmmState, { minItems: 1, maxItems: MAX_STATES }),
  maxLength: Length,
})
export type HmmModel = Static<typeof HmmModel>

const RapierRule = StrictObject({
  /** The pre-filler and the filler's opening, anchored on its first token. */
  start: Pattern,
  /** What holds of every token between the filler's first and last. */
  inside: Pattern,
  /** The filler's close and the post-filler, anchored on its last token. */
  end: Pattern,
  minLength: Length,
  maxLength: Length,
  confidence: Share,
})
export type RapierRule = Static<typeof RapierRule>
const RapierModel = StrictObject({ method: Type.Literal('rapier'), rules: List(RapierRule, MAX_RULES) })
export type RapierModel = Static<typeof RapierModel>

const Detector = StrictObject({ pattern: Pattern, weight: Type.Number({ minimum: 0, maximum: 100 }) })
export type Detector = Static<typeof Detector>
const Detectors = List(Detector, MAX_RULES)
/** How usual each length is, from one token on. */
const Lengths = List(Share, MAX_VALUE_TOKENS)

const BwiModel = StrictObject({
  method: Type.Literal('bwi'),
  start: Detectors,
  end: Detectors,
  lengths: Lengths,
})
export type BwiModel = Static<typeof BwiModel>

const TagRules = StrictObject({
  tagging: Detectors,
  /** Apply only to complete a value whose other tag is placed. */
  contextual: Detectors,
  /** Move a tag that stands where the pattern holds. */
  corrections: List(StrictObject({ pattern: Pattern, shift: Within(-4, 4) }), MAX_RULES),
})
export type TagRules = Static<typeof TagRules>
const Lp2Model = StrictObject({
  method: Type.Literal('lp2'),
  start: TagRules,
  end: TagRules,
  lengths: Lengths,
})
export type Lp2Model = Static<typeof Lp2Model>

const PositionWeights = StrictObject({
  anchor: Type.Enum(['first', 'last', 'inside']),
  at: Within(-8, 8),
  weights: Weights,
})
export type PositionWeights = Static<typeof PositionWeights>
const RankerModel = StrictObject({
  method: Type.Literal('ranker'),
  places: List(PositionWeights, 32),
  lengths: List(Weight, MAX_VALUE_TOKENS),
  /** Weights of what is true of a span as a whole. */
  traits: Packed,
  /** Whether a text may hold several values, which then do not compete. */
  several: Type.Boolean(),
})
export type RankerModel = Static<typeof RankerModel>

export const finderSchemas = {
  hmm: HmmModel,
  rapier: RapierModel,
  bwi: BwiModel,
  lp2: Lp2Model,
  ranker: RankerModel,
}
export type FinderModel = HmmModel | RapierModel | BwiModel | Lp2Model | RankerModel
export type FinderMethod = FinderModel['method']

/** Each finder is checked by the shape that its `method` names, which gives a more exact message. */
const Finder = Type.Unsafe<FinderModel>(Type.Object({ method: Type.Enum(Object.keys(finderSchemas)) }))

export const TextModel = StrictObject({
  version: Type.Literal(1),
  /** Words of the training texts, separated by spaces. */
  words: StrictObject({ everyday: Type.String(), known: Type.String() }),
  voters: Type.Array(StrictObject({ weight: Share, finder: Finder }), { minItems: 1, maxItems: 5 }),
  /** The least vote that a value needs. */
  threshold: Share,
})
export type TextModel = Static<typeof TextModel>
