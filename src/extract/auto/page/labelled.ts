import { anyOf } from '../../phrases.ts'
import type { ItemPage } from './item-page.ts'
import type { Box, PageText } from './layout.ts'

const MAX_LENGTH = 200
const ONLY_PUNCTUATION = /^[:：#.\s-]+$/

export interface LabelledValue {
  value: string
  text: PageText
}

/** Matches a text that begins with one of these labels, or has it after a bar, and captures the rest. */
export function compileLabels(labels: string): RegExp {
  return new RegExp(
    String.raw`(?:^|[|(•·] ?)(?:${anyOf(labels).source})(?:\.? ?[:：#№]+ ?| [-–](?: |$)|\.? |\.?$|\.(?=\d))(.*)`,
    'i',
  )
}

/** The values after a label, in the same text or the next, nearest to the heading first. A closed tab counts too. */
export function findLabelled(
  page: ItemPage,
  labels: RegExp,
  isWanted = (box: Box): boolean => !page.isAboutOthers(box),
): LabelledValue[] {
  const { texts } = page.layout
  return texts
    .flatMap((text) => {
      if (text.text.length > MAX_LENGTH || !isWanted(text.box)) return []
      const rest = labels.exec(text.text)?.[1]
      if (rest === undefined) return []
      const next = texts
        .slice(text.index + 1, text.index + 3)
        .find((other) => !ONLY_PUNCTUATION.test(other.text))
      return { value: (rest || (next?.text ?? '')).replace(/^[:：#\s]+/, ''), text }
    })
    .sort((a, b) => Math.abs(page.getDistance(a.text.box)) - Math.abs(page.getDistance(b.text.box)))
}
