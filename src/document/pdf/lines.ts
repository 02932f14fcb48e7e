// A PDF has only pieces of text at positions. This puts them together as lines of separate phrases.
import { countBy, median, sortBy } from 'es-toolkit'
import { classifyText } from '../sheet/cell-types.ts'

/** In points, from the top left corner of the page as it is shown. */
export interface TextItem {
  text: string
  left: number
  right: number
  baseline: number
  fontSize: number
}

/** Words with no wide space between them: in a table, one line of one cell. */
export type Phrase = Pick<TextItem, 'text' | 'left' | 'right'>

export interface Line {
  page: number
  baseline: number
  fontSize: number
  phrases: Phrase[]
  /** Much more space than usual lies above it. */
  afterGap: boolean
}

// All in parts of the font's size.
const MAX_BASELINE_SHIFT = 0.45
const MIN_WORD_SPACE = 0.12
const MAX_WORD_SPACE = 0.6
const MAX_MARK_SIZE = 0.85

/** Times the usual distance between lines. */
const MIN_GAP = 1.6
const MARGIN_LINES = 4
const RULE = /^[-=_+ ]{4,}$/
const DECIMAL = /^-?(?:\d+[.,])+\d+$/
const PAGE_NUMBER =
  /(?<!\p{L})(?:page|seite|p[aá]g(?:ina)?|trang|стр)\.? ?\d+(?: ?(?:\/|\p{L}{2,3}) ?\d+)?|^\W*\d+ ?(?:\/|of) ?\d{1,3}\W*$/iu

/** In narrow columns the library takes neighbouring numbers for one text. */
function splitNumbers(item: TextItem): TextItem[] {
  const words = [...item.text.matchAll(/\S+/g)]
  if (words.length < 2 || !words.every(([word]) => DECIMAL.test(word))) return [item]
  const step = (item.right - item.left) / item.text.length
  return words.map(({ 0: text, index }) => ({
    ...item,
    text,
    left: item.left + index * step,
    right: item.left + (index + text.length) * step,
  }))
}

function joinItems(items: TextItem[], fontSize: number): Phrase[] {
  const phrases: Phrase[] = []
  let previous: TextItem | undefined
  for (const item of sortBy(items, ['left'])) {
    const last = phrases.at(-1)
    // Bold type is sometimes made by printing a text twice.
    if (previous?.text === item.text && item.left - previous.left < fontSize * MIN_WORD_SPACE) continue
    const space = last ? (item.left - last.right) / fontSize : Infinity
    const isSpaced = space > MIN_WORD_SPACE
    // The raised mark of a footnote must not become a further digit.
    const isMark =
      previous &&
      item.fontSize < previous.fontSize * MAX_MARK_SIZE &&
      previous.baseline - item.baseline > fontSize * MIN_WORD_SPACE
    const areTwoNumbers = isSpaced && last && DECIMAL.test(last.text) && classifyText(item.text) === 'number'
    if (!last || space > MAX_WORD_SPACE || (areTwoNumbers && !isMark))
      phrases.push({ text: item.text, left: item.left, right: item.right })
    else {
      last.text += isMark && /^\d+$/.test(item.text) ? `[${item.text}]` : (isSpaced ? ' ' : '') + item.text
      last.right = Math.max(last.right, item.right)
    }
    previous = item
  }
  return phrases
}

export function buildLines(items: TextItem[], page: number): Line[] {
  const groups: { baseline: number; fontSize: number; items: TextItem[] }[] = []
  for (const item of sortBy(items.filter(({ text }) => !RULE.test(text)).flatMap(splitNumbers), [
    'baseline',
  ])) {
    const { baseline, fontSize } = item
    const last = groups.at(-1)
    if (!last || baseline - last.baseline > Math.max(fontSize, last.fontSize) * MAX_BASELINE_SHIFT)
      groups.push({ baseline, fontSize, items: [item] })
    else {
      if (fontSize > last.fontSize) Object.assign(last, { baseline, fontSize })
      last.items.push(item)
    }
  }
  const distances = groups.map(({ baseline }, index) => baseline - (groups[index - 1]?.baseline ?? baseline))
  const usual = median(distances.slice(1))
  return groups.map(({ baseline, fontSize, items: own }, index) => ({
    page,
    baseline,
    fontSize,
    phrases: joinItems(own, fontSize),
    afterGap: (distances[index] as number) > usual * MIN_GAP,
  }))
}

const getText = ({ phrases }: Line): string => phrases.map(({ text }) => text).join(' ')
const withoutPageNumber = ({ phrases }: Line): string =>
  phrases
    .map(({ text }) => text.replace(PAGE_NUMBER, ''))
    .join(' ')
    .trim()

const getMargins = (lines: Line[]): Line[] => [...lines.slice(0, MARGIN_LINES), ...lines.slice(-MARGIN_LINES)]

function isPageNumber(line: Line): boolean {
  const bare = getText(line).replace(/^\W+|\W+$/g, '')
  return line.phrases.length === 1 && (bare === String(line.page) || withoutPageNumber(line) === '')
}

/** Leaves out page numbers, and keeps one copy of the lines that head or end every page. */
export function dropRunningLines(pages: Line[][]): Line[] {
  const margins = pages.flatMap((lines) => [...new Set(getMargins(lines).map(withoutPageNumber))])
  const counts = countBy(margins, (text) => ` ${text}`)
  const repeated = new Set(
    pages
      .flatMap(getMargins)
      .filter((line) => (counts[` ${withoutPageNumber(line)}`] ?? 0) > Math.max(1, pages.length / 2)),
  )
  const isRepeated = (line: Line): boolean => repeated.has(line)
  function countRunning(fromEdge: Line[], keepsRepeated: boolean): number {
    const end = fromEdge.slice(0, MARGIN_LINES).findIndex((line, index) => {
      if (isPageNumber(line)) return false
      // The top line of a repeated header is no running head, which is in smaller type if it stands so close.
      const next = fromEdge[index + 1]
      const isAboveRow = next && next.phrases.length > 1 && next.baseline > line.baseline && !next.afterGap
      if (isAboveRow && line.fontSize >= next.fontSize * MAX_MARK_SIZE) return true
      return keepsRepeated || !isRepeated(line) || line.phrases.length > 1
    })
    return end < 0 ? Math.min(MARGIN_LINES, fromEdge.length) : end
  }
  return pages.flatMap((lines, index) => {
    const widest = Math.max(...lines.map(({ phrases }) => phrases.length))
    const usualSize = median(lines.map(({ fontSize }) => fontSize))
    // A running head or foot in several parts is one line of text, not a row.
    for (const [line, isSetApart] of [
      [lines[0], lines[1]?.afterGap],
      [lines.at(-1), lines.at(-1)?.afterGap],
    ] as const) {
      const [first, ...rest] = line?.phrases ?? []
      if (!line || !first || rest.length > 2) continue
      const isNumbered = line.phrases.some(
        ({ text }) => PAGE_NUMBER.exec(text)?.[0].match(/\d+/)?.[0] === String(line.page),
      )
      const isApart = isSetApart || line.fontSize < usualSize * MAX_MARK_SIZE
      if (
        isApart
          ? isNumbered || (isRepeated(line) && line.phrases.length < widest)
          : isNumbered && line.phrases.length < widest
      ) {
        line.phrases = [{ text: getText(line), left: first.left, right: (rest.at(-1) ?? first).right }]
      }
    }
    const body = lines.slice(countRunning(lines, index === 0))
    body.length -= countRunning(body.toReversed(), index === pages.length - 1)
    if (body[0]) body[0].afterGap = false
    return body
  })
}
