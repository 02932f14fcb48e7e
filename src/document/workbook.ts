// What an XLSX file says beside its values, which is all that read-excel-file gives (ECMA-376, part 1, section 18).
import type { Element, ParentNode } from 'domhandler'
import { findAll } from 'domutils'
import { checkCellCount } from './sheet/sheet.ts'
import { parseXml } from './xml.ts'

/** From 0. */
export interface CellAddress {
  x: number
  y: number
}

export interface SheetLayout {
  hidden: boolean
  merges: [start: CellAddress, end: CellAddress][]
  /** Numbers that a format such as 00000 shows with leading zeros. */
  padded: (CellAddress & { digits: number })[]
  /** Lengths of time, in a format such as [h]:mm, which the library would take for dates. */
  durations: (CellAddress & { days: number })[]
  /** Errors such as #DIV/0!, and formulas that were saved without a result. Neither may pass for an empty cell. */
  unevaluated: (CellAddress & { text: string })[]
}

const CELL = /<(?:\w+:)?c (?<attributes>[^>]*[^/])>(?<content>.*?)<\/(?:\w+:)?c>/gs
const MERGE = /<(?:\w+:)?mergeCell [^>]*?ref=["']([A-Z]+\d+):([A-Z]+\d+)/g
const REFERENCE = /\br=["']([A-Z]+\d+)/
const STYLE = /\bs=["'](\d+)/
const VALUE = /<(?:\w+:)?(?:v|is)(?: [^>]*)?>(?!<\/)([^<]*)/
const DURATION = /\[(?:h+|m+|s+)\]/i
/** The one built-in format that is a duration, which a file names only by its number. */
const BUILT_IN_DURATION = ['46', '[h]:mm:ss'] as const
const FORMULA = /<(?:\w+:)?f\b/
/** The library fills the whole rectangle of a sheet, its empty rows too. */
const MAX_EMPTY_TO_FILLED = 10

function parseAddress(reference: string): CellAddress {
  const letters = reference.replace(/\d+$/, '')
  const column = [...letters].reduce((sum, letter) => sum * 26 + Number.parseInt(letter, 36) - 9, 0)
  return { x: column - 1, y: Number(reference.slice(letters.length)) - 1 }
}

function findElements(parent: ParentNode | undefined, localName: string): Element[] {
  return findAll(({ name }) => name.replace(/^.*:/, '') === localName, parent?.children ?? [])
}

function readLayout(xml: string, formats: string[]): Omit<SheetLayout, 'hidden'> {
  const layout: Omit<SheetLayout, 'hidden'> = { merges: [], padded: [], durations: [], unevaluated: [] }
  let [width, height] = [0, 0]
  for (const { groups: { attributes = '', content = '' } = {} } of xml.matchAll(CELL)) {
    const address = parseAddress(REFERENCE.exec(attributes)?.[1] ?? 'A1')
    const value = VALUE.exec(content)?.[1]
    const lacksResult = value === undefined && !/\bt=["']str/.test(attributes) && FORMULA.test(content)
    if (value === undefined && !lacksResult) continue
    width = Math.max(width, address.x + 1)
    height = Math.max(height, address.y + 1)
    const format = formats[Number(STYLE.exec(attributes)?.[1])] ?? ''
    if (DURATION.test(format)) layout.durations.push({ ...address, days: Number(value) })
    const digits = /^0{2,30}$/.exec(format)?.[0].length
    if (digits) layout.padded.push({ ...address, digits })
    if (lacksResult || /\bt=["']e["']/.test(attributes))
      layout.unevaluated.push({ ...address, text: value ?? '#NO_RESULT!' })
  }
  checkCellCount((width * height) / MAX_EMPTY_TO_FILLED)
  for (const [, start = '', end = ''] of xml.matchAll(MERGE))
    layout.merges.push([parseAddress(start), parseAddress(end)])
  return layout
}

/** By the name of each worksheet. */
export function readLayouts(files: Map<string, Buffer>): Map<string, SheetLayout> {
  const read = (path: string): string => files.get(path)?.toString() ?? ''
  const styles = parseXml(read('xl/styles.xml'))
  const codes = new Map([
    BUILT_IN_DURATION,
    ...findElements(styles, 'numFmt').map(({ attribs }) => [attribs.numFmtId, attribs.formatCode] as const),
  ])
  const formats = findElements(findElements(styles, 'cellXfs')[0], 'xf').map(
    ({ attribs }) => codes.get(attribs.numFmtId) ?? '',
  )
  const relations = findElements(parseXml(read('xl/_rels/workbook.xml.rels')), 'Relationship')
  const layouts = new Map<string, SheetLayout>()
  for (const { attribs } of findElements(parseXml(read('xl/workbook.xml')), 'sheet')) {
    const id = Object.entries(attribs).find(([name]) => name.endsWith(':id'))?.[1]
    const { Target: target = '' } = relations.find((relation) => relation.attribs.Id === id)?.attribs ?? {}
    const xml = read(target.startsWith('/') ? target.slice(1) : `xl/${target}`)
    layouts.set(attribs.name ?? '', {
      hidden: /hidden/i.test(attribs.state ?? ''),
      ...readLayout(xml, formats),
    })
  }
  return layouts
}
