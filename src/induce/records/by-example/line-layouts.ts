import { decodeHTML } from 'entities'
import { escapeRegExp, maxBy } from 'es-toolkit'
import { closest } from '../../../document/nodes.ts'
import type { ExpectedValue } from '../../values/expected.ts'
import { findOccurrences } from '../../values/occurrences.ts'
import type { Layout } from '../regions/layout.ts'
import type { ExampleRecord } from './types.ts'

interface LineBlock {
  /** The record's first line, without its values. */
  frame: string
  height: number
  isParagraph: boolean
}

const MAX_LINES = 12
const MAX_MARKS = 5
const VALUE = '\0'

function findBlock(lines: string[], values: ExpectedValue[]): LineBlock | undefined {
  const rows = values.map((expected) =>
    lines.flatMap((line, row) => (expected.findIn(line).length > 0 ? row : [])),
  )
  const anchor = maxBy(
    rows.filter(({ length }) => length > 0),
    ({ length }) => -length,
  )?.[0]
  if (anchor === undefined) return undefined
  const near = rows
    .flatMap((each) => maxBy(each, (row) => -Math.abs(row - anchor - 0.1)) ?? [])
    .filter((row) => Math.abs(row - anchor) < MAX_LINES)
  const [top, bottom] = [Math.min(...near), Math.max(...near)]
  let frame = lines[top] as string
  for (const expected of values) {
    const [range] = expected.findIn(frame)
    const stand = range && /^[\d.,]+$/.test(frame.slice(...range)) ? '0' : VALUE
    if (range) frame = frame.slice(0, range[0]) + stand + frame.slice(range[1])
  }
  const isParagraph = lines.slice(top, bottom + 1).every((line) => line.trim()) && !lines[top - 1]?.trim()
  return { frame: frame.trim(), height: bottom - top + 1, isParagraph }
}

/** The marks and numbers that all the frames have, in order. */
function commonMarks(frames: string[]): string[] {
  const listMarks = (frame: string): string[] =>
    frame
      .replace(/<[^>]*>/g, '<')
      .replace(/\d+/g, '0')
      .match(/[^\p{L}\s\0]/gu) ?? []
  return frames.map(listMarks).reduce((common, marks) => {
    let at = 0
    return common.filter((mark) => {
      const found = marks.indexOf(mark, at)
      if (found >= 0) at = found + 1
      return found >= 0
    })
  })
}

function writeRegex(blocks: LineBlock[]): string {
  const frames = blocks.map(({ frame }) => frame)
  const label = /^\p{L}[\p{L} ]*[:：]/u.exec(frames[0] ?? '')?.[0]
  const upTo = (mark: string): string =>
    mark === '0' ? '[^\\d\\n]*\\d+(?!\\d)' : `[^${escapeRegExp(mark)}\\n]*${escapeRegExp(mark)}`
  const marks = commonMarks(frames).slice(0, MAX_MARKS).map(upTo).join('')
  const start =
    label && frames.every((frame) => frame.startsWith(label))
      ? `[ \\t]*${escapeRegExp(label)}`
      : marks || '[ \\t]*\\S'
  const height = Math.max(...blocks.map((block) => block.height))
  const rest = blocks.every(({ isParagraph }) => isParagraph)
    ? '(?:\\n[ \\t]*\\S.*)*'
    : `(?:\\n.*){${height - 1}}`
  return `(?m)^${start}.*${height > 1 ? rest : ''}`
}

/** For plain text and `<pre>`, where line breaks rather than tags part the records. */
export function proposeLineLayouts(examples: ExampleRecord[]): Layout[] {
  let within: string | undefined
  const blocks = examples.flatMap(({ region, values }) => {
    const { open } = region
    const expected = [...values.values()]
    const isText = open.page.kind === 'text'
    const occurrences = isText ? [] : expected.flatMap((each) => findOccurrences(region, each).slice(0, 3))
    const pre = occurrences.map(({ node }) => closest(node, ({ name }) => name === 'pre')).find(Boolean)
    if (pre) within = 'pre'
    const text = isText ? open.getSource(undefined) : pre && decodeHTML(open.getSource(pre))
    return (text && findBlock(text.split('\n'), expected)) || []
  })
  return blocks.length < 2 ? [] : [{ regex: writeRegex(blocks), ...(within && { within }) }]
}
