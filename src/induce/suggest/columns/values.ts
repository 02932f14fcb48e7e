import { visibleText } from '../../../document/text.ts'
import { fractionWhere, largestGroup } from '../../arrays.ts'
import type { TreeNode } from '../../dom/simplified-tree.ts'
import { endsWithColon, mayBeLabel } from '../../labels/syntax.ts'
import type { Slot } from '../../records/depta.ts'
import { COLUMN_SHARE, MOST } from '../../weights.ts'
import { ACTION_TEXT } from '../../words.ts'
import { type DataItem, filledNodes, isUrlItem } from './data-items.ts'
import { readItemTexts } from './rules.ts'

/** A data item and its text in each record. */
export interface ItemValues {
  dataItem: DataItem
  /** '' for a gap. */
  texts: string[]
  present: string[]
  label?: string | undefined
  /** A fixed text that follows the value and says what it counts. */
  unit?: string
}

const MAX_VALUES = 30
const FEW_RECORDS = 3

const keepAlphanumerics = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '')

/** Whether a text is the template's own, the same in every record. */
function isConstant({ present }: ItemValues): boolean {
  return present.length > 1
    ? largestGroup(present, String).length === present.length
    : endsWithColon(present[0])
}

/** A text that happens to be the same in all records: a labelled value, a date, or a badge that only some have. */
function isConstantValue(item: ItemValues, label: string | undefined, next: ItemValues | undefined): boolean {
  const { dataItem, present, texts } = item
  const [text = ''] = present
  if (dataItem.kind === 'attribute' || endsWithColon(text)) return false
  const [part] = filledNodes(dataItem.slot)
  const isCaption =
    !part ||
    part.links > 0 ||
    /^(?:button|label|th|dt)$/.test(dataItem.slot.tag) ||
    (next && arePaired(item, next))
  const isOwnElement = dataItem.kind === 'element' && !isCaption && !isInLink(part)
  const isBadge = present.length < texts.length * MOST && part?.shape.signature !== ''
  const mayBeChance =
    texts.length <= FEW_RECORDS || (dataItem.slot.tag === 'td' && (part?.parent?.runs ?? 0) > 2)
  return endsWithColon(label) || (isOwnElement && (isBadge || mayBeChance)) || /\d|[:：] /.test(text)
}

function isInLink(part: TreeNode | undefined): boolean {
  return part !== undefined && (/^(?:a|button)$/.test(part.shape.tag) || isInLink(part.parent))
}

/** Stray images and links, and descriptions of images that only repeat a text or a file name. */
function isClutter({ dataItem, present, texts }: ItemValues, all: ItemValues[]): boolean {
  if (dataItem.kind !== 'attribute') return false
  if (present.length < texts.length * COLUMN_SHARE.attribute) return true
  if (isUrlItem(dataItem)) return false
  const at = texts.findIndex(Boolean)
  const own = keepAlphanumerics(texts[at] as string)
  const repeats = all.some(
    (other) => other.dataItem.kind !== 'attribute' && keepAlphanumerics(other.texts[at] ?? '').includes(own),
  )
  return (
    (repeats && dataItem.attribute !== 'datetime') ||
    /\.(?:gif|jpe?g|png|svg|webp)$/i.test(present[0] as string)
  )
}

function listParts({ dataItem }: ItemValues): (TreeNode | undefined)[] {
  return dataItem.kind === 'loose' ? ([...dataItem.texts][0] as Slot).nodes : dataItem.slot.nodes
}

/** Whether two texts have an element to themselves, as in `<li><b>12</b> reviews</li>`. */
function arePaired(a: ItemValues, b: ItemValues): boolean {
  const at = a.texts.findIndex((text, record) => text && b.texts[record])
  const findPair = (part: TreeNode | undefined): TreeNode | undefined =>
    part && part.runs < 2 ? findPair(part.parent) : part
  const pair = findPair(listParts(a)[at])
  return pair?.runs === 2 && pair === findPair(listParts(b)[at])
}

/** A fixed text labels a value if they come and go together; a link's text labels only its URL. */
function findLabel(item: ItemValues, caption: ItemValues | undefined): string | undefined {
  if (
    !caption ||
    fractionWhere([...item.texts.keys()], (at) => item.texts[at] && !caption.texts[at]) >
      COLUMN_SHARE.maxUnlabelled
  )
    return undefined
  const [text] = caption.present
  const { tag } = caption.dataItem.slot
  const isItsOwn =
    item.dataItem.kind === 'attribute'
      ? caption.dataItem.slot === item.dataItem.slot
      : tag === 'dt' || (tag !== 'a' && (endsWithColon(text) || arePaired(caption, item)))
  return isItsOwn ? text?.replace(/^[^\p{L}]+/u, '') : undefined
}

function isAction({ dataItem }: ItemValues): boolean {
  const link = filledNodes(dataItem.slot)[0]?.element
  return (
    link?.name === 'a' &&
    filledNodes(dataItem.slot).every(({ element }) => ACTION_TEXT.test(visibleText(element ?? link)))
  )
}

/** Tells the records' values from the template's fixed texts, which may be their labels. */
export function separateValues(
  dataItems: DataItem[],
  headerOver: Map<Slot, string>,
): { found: ItemValues[]; fixed: ItemValues[] } {
  const all = dataItems
    .slice(0, MAX_VALUES * 4)
    .map((dataItem): ItemValues => {
      const texts = readItemTexts(dataItem)
      return { dataItem, texts, present: texts.filter(Boolean) }
    })
    .filter(({ present }) => present.length > 0)
  const found: ItemValues[] = []
  const fixed: ItemValues[] = []
  const seen = new Set<string>()
  let caption: ItemValues | undefined
  for (const [at, item] of all.entries()) {
    const isText = item.dataItem.kind !== 'attribute'
    const label = findLabel(item, caption)
    const [text = ''] = item.present
    const key = item.texts.join('\n')
    const isCell = isText && !label && !endsWithColon(text) && !!headerOver.get(item.dataItem.slot)
    const isTemplate = isConstant(item) && !isConstantValue(item, label, all[at + 1])
    if (!isCell && (isTemplate || (seen.has(key) && !(label && isText)))) {
      if (!isText) continue
      fixed.push(item)
      caption = isConstant(item) && mayBeLabel(text) ? item : undefined
      const previous = found.at(-1)
      if (
        caption &&
        previous &&
        !endsWithColon(text) &&
        caption.dataItem.slot.tag !== 'a' &&
        previous.dataItem.kind !== 'attribute' &&
        arePaired(previous, caption)
      ) {
        previous.unit = text
      }
    } else if (!isClutter(item, all) && !isAction(item)) {
      seen.add(key)
      found.push({ ...item, label })
      if (isText || label) caption = undefined
    }
  }
  return { found: found.slice(0, MAX_VALUES), fixed }
}
