import { BlockingIndex } from './blocking.ts'
import { type Doubt, MIN_SCORE, type Pair, type PairStatus, resolvePairs } from './cluster.ts'
import { Comparator } from './compare.ts'
import type { ComparedField, FieldValues } from './fields.ts'
import { IntList } from './int-list.ts'
import { IntMap } from './int-map.ts'
import { type Model, scoreFeatures } from './model.ts'
import { Profiles } from './profiles.ts'
import { type TrainingPair, train } from './train.ts'

/** Training takes about so many records with their candidates, however large the collection. */
const TRAINING_RECORDS = 2500
/** A pair that both its records can better by this much has no bearing on either. */
const DECISIVE_MARGIN = 6
/** The log odds of a link that neither a further search nor a few decisions will overturn. */
const CLEAR_SCORE = 8
const REMOVED = -1
const NO_PAIRS: Pair[] = []

/** A person's word on two records. */
export interface Decision {
  a: number
  b: number
  same: boolean
}

/** A pair by the numbers of its records, the lower one first. */
export interface Link {
  a: number
  b: number
  score: number
  probability: number
  status: PairStatus
  doubt: Doubt | null
}

export interface Reason {
  field: string
  aliases: string[]
  /** From 0 to 1. */
  similarity: number
  /** What the field adds to the pair's log odds. */
  weight: number
}

function otherEnd({ a, b }: Pair, slot: number): number {
  return a === slot ? b : a
}

/**
 * Links the records of one collection, and keeps the links current as records change. Callers know a record by its
 * number. Inside, each version of a record has a slot. The generators yield often, so that other work can run.
 */
export class Linker {
  readonly #profiles: Profiles
  readonly #index: BlockingIndex
  readonly #comparator: Comparator
  readonly #features: Float32Array
  readonly #sourceIds = new Map<string, number>()
  readonly #slots = new IntMap()
  #size = 0
  // By slot.
  readonly #nums: number[] = []
  readonly #sources = new IntList()
  readonly #pairs: Pair[][] = []
  /** By the numbers of both records, in both orders. */
  #decisions = new Map<number, Map<number, boolean>>()
  #model: Model
  #isTrained = false
  /** The slots whose candidates have yet to be found, and the records whose pairs have changed. */
  #unsearched: number[] = []
  #unresolved = new Set<number>()

  constructor(fields: ComparedField[], expectedRecords: number) {
    this.#profiles = new Profiles(fields)
    this.#index = new BlockingIndex(this.#profiles, expectedRecords)
    this.#comparator = new Comparator(this.#profiles)
    this.#model = { weights: this.#comparator.priors, bonus: 0, overruled: [] }
    this.#features = new Float32Array(this.#comparator.priors.length)
  }

  get size(): number {
    return this.#size
  }

  hasSource(source: string): boolean {
    return this.#sourceIds.has(source)
  }

  /**
   * Adds or replaces a record, and tells whether anything that is compared has changed. `isLinked` is for a record
   * whose links will be restored.
   */
  put(num: number, source: string, values: FieldValues, isLinked = false): boolean {
    const profile = this.#profiles.encode(values)
    const known = this.#findSlot(num)
    if (known !== undefined) {
      const old = this.#profiles.get(known)
      if (old.length === profile.length && old.every((item, at) => item === profile[at])) return false
      this.remove(num)
    }
    if (!this.#sourceIds.has(source)) this.#sourceIds.set(source, this.#sourceIds.size)
    const sourceId = this.#sourceIds.get(source) as number
    const slot = this.#profiles.add(profile, sourceId)
    this.#index.add(slot)
    this.#slots.set(num, slot)
    this.#size++
    this.#nums.push(num)
    this.#sources.push(sourceId)
    this.#pairs.push(NO_PAIRS)
    if (!isLinked) this.#unsearched.push(slot)
    return true
  }

  /** Tells whether it was there. */
  remove(num: number): boolean {
    this.#unresolved.add(num)
    const slot = this.#findSlot(num)
    if (slot === undefined) return false
    for (const pair of this.#pairs[slot]!) {
      const other = otherEnd(pair, slot)
      this.#pairs[other] = this.#pairs[other]!.filter((each) => each !== pair)
      this.#unsearched.push(other)
    }
    this.#pairs[slot] = NO_PAIRS
    this.#sources.items[slot] = REMOVED
    this.#profiles.remove(slot)
    this.#size--
    return true
  }

  /** Takes back a link that `listLinks` gave. If one of its records has changed since, the other is linked anew. */
  restore(link: Link, hasChanged: (num: number) => boolean): void {
    const [a, b] = [this.#findSlot(link.a), this.#findSlot(link.b)]
    if (a !== undefined && b !== undefined && !hasChanged(link.a) && !hasChanged(link.b)) {
      const { score, probability, status, doubt } = link
      this.#addPair({ a, b, score, probability, status, doubt })
    } else for (const slot of [a, b]) if (slot !== undefined) this.#unsearched.push(slot)
  }

  setDecisions(decisions: Decision[]): void {
    this.#decisions = new Map()
    for (const { a, b, same } of decisions) {
      this.#decisions.set(a, (this.#decisions.get(a) ?? new Map()).set(b, same))
      this.#decisions.set(b, (this.#decisions.get(b) ?? new Map()).set(a, same))
    }
  }

  /** Learns from the decisions, and scores again the pairs that were not clear. */
  *reconsider(): Generator<void> {
    if (this.#sourceIds.size < 2) return
    yield* this.#train()
    for (const [slot, num] of this.#nums.entries()) {
      if (this.#decisions.has(num)) this.#unsearched.push(slot)
      for (const pair of this.#pairs[slot]!) {
        if (pair.status === 'linked' && pair.score > CLEAR_SCORE) continue
        if (pair.a === slot) pair.score = this.#score(pair.a, pair.b)
        this.#unresolved.add(num)
      }
      yield
    }
  }

  /** Brings the links up to date. Returns the records whose links may have changed, removed ones too. */
  *update(): Generator<void, number[]> {
    const searched = yield* this.#findPairs()
    const touched = [...this.#unresolved].filter((num) => this.#findSlot(num) === undefined)
    const starts = searched.concat([...this.#unresolved].flatMap((num) => this.#findSlot(num) ?? []))
    this.#unresolved = new Set()
    const isVisited = new Uint8Array(this.#nums.length)
    for (const start of starts) {
      if (isVisited[start]) continue
      for (const slot of this.#resolveAround(start, isVisited)) touched.push(this.#nums[slot]!)
      yield
    }
    return touched
  }

  /** The records of this one's entity, itself among them. None, if it is not known. */
  listMembers(num: number): number[] {
    const start = this.#findSlot(num)
    const members = new Set(start === undefined ? [] : [start])
    for (const slot of members)
      for (const pair of this.#pairs[slot]!) if (pair.status === 'linked') members.add(otherEnd(pair, slot))
    return [...members].map((slot) => this.#nums[slot]!)
  }

  /** The links in which this record has the lower number. */
  listLinks(num: number): Link[] {
    const slot = this.#findSlot(num)
    if (slot === undefined) return []
    return this.#pairs[slot]!.map((pair) => ({
      ...pair,
      a: num,
      b: this.#nums[otherEnd(pair, slot)]!,
    })).filter(({ b }) => b > num)
  }

  /** Strongest first. */
  explain({ a, b }: Link): Reason[] {
    this.#comparator.compare(this.#findSlot(a) as number, this.#findSlot(b) as number, this.#features)
    const weights: number[] = []
    scoreFeatures(this.#model, this.#comparator, this.#features, weights)
    const reasons = this.#profiles.fields
      .map(({ name, aliases = [] }, field) => ({
        field: name,
        aliases,
        similarity: this.#comparator.similarities[field]!,
        weight: weights[field]!,
      }))
      .filter(({ similarity }) => !Number.isNaN(similarity))
    return reasons.sort((x, y) => Math.abs(y.weight) - Math.abs(x.weight))
  }

  #findSlot(num: number): number | undefined {
    const slot = this.#slots.get(num)
    return slot === undefined || this.#sources.items[slot] === REMOVED ? undefined : slot
  }

  #search(slot: number): number[] {
    return this.#index.search(slot, this.#sources.items, this.#sourceIds.size)
  }

  #findDecision(a: number, b: number): boolean | undefined {
    return this.#decisions.get(this.#nums[a]!)?.get(this.#nums[b]!)
  }

  #listDecided(slot: number): number[] {
    const decided = this.#decisions.get(this.#nums[slot]!)
    return decided ? [...decided.keys()].flatMap((num) => this.#findSlot(num) ?? []) : []
  }

  #score(a: number, b: number): number {
    this.#comparator.compare(a, b, this.#features)
    return scoreFeatures(this.#model, this.#comparator, this.#features)
  }

  #addPair(pair: Pair): void {
    // `push` would reserve room for sixteen more.
    for (const slot of [pair.a, pair.b]) this.#pairs[slot] = this.#pairs[slot]!.concat(pair)
  }

  *#train(): Generator<void> {
    const sourceCount = this.#sourceIds.size
    const wanted = TRAINING_RECORDS / Math.max(1, sourceCount - 1)
    const stride = Math.max(1, (2 * this.#nums.length) / wanted)
    const anchors = new Set<number>()
    for (let at = 0; at < this.#nums.length; at += stride)
      if (this.#sources.items[Math.floor(at)] !== REMOVED) anchors.add(Math.floor(at))
    const sample = [...anchors]
    const pairs = new Map<number, TrainingPair>()
    const addPair = (a: number, b: number): unknown =>
      pairs.set(Math.min(a, b) * this.#nums.length + Math.max(a, b), { a, b, same: this.#findDecision(a, b) })
    // The best candidates' own candidates are the rivals that a pair has on the other side.
    let index = 0
    for (const slot of anchors) {
      const candidates = this.#search(slot)
      for (const other of candidates) addPair(slot, other)
      if (index++ < sample.length)
        for (const other of candidates.slice(0, sourceCount - 1)) anchors.add(other)
      yield
    }
    for (const num of this.#decisions.keys()) {
      const slot = this.#findSlot(num)
      if (slot !== undefined) for (const other of this.#listDecided(slot)) addPair(slot, other)
    }
    const sources = this.#sources.items
    this.#model = yield* train(this.#comparator, { pairs: [...pairs.values()], sample, sources, sourceCount })
    this.#isTrained = true
  }

  /** Scores each waiting record against its candidates, and returns those records. */
  *#findPairs(): Generator<void, number[]> {
    const isListed = new Uint8Array(this.#nums.length)
    const slots = this.#unsearched.filter((slot) => {
      const isNew = !isListed[slot] && this.#sources.items[slot] !== REMOVED
      isListed[slot] = 1
      return isNew
    })
    this.#unsearched = []
    if (this.#sourceIds.size < 2 || slots.length === 0) return slots
    if (!this.#isTrained) yield* this.#train()
    const isEveryRecord = slots.length === this.size
    for (const slot of slots) {
      // Its rivals are searched too, and will find it.
      const candidates = isEveryRecord && this.#hasClearMatches(slot) ? [] : this.#search(slot)
      for (const other of [...candidates, ...this.#listDecided(slot)]) {
        if (this.#pairs[slot]!.some((pair) => otherEnd(pair, slot) === other)) continue
        const score = this.#score(slot, other)
        if (score >= MIN_SCORE || this.#findDecision(slot, other) !== undefined)
          this.#addPair({ a: slot, b: other, score, probability: 0, status: 'rejected', doubt: null })
      }
      yield
    }
    return slots
  }

  /** Whether it has one in every other source. */
  #hasClearMatches(slot: number): boolean {
    const clear = this.#pairs[slot]!.filter(({ score }) => score > CLEAR_SCORE)
    return (
      new Set(clear.map((pair) => this.#sources.items[otherEnd(pair, slot)])).size ===
      this.#sourceIds.size - 1
    )
  }

  #isOutclassed(pair: Pair, slot: number): boolean {
    const source = this.#sources.items[otherEnd(pair, slot)]!
    return this.#pairs[slot]!.some(
      (rival) =>
        rival.score > pair.score + DECISIVE_MARGIN &&
        this.#sources.items[otherEnd(rival, slot)] === source &&
        this.#findDecision(rival.a, rival.b) !== false,
    )
  }

  /** Resolves the pairs that bear on a record, directly or through others, and returns their records. */
  #resolveAround(start: number, isVisited: Uint8Array): number[] {
    const slots = [start]
    const pairs: Pair[] = []
    isVisited[start] = 1
    for (const slot of slots) {
      for (const pair of this.#pairs[slot]!) {
        const other = otherEnd(pair, slot)
        // A pair that was open until now must be resolved once more, to close it.
        const isClosed =
          pair.status === 'rejected' &&
          this.#findDecision(slot, other) === undefined &&
          this.#isOutclassed(pair, slot) &&
          this.#isOutclassed(pair, other)
        if (isClosed) continue
        if (pair.a === slot) pairs.push(pair)
        if (!isVisited[other]) slots.push(other)
        isVisited[other] = 1
      }
    }
    if (pairs.length > 0) {
      resolvePairs(pairs, {
        sources: this.#sources.items,
        score: (a, b) => this.#score(a, b),
        findDecision: (a, b) => this.#findDecision(a, b),
      })
    }
    return slots
  }
}
