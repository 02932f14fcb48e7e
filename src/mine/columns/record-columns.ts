import { isTag } from 'domhandler'
import { nodeOf, type Scope } from '../../extract/records/scope.ts'
import { largestGroup, maxBy, median, shareOf } from '../collections.ts'
import { align } from '../depta.ts'
import { fieldNameOf, wordsOfName } from '../draft/names.ts'
import { outlineOf, type Part } from '../tree/outline.ts'
import type { Column } from './column.ts'
import { nameOfPart } from './naming.ts'
import { filled, type Piece, piecesIn } from './pieces.ts'
import { provenRule } from './proof.ts'
import { RuleWriter, textsOf } from './rules.ts'
import { trimmed } from './trim.ts'

interface Found {
  piece: Piece
  texts: string[]
  present: string[]
  label?: string | undefined
}

const MOST_PIECES = 40
const LONGEST_LABEL = 40

const isAddress = (piece: Piece): boolean =>
  piece.kind === 'attribute' && /href|src|original/.test(piece.attribute)

/** Whether the text is the template's own, the same in every record. */
function isFixed({ present }: Found): boolean {
  const [text = ''] = present
  return present.length > 1 ? largestGroup(present, String).length === present.length : /[:：]$/.test(text)
}

/** Drops fixed texts, each of which may be the label of the value that follows it. */
function values(found: Found[]): Found[] {
  const kept: Found[] = []
  const seen = new Set<string>()
  let caption: Found | undefined
  for (const item of found) {
    const [text = ''] = item.present
    const previous = caption
    const isLabelled = previous !== undefined && /[:：]$/.test(previous.present[0] as string)
    const isText = item.piece.kind !== 'attribute'
    const isValue = isText && !/[:：]$/.test(text) && (isLabelled || /\d|[:：] /.test(text))
    if (isFixed(item) && !isValue) {
      if (isText) caption = text.length <= LONGEST_LABEL && /\p{L}/u.test(text) ? item : undefined
      continue
    }
    const key = item.texts.join('\n')
    if (seen.has(key)) continue
    seen.add(key)
    const isItsLink = previous?.piece.slot === item.piece.slot && !isText
    const labels = isItsLink || (isText && previous?.piece.slot.tag !== 'a')
    kept.push({ ...item, label: labels ? previous?.present[0]?.replace(/^[^\p{L}]+/u, '') : undefined })
    if (isText || isItsLink) caption = undefined
  }
  return kept
}

/** The link whose text names the record. */
function titleOf(found: Found[]): Found | undefined {
  const isLinked = (part: Part): boolean =>
    part.linkLetters > 0 ||
    (part.parent !== undefined && part.letters === part.parent.letters && isLinked(part.parent))
  const linked = found.filter(
    ({ piece, present, texts }) =>
      piece.kind === 'element' &&
      present.length > texts.length / 2 &&
      shareOf(filled(piece.slot), isLinked) > 0.5,
  )
  const lengthOf = ({ present }: Found): number =>
    /^(?:https?:|www\.)/.test(present[0] ?? '') ? 1 : median(present.map(({ length }) => length))
  return linked.find((item) => lengthOf(item) >= 12) ?? maxBy(linked, lengthOf)
}

/** The fields of some like records, each with a rule that is known to read it. */
export function columnsOfRecords(scopes: Scope[]): Column[] {
  const nodes = scopes.map(nodeOf)
  const pieces = piecesIn(align(outlineOf(nodes).roots)).slice(0, MOST_PIECES * 2)
  const all = pieces.map((piece) => {
    const texts = textsOf(piece)
    return { piece, texts, present: texts.filter(Boolean) }
  })
  const found = values(all.filter(({ present }) => present.length > 0)).slice(0, MOST_PIECES)
  const title = titleOf(found)
  const addresses = found.filter(({ piece }) => piece.kind === 'attribute' && piece.attribute === 'href')
  const mainLink = addresses.find(({ piece }) => piece.slot === title?.piece.slot) ?? addresses[0]
  const context = new Set(wordsOfName(nodes[0] && isTag(nodes[0]) ? (nodes[0].attribs.class ?? '') : ''))
  const writer = new RuleWriter(nodes)

  return found.flatMap((item): Column[] => {
    const { piece, label } = item
    const written = writer.rulesFor(piece)
    const byLabel = label && piece.kind !== 'attribute' ? [{ afterLabel: label.replace(/ ?[:：]$/, '') }] : []
    const rule = piece.kind === 'list' ? written[0] : provenRule([...byLabel, ...written], item.texts, scopes)
    if (!rule) return []
    const name = nameOfPart(filled(piece.slot)[0] as Part, context)
    if (item === mainLink) return [{ rule, name: 'url' }]
    if (isAddress(piece))
      return [
        { rule, name: piece.slot.tag === 'img' ? 'image' : fieldNameOf(`${label ?? name ?? 'link'} url`) },
      ]
    const column = { rule, label, name: name ?? (item === title ? 'title' : undefined) }
    return piece.kind === 'element' || piece.kind === 'loose' ? trimmed(column, item.present) : [column]
  })
}
