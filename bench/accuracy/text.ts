import { compileTextModel } from '../../src/extract/text-model/index.ts'
import type { Method } from '../../src/induce/examples/shapes.ts'
import { type LabelledText, trainText } from '../../src/induce/text/train.ts'
import { bytesOf, truthOf } from '../../test/support/corpus.ts'
import { f1, mean, type ReportRow } from './score.ts'

const TARGETS: Record<Method, number> = { hmm: 78, rapier: 78, bwi: 78, lp2: 78, auto: 92 }
const FIELDS = ['speaker', 'location', 'stime', 'etime']
const FOLDS = 4
/** The texts of this fold were left out of all tuning. */
const HELD_OUT_FOLD = 3

interface TextOutcome {
  fold: number
  field: string
  answer: string | undefined
  tagged: string[]
}

function crossValidate(texts: LabelledText[], method: Method, folds: number[]) {
  const outcomes: TextOutcome[] = []
  const [expected, seconds, bytes]: [number[], number[], number[]] = [[], [], []]
  for (const fold of folds) {
    const before = process.cpuUsage()
    const trained = trainText(
      texts.filter((_, index) => index % FOLDS !== fold),
      method,
    )
    seconds.push(process.cpuUsage(before).user / 1e6)
    for (const { field, model, f1 } of trained) {
      const saved = JSON.stringify(model)
      const find = compileTextModel(JSON.parse(saved))
      expected.push(f1)
      bytes.push(Buffer.byteLength(saved))
      for (const { text, spans } of texts.filter((_, index) => index % FOLDS === fold)) {
        const tagged = spans
          .filter((span) => span.field === field)
          .map(({ start, end }) => text.slice(start, end).replace(/\s+/g, ' ').trim())
        outcomes.push({ fold, field, answer: find(text)[0], tagged })
      }
    }
  }
  return { outcomes, expected: 100 * mean(expected), seconds: mean(seconds), bytes: Math.max(...bytes) }
}

/** For each field: one answer a text, right when it equals any tagged occurrence. */
function f1ByField(outcomes: TextOutcome[]): number[] {
  return FIELDS.map((field) => {
    const own = outcomes.filter((outcome) => outcome.field === field)
    const right = own.filter(({ answer, tagged }) => answer !== undefined && tagged.includes(answer))
    const answered = own.filter(({ answer }) => answer !== undefined)
    return 100 * f1(right.length, answered.length, own.filter(({ tagged }) => tagged.length > 0).length)
  })
}

function loadSeminars(): LabelledText[] {
  return truthOf('seminars').pages.map(({ file, spans }) => ({
    text: bytesOf('seminars', file).toString(),
    spans,
  }))
}

const workName = (method: string): string => `Running text, ${method}: seminars, mean F1`

/** Only the held-out fold, which takes a quarter of the time. */
export function scoreHeldOutFold(methods: Method[]): ReportRow[] {
  const texts = loadSeminars()
  return methods.map((method) => ({
    work: workName(method),
    heldOut: mean(f1ByField(crossValidate(texts, method, [HELD_OUT_FOLD]).outcomes)),
  }))
}

export function run(): ReportRow[] {
  const texts = loadSeminars()
  const folds = [...Array(FOLDS).keys()]
  return Object.entries(TARGETS).map(([method, target]) => {
    const { outcomes, expected, seconds, bytes } = crossValidate(texts, method as Method, folds)
    const scores = f1ByField(outcomes)
    const byField = FIELDS.map((field, index) => `${field} ${scores[index]?.toFixed(1)}`).join(', ')
    return {
      work: workName(method),
      score: mean(f1ByField(outcomes.filter(({ fold }) => fold !== HELD_OUT_FOLD))),
      heldOut: mean(f1ByField(outcomes.filter(({ fold }) => fold === HELD_OUT_FOLD))),
      target,
      note: [
        `all texts ${mean(scores).toFixed(1)} (${byField})`,
        `the report expected ${expected.toFixed(1)}`,
        `${seconds.toFixed(0)} s of CPU to train`,
        `largest model ${Math.round(bytes / 1000)} kB`,
      ].join('; '),
    }
  })
}
