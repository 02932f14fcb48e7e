import { isTag } from 'domhandler'
import { escapeRegExp } from 'es-toolkit'
import { nameBonus, sharesWordWithData } from '../labels/hints.ts'
import { leadingLabel } from '../labels/syntax.ts'
import { writeTextSelector } from '../selectors/write.ts'
import { LABEL_COST } from '../weights.ts'
import type { OccurrenceContext, RuleOption } from './types.ts'

const MAX_EXCESS = 80
const WORDS_BEFORE = /\p{L}[\p{L} ]{1,24}[#:.]?(?=\P{L}{0,3}$)/u
const WORDS_AFTER = /^ ?\p{L}[\p{L} ]{1,15}/u
const UNIT = /(?<=\d ?)\p{L}{2,}|^\p{L}{3,}(?= ?\P{L}?\d)/u

/**
 * Knows an element by words of its own text: those beside the value (`Item # 1330`), a label that was
 * copied with the value (`Height: 6-5`), or its unit (`205 lbs`).
 */
export function captionSources({
  occurrence,
  expected,
  textIndex: { textNodes, root },
  hints,
}: OccurrenceContext): RuleOption[] {
  const { holder, excess } = occurrence
  if (!isTag(holder) || excess > MAX_EXCESS) return []
  const text = textNodes[occurrence.textPosition]?.text ?? ''
  const [start, end] = expected.findIn(text)[0] ?? [0, text.length]
  const holding = (words: string | undefined, cost: number, risk: number): RuleOption[] => {
    const caption = words?.trim() ?? ''
    if (caption.length < 2 || holder === root) return []
    return [
      { rule: { css: writeTextSelector(holder, caption) }, cost: cost - nameBonus(caption, hints), risk },
    ]
  }
  const beside = [WORDS_BEFORE.exec(text.slice(0, start))?.[0], WORDS_AFTER.exec(text.slice(end))?.[0]]
  const sources = beside.flatMap((words = '') =>
    sharesWordWithData(words, hints)
      ? []
      : holding(words, LABEL_COST.wordsBeside, LABEL_COST.wordsBesideRisk),
  )
  const value = text.slice(start, end)
  const label = leadingLabel(value)
  if (!label) return [...sources, ...holding(UNIT.exec(value)?.[0], LABEL_COST.unit, LABEL_COST.unitRisk)]
  // A title may have a colon too, but no field is named for what stands before it.
  const bonus = nameBonus(label, hints)
  const risk =
    bonus > 0 ? 0 : /\d/.test(value.slice(label.length)) ? LABEL_COST.digitsRisk : LABEL_COST.titleRisk
  const inSource = {
    rule: { regex: `>\\s*(${escapeRegExp(label)}[^<]+)` },
    cost: LABEL_COST.ownLabelInSource - bonus,
    risk,
  }
  return [...sources, ...holding(label, LABEL_COST.ownLabel, risk), ...(excess === 0 ? [inSource] : [])]
}
