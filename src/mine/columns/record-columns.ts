import { isTag } from 'domhandler'
import { getScopeNode, type Scope } from '../../extract/records/scope.ts'
import type { Rule } from '../../template/format/field.ts'
import { maxBy, median, shareOf } from '../collections.ts'
import { align, type Slot } from '../depta.ts'
import { fieldNameOf, wordsOfName } from '../draft/names.ts'
import { outlineOf, type Part } from '../tree/outline.ts'
import type { Column } from './column.ts'
import { headersBySlot } from './header-row.ts'
import { nameOfPart } from './naming.ts'
import { filled, isAddress, piecesIn } from './pieces.ts'
import { provenRule } from './proof.ts'
import { withRemainder } from './remainder.ts'
import { RuleWriter } from './rules.ts'
import { trimmed } from './trim.ts'
import { type Found, valuesAmong } from './values.ts'

/** An expression for the class that differs, as in `stars four` and `stars two`. */
function varyingClass(values: string[]): string {
  const shared = (values[0] as string)
    .split(' ')
    .findIndex((name, at) => values.some((value) => value.split(' ')[at] !== name))
  return shared > 0 ? `^(?:\\S+ ){${shared}}(\\S+)` : '\\S+'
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
export function columnsOfRecords(scopes: Scope[], headers: string[]): Column[] {
  const nodes = scopes.map(getScopeNode)
  const { roots } = outlineOf(nodes)
  const seed = align(roots)
  const headerOver = headersBySlot(seed, headers)
  const { found, fixed } = valuesAmong(piecesIn(seed), headerOver)
  const title = titleOf(found)
  const addresses = found.filter(({ piece }) => piece.kind === 'attribute' && piece.attribute === 'href')
  const mainLink = addresses.find(({ piece }) => piece.slot === title?.piece.slot) ?? addresses[0]
  const context = new Set(wordsOfName(nodes[0] && isTag(nodes[0]) ? (nodes[0].attribs.class ?? '') : ''))
  const writer = new RuleWriter(nodes)

  const proven = found.flatMap((item) => {
    const { piece, label, texts } = item
    const written = writer.rulesFor(piece)
    const byLabel = label && piece.kind !== 'attribute' ? [{ afterLabel: label.replace(/ ?[:：]$/, '') }] : []
    const proof =
      piece.kind === 'list'
        ? { rule: written[0] as Rule, texts }
        : provenRule([...byLabel, ...written], texts, scopes)
    return proof ? { ...proof, item } : []
  })
  const { kept, rest } = withRemainder(proven, fixed, roots, nodes)
  const columns = kept.flatMap(({ rule, item }): Column[] => {
    const { piece } = item
    const label = item.label ?? (headerOver.get(piece.slot) || undefined)
    const named =
      piece.kind === 'list' && !nameOfPart(filled(piece.slot)[0] as Part, context)
        ? (piece.items[0] as Slot)
        : piece.slot
    const name = nameOfPart(filled(named)[0] as Part, context)
    if (item === mainLink) return [{ rule, name: 'url' }]
    if (isAddress(piece))
      return [
        { rule, name: piece.slot.tag === 'img' ? 'image' : fieldNameOf(`${label ?? name ?? 'link'} url`) },
      ]
    if (piece.kind === 'attribute' && piece.slot.tag === 'img')
      return [{ rule, name: name && !/im(?:g|age)/i.test(name) ? name : 'caption' }]
    if (piece.kind === 'attribute' && piece.attribute === 'class')
      return [{ rule: { ...rule, regex: varyingClass(item.present) }, name }]
    const column = {
      rule,
      label,
      name: fieldNameOf(item.unit ?? '') ?? name ?? (item === title ? 'title' : undefined),
    }
    return piece.kind === 'element' || piece.kind === 'loose' ? trimmed(column, item.present) : [column]
  })
  return rest ? [...columns, { rule: rest }] : columns
}
