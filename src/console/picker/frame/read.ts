import { findStatedUrl, guessUrl } from '../../../extract/image/attributes.ts'
import type { Pick } from '../messages.ts'
import { originals } from './copy.ts'

const INLINE_TAGS =
  /^(a|abbr|b|big|cite|code|del|em|font|i|ins|label|mark|nobr|q|s|small|span|strong|sub|sup|time|tt|u)$/
const COMMON_NAMES = /(?<![a-z])(address|author|city|date|description|name|price|rating|title)(?![a-z])/
const LONGEST_LABEL = 30

export const collapsed = (text: string): string => text.replace(/\s+/g, ' ').trim()

/** Not `innerText`, which gives the capitals that a style sheet draws and the source lacks. */
function rawTextOf(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? ''
  const shown = [...node.childNodes].filter((child) => (child as HTMLElement).style?.display !== 'none')
  const text = shown.map(rawTextOf).join('')
  return INLINE_TAGS.test(node.localName) ? text : ` ${text} `
}

function textOf(node?: Node | null): string {
  return node ? collapsed(rawTextOf(node)) : ''
}

export function absolute(address: string | null | undefined, base: string): string | undefined {
  const url = address && URL.canParse(address, base) ? new URL(address, base) : undefined
  return url?.protocol.startsWith('http') ? url.href : undefined
}

function columnHeaderOf(cell: HTMLTableCellElement | null): string {
  const header = cell?.closest('table')?.rows[0]
  const isAligned =
    header !== cell?.parentElement && header?.cells.length === cell?.parentElement?.children.length
  return cell && isAligned && (cell.parentElement?.children.length ?? 0) > 2
    ? textOf(header?.cells[cell.cellIndex])
    : ''
}

function hintOf(element: Element): string {
  const before = element.previousElementSibling
  const isLabel = before?.matches('th, dt, label') || /[:：]$/.test(textOf(before))
  const hints = [
    originals.get(element)?.getAttribute('itemprop'),
    columnHeaderOf(element.closest('td, th')),
    isLabel && textOf(before),
    element.matches('h1') && 'name',
    COMMON_NAMES.exec(`${element.className} ${element.id}`)?.[0],
    /\p{Sc}/u.test(textOf(element)) && 'price',
    [...element.classList].findLast((name) => /^[a-z]{3,}([-_]+[a-z]+)*$/i.test(name)),
    element.matches('h2, h3, h4, h2 *, h3 *, h4 *') && 'name',
  ]
  return hints.find((hint) => hint && hint.length <= LONGEST_LABEL && /[a-z]/i.test(hint)) || ''
}

function findPictureUrl(image: Element): string | undefined {
  const attribs = Object.fromEntries([...image.attributes].map(({ name, value }) => [name, value]))
  return findStatedUrl(attribs) ?? guessUrl(attribs)
}

export function pickOf(element: Element, id: number, base: string): Pick {
  const original = originals.get(element)
  const isImage = original?.localName === 'img'
  const link = absolute(
    isImage ? findPictureUrl(original) : original?.closest('a')?.getAttribute('href'),
    base,
  )
  if (isImage) return { id, text: link ?? '', hint: 'image' }
  return { id, text: textOf(element), link, hint: hintOf(element) }
}
