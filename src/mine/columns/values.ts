import { largestGroup, shareOf } from '../collections.ts'
import { filled, type Piece } from './pieces.ts'
import { textsOf } from './rules.ts'

/** A piece and its text in each record. */
export interface Found {
  piece: Piece
  /** '' for a gap. */
  texts: string[]
  present: string[]
  label?: string | undefined
}

const MOST_VALUES = 40
const LONGEST_LABEL = 40

export const isAddress = (piece: Piece): boolean =>
  piece.kind === 'attribute' && /href|src|original/.test(piece.attribute)
const endsAsLabel = (text: string | undefined): boolean => /[:：]$/.test(text ?? '')
const lettersIn = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '')

/** Whether a text is the template's own, the same in every record. */
function isFixed({ present }: Found): boolean {
  return present.length > 1
    ? largestGroup(present, String).length === present.length
    : endsAsLabel(present[0])
}

/** A text that happens to be the same in all records: a labelled value, a date, or a badge that only some have. */
function isStillValue({ piece, present, texts }: Found, label: string | undefined): boolean {
  const [text = ''] = present
  if (piece.kind === 'attribute' || endsAsLabel(text)) return false
  const [part] = filled(piece.slot)
  const isBadge =
    piece.kind === 'element' &&
    present.length < texts.length * 0.7 &&
    part?.shape.marks !== '' &&
    part?.links === 0
  return endsAsLabel(label) || isBadge || /\d|[:：] /.test(text)
}

/** Stray images and links, and descriptions of images that only repeat a text or a file name. */
function isClutter({ piece, present, texts }: Found, all: Found[]): boolean {
  if (piece.kind !== 'attribute') return false
  if (present.length < texts.length * 0.3) return true
  if (isAddress(piece)) return false
  const at = texts.findIndex(Boolean)
  const own = lettersIn(texts[at] as string)
  const repeats = all.some(
    (other) => other.piece.kind !== 'attribute' && lettersIn(other.texts[at] ?? '').includes(own),
  )
  return (
    (repeats && piece.attribute !== 'datetime') || /\.(?:gif|jpe?g|png|svg|webp)$/i.test(present[0] as string)
  )
}

/** A fixed text labels the value after it if they come and go together; a link's text labels only its address. */
function labelFor(item: Found, caption: Found | undefined): string | undefined {
  if (!caption || shareOf([...item.texts.keys()], (at) => item.texts[at] && !caption.texts[at]) > 0.1)
    return undefined
  const isItsOwn =
    item.piece.kind === 'attribute' ? caption.piece.slot === item.piece.slot : caption.piece.slot.tag !== 'a'
  return isItsOwn ? caption.present[0]?.replace(/^[^\p{L}]+/u, '') : undefined
}

/** Tells the records' values from the template's fixed texts, which may be their labels. */
export function valuesAmong(pieces: Piece[]): { found: Found[]; fixed: Found[] } {
  const all = pieces
    .slice(0, MOST_VALUES * 4)
    .map((piece): Found => {
      const texts = textsOf(piece)
      return { piece, texts, present: texts.filter(Boolean) }
    })
    .filter(({ present }) => present.length > 0)
  const found: Found[] = []
  const fixed: Found[] = []
  const seen = new Set<string>()
  let caption: Found | undefined
  for (const item of all) {
    const isText = item.piece.kind !== 'attribute'
    const label = labelFor(item, caption)
    const [text = ''] = item.present
    const key = item.texts.join('\n')
    if ((isFixed(item) && !isStillValue(item, label)) || seen.has(key)) {
      if (!isText) continue
      fixed.push(item)
      caption = isFixed(item) && text.length <= LONGEST_LABEL && /\p{L}/u.test(text) ? item : undefined
    } else if (!isClutter(item, all)) {
      seen.add(key)
      found.push({ ...item, label })
      if (isText || label) caption = undefined
    }
  }
  return { found: found.slice(0, MOST_VALUES), fixed }
}
