import { isTag } from 'domhandler'
import { escapeRegExp } from 'es-toolkit'
import type { TextIndex } from '../dom/text-index.ts'
import { type FieldHints, mentionsField, NAME_BONUS, sharesWordWithData } from '../labels/hints.ts'
import { escapeCssName, quoteCssString } from '../selectors/escape.ts'
import type { ExpectedValue } from '../values/expected.ts'
import type { Occurrence } from '../values/occurrences.ts'
import type { RuleOption } from './types.ts'

const MAX_EXCESS = 80
const WORDS_BEFORE = /\p{L}[\p{L} ]{1,24}[#:.]?(?=\P{L}{0,3}$)/u
const WORDS_AFTER = /^ ?\p{L}[\p{L} ]{1,15}/u
const OWN_LABEL = /^\p{L}[\p{L}\d ./#-]{1,24}[:：](?!\/\/)/u
const UNIT = /(?<=\d ?)\p{L}{2,}|^\p{L}{3,}(?= ?\P{L}?\d)/u

/**
 * Knows an element by words of its own text: those beside the value (`Item # 1330`), a label that was
 * copied with the value (`Height: 6-5`), or its unit (`205 lbs`).
 */
export function captionSources(
  occurrence: Occurrence,
  expected: ExpectedValue,
  { textNodes, root }: TextIndex,
  hints: FieldHints,
): RuleOption[] {
  const { holder, excess } = occurrence
  if (!isTag(holder) || excess > MAX_EXCESS) return []
  const text = textNodes[occurrence.textPosition]?.text ?? ''
  const [start, end] = expected.findIn(text)[0] ?? [0, text.length]
  const tag = escapeCssName(holder.name)
  const leaf = /^(?:td|div)$/.test(tag) ? `${tag}:not(:has(${tag}))` : tag
  const bonusOf = (caption: string): number => (mentionsField(caption, hints.words) ? NAME_BONUS : 0)
  const holding = (match: RegExpExecArray | null, cost: number, risk: number): RuleOption[] => {
    const caption = match?.[0].trim() ?? ''
    if (caption.length < 2 || holder === root) return []
    return [
      { rule: { css: `${leaf}:contains(${quoteCssString(caption)})` }, cost: cost - bonusOf(caption), risk },
    ]
  }
  const beside = [WORDS_BEFORE.exec(text.slice(0, start)), WORDS_AFTER.exec(text.slice(end))]
  const sources = beside.flatMap((match, side) =>
    sharesWordWithData(match?.[0] ?? '', hints) ? [] : holding(match, 2 + side / 2, 1.2),
  )
  const value = text.slice(start, end)
  const label = OWN_LABEL.exec(value)
  if (!label) return [...sources, ...holding(UNIT.exec(value), 2.4, 2.5)]
  // A title may have a colon too, but no field is named for what stands before it.
  const risk = bonusOf(label[0]) > 0 ? 0 : /\d/.test(value.slice(label[0].length)) ? 1.5 : 4
  const inSource = {
    rule: { regex: `>\\s*(${escapeRegExp(label[0])}[^<]+)` },
    cost: 2.1 - bonusOf(label[0]),
    risk,
  }
  return [...sources, ...holding(label, 1.4, risk), ...(excess === 0 ? [inSource] : [])]
}
