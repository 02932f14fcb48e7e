import { findDeclaredUrl, guessUrl } from '../../../extract/image/attributes.ts'
import type { Pick } from '../messages.ts'
import { originals } from './copy.ts'

const INLINE_TAGS =
  /^(a|abbr|b|big|cite|code|del|em|font|i|ins|label|mark|nobr|q|s|small|span|strong|sub|sup|time|tt|u)$/
const COMMON_NAMES = /(?<![a-z])(address|author|city|date|description|name|price|rating|title)(?![a-z])/
const MAX_LABEL_LENGTH = 30
const MIN_RECORDS = 3

export const collapseSpace = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Not `innerText`, which gives the capitals that a style sheet draws and the source lacks. */
function readRawText(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? ''
  const shown = [...node.childNodes].filter((child) => (child as HTMLElement).style?.display !== 'none')
  const text = shown.map(readRawText).join('')
  return INLINE_TAGS.test(node.localName) ? text : ` ${text} `
}

function readText(node?: Node | null): string {
  return node ? collapseSpace(readRawText(node)) : ''
}

export function absolute(href: string | null | undefined, base: string): string | undefined {
  const url = href && URL.canParse(href, base) ? new URL(href, base) : undefined
  return url?.protocol.startsWith('http') ? url.href : undefined
}

function findColumnHeader(cell: HTMLTableCellElement | null): string {
  const header = cell?.closest('table')?.rows[0]
  const isAligned =
    header !== cell?.parentElement && header?.cells.length === cell?.parentElement?.children.length
  return cell && isAligned && (cell.parentElement?.children.length ?? 0) > 2
    ? readText(header?.cells[cell.cellIndex])
    : ''
}

function findNameHint(element: Element): string {
  const before = element.previousElementSibling
  const isLabel = before?.matches('th, dt, label') || /[:：]$/.test(readText(before))
  const hints = [
    originals.get(element)?.getAttribute('itemprop'),
    findColumnHeader(element.closest('td, th')),
    isLabel && readText(before),
    element.matches('h1') && 'name',
    COMMON_NAMES.exec(`${element.className} ${element.id}`)?.[0],
    /\p{Sc}/u.test(readText(element)) && 'price',
    [...element.classList].findLast((name) => /^[a-z]{3,}([-_]+[a-z]+)*$/i.test(name)),
    element.matches('h2, h3, h4, h2 *, h3 *, h4 *') && 'name',
  ]
  return hints.find((hint) => hint && hint.length <= MAX_LABEL_LENGTH && /[a-z]/i.test(hint)) || ''
}

function findPictureUrl(image: Element): string | undefined {
  const attribs = Object.fromEntries([...image.attributes].map(({ name, value }) => [name, value]))
  return findDeclaredUrl(attribs) ?? guessUrl(attribs)
}

/** Counts by tag, since a parser that runs no scripts moves what a `<noscript>` holds among the other elements. */
export function writePath(original: Element): string {
  const { localName, parentElement: parent } = original
  if (!parent || localName === 'body') return localName
  const position = [...parent.children].filter((sibling) => sibling.localName === localName).indexOf(original)
  return `${writePath(parent)} > ${CSS.escape(localName)}:nth-of-type(${position + 1})`
}

/** The paths of the value's ancestors that have siblings with the same markup, and such a value in it. */
export function listRecordPaths(value: Element, record = value.parentElement): string[] {
  if (!record?.parentElement) return []
  const similar = [...record.parentElement.children].filter(
    (other) =>
      other.localName === record.localName &&
      other.className === record.className &&
      [...other.getElementsByTagName(value.localName)].some(({ className }) => className === value.className),
  )
  const own = similar.length >= MIN_RECORDS ? [writePath(record)] : []
  return [...own, ...listRecordPaths(value, record.parentElement)]
}

export function describePick(element: Element, id: number, base: string): Pick {
  const original = originals.get(element)
  const isImage = original?.localName === 'img'
  const link = absolute(
    isImage ? findPictureUrl(original) : original?.closest('a')?.getAttribute('href'),
    base,
  )
  if (isImage) return { id, text: link ?? '', hint: 'image' }
  return { id, text: readText(element), link, hint: findNameHint(element) }
}
