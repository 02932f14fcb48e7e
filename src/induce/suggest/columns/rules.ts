import { type AnyNode, type Element, isTag, type ParentNode } from 'domhandler'
import { visibleText } from '../../../document/text.ts'
import { findImageUrl } from '../../../extract/image/url.ts'
import type { Rule } from '../../../template/format/field.ts'
import { TEXT } from '../../dom/shape.ts'
import type { Slot } from '../../records/depta.ts'
import { escapeCssName } from '../../selectors/escape.ts'
import { writeFieldSelector, writeKindSelector, writeSetSelector } from '../../selectors/write.ts'
import { type DataItem, filledNodes, isUrlItem } from './data-items.ts'

type LooseText = DataItem & { kind: 'loose' }

const isImage = (dataItem: DataItem): boolean => isUrlItem(dataItem) && dataItem.slot.tag === 'img'

/** What a data item holds in each record; '' for a gap. */
export function readItemTexts(dataItem: DataItem): string[] {
  return dataItem.slot.nodes.map((part, record) => {
    if (!part?.element) return ''
    if (dataItem.kind === 'attribute')
      return (
        (isImage(dataItem) ? findImageUrl(part.element) : part.element.attribs[dataItem.attribute])?.trim() ??
        ''
      )
    if (dataItem.kind === 'list')
      return visibleText(dataItem.items.flatMap(({ nodes: parts }) => parts[record]?.domNodes ?? []))
    if (dataItem.kind !== 'loose') return visibleText(part.element)
    const between = dataItem.slot.children.slice(dataItem.from, dataItem.to)
    const omit = new Set<AnyNode>()
    const nodes = between.flatMap((child) => {
      const own = child.nodes[record]
      if (own?.element && !dataItem.texts.has(child)) omit.add(own.element)
      return own?.domNodes ?? []
    })
    return visibleText(nodes, { omit })
  })
}

/** Writes the rules for the data items of some records. */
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
    // A text may run through elements, as a price does.
    const kept = spared.flatMap(filledNodes).flatMap(({ domNodes }) => domNodes.filter(isTag))
    const kinds = children.map((child) =>
      kept.some(({ name }) => name === child.tag)
        ? writeKindSelector(listElements([child]), kept)
        : escapeCssName(child.tag),
    )
    return [...new Set(kinds)].join(', ')
  }

  #looseRules({ slot, from, to, texts }: LooseText): Rule[] {
    const { children } = slot
    const css = this.#cssOf(slot)
    const own = [...texts]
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
        until: this.#kindsOf([closing], between),
      }),
      ...omitting(between.filter(holdsText).filter(({ tag }) => tag !== TEXT)),
    }
    return [...alone, range]
  }

  /** Ways to read a data item, the most robust first. */
  writeRules(dataItem: DataItem): Rule[] {
    if (dataItem.kind === 'loose') return this.#looseRules(dataItem)
    if (dataItem.kind === 'list')
      return [{ css: writeSetSelector(listElements(dataItem.items), this.#scopes), list: true }]
    const css = this.#cssOf(dataItem.slot)
    if (dataItem.kind === 'element') return [{ css }]
    // No one attribute will do: lazy loaders leave the first images of a list as they are.
    if (isImage(dataItem)) return [{ css, type: 'url' }]
    return [
      {
        ...(css !== ':scope' && { css }),
        attr: dataItem.attribute,
        ...(isUrlItem(dataItem) && { type: 'url' }),
      },
    ]
  }
}

function listElements(slots: Slot[]): Element[] {
  return slots.flatMap(filledNodes).flatMap(({ element }) => element ?? [])
}
