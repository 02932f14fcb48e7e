import type { AnyNode, Element, ParentNode } from 'domhandler'
import { visibleText } from '../../../document/text.ts'
import { findImageUrl } from '../../../extract/image/url.ts'
import type { Rule } from '../../../template/format/field.ts'
import { TEXT } from '../../dom/shape.ts'
import type { Slot } from '../../records/depta.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { writeFieldSelector, writeKindSelector, writeSetSelector } from '../../selectors/write.ts'
import { type DataItem, filledNodes, isUrlItem } from './data-items.ts'

type LooseText = DataItem & { kind: 'loose' }

const isImage = (piece: DataItem): boolean => isUrlItem(piece) && piece.slot.tag === 'img'

/** What a piece holds in each record; '' for a gap. */
export function readItemTexts(piece: DataItem): string[] {
  return piece.slot.nodes.map((part, record) => {
    if (!part?.element) return ''
    if (piece.kind === 'attribute')
      return (
        (isImage(piece) ? findImageUrl(part.element) : part.element.attribs[piece.attribute])?.trim() ?? ''
      )
    if (piece.kind === 'list')
      return visibleText(piece.items.flatMap(({ nodes: parts }) => parts[record]?.domNodes ?? []))
    if (piece.kind !== 'loose') return visibleText(part.element)
    const between = piece.slot.children.slice(piece.from, piece.to)
    const omit = new Set<AnyNode>()
    const nodes = between.flatMap((child) => {
      const own = child.nodes[record]
      if (own?.element && !piece.texts.has(child)) omit.add(own.element)
      return own?.domNodes ?? []
    })
    return visibleText(nodes, { omit })
  })
}

/** Writes the rules for the pieces of some records. */
export class RuleWriter {
  readonly #scopes: ParentNode[]
  readonly #known = new Map<Slot, string>()

  constructor(scopes: ParentNode[]) {
    this.#scopes = scopes
  }

  #cssOf(slot: Slot): string {
    if (!filledNodes(slot)[0]?.parent) return ':scope'
    const css =
      this.#known.get(slot) ??
      writeFieldSelector(
        this.#scopes.map((scope, record) => ({ scope, element: slot.nodes[record]?.element })),
      )
    this.#known.set(slot, css)
    return css
  }

  /** A selector for the children's kinds that spares the loose text's own elements. */
  #kindsOf(children: Slot[], spared: Slot[]): string {
    const kinds = children.map((child) =>
      spared.some(({ tag }) => tag === child.tag)
        ? writeKindSelector(elementsOf([child]), elementsOf(spared))
        : escapeCssName(child.tag),
    )
    return [...new Set(kinds)].join(', ')
  }

  #looseRules({ slot, from, to, texts }: LooseText): Rule[] {
    const { children } = slot
    const css = this.#cssOf(slot)
    const own = [...texts].filter(({ tag }) => tag !== TEXT)
    const holdsText = (child: Slot): boolean =>
      !texts.has(child) && filledNodes(child).some(({ chars }) => chars > 0)
    const omitting = (omitted: Slot[]): Rule =>
      omitted.length > 0 ? { omit: this.#kindsOf(omitted, own) } : {}

    const others = children.filter(holdsText)
    const alone = others.some(({ tag }) => tag === TEXT) ? [] : [{ css, ...omitting(others) }]
    const between = children.slice(from, to)
    const [opening, closing] = [children[from - 1], children[to]]
    const range: Rule = {
      ...(opening ? { after: this.#cssOf(opening) } : { css }),
      ...(closing && {
        until: this.#kindsOf(
          [closing],
          between.filter(({ tag }) => tag !== TEXT),
        ),
      }),
      ...omitting(between.filter(holdsText).filter(({ tag }) => tag !== TEXT)),
    }
    return [...alone, range]
  }

  /** Ways to read a piece, the most robust first. */
  writeRules(piece: DataItem): Rule[] {
    if (piece.kind === 'loose') return this.#looseRules(piece)
    if (piece.kind === 'list')
      return [{ css: writeSetSelector(elementsOf(piece.items), this.#scopes), list: true }]
    const css = this.#cssOf(piece.slot)
    if (piece.kind === 'element') return [{ css }]
    // No one attribute will do: lazy loaders leave the first images of a list as they are.
    if (isImage(piece)) return [{ css, type: 'url' }]
    return [
      {
        ...(css !== ':scope' && { css }),
        attr: piece.attribute,
        ...(isUrlItem(piece) && { type: 'url' }),
      },
    ]
  }
}

function elementsOf(slots: Slot[]): Element[] {
  return slots.flatMap(filledNodes).flatMap(({ element }) => element ?? [])
}
