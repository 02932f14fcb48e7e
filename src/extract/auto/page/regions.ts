// Tells the parts of a page that are about its own item from menus, recommendations and hidden parts.
import { groupBy } from 'es-toolkit'
import { anyOf } from '../../phrases.ts'
import type { Box, Layout } from './layout.ts'

/** `card`: a teaser for another page. `aside`: the site's frame, or a section on other things. */
export type Region = 'own' | 'hidden' | 'card' | 'aside'

const MAX_CARD_TEXTS = 40
const MAX_LONE_CARD_TEXTS = 8
const MAX_CARD_BOXES = 200
const MAX_HEADING_LENGTH = 70
const IMAGE_FILE = /\.(?:jpe?g|png|webp|gif|avif)(?:\?|$)/i

const ASIDE_NAMES = anyOf(String.raw`
  \b(?:related|recommend\w*|recos?|up ?sells?|cross ?sell\w*|x ?sell|similar|also|recently|accessories|together|sponsored|nearby)\b
  \b(?:mini ?(?:cart|basket|bag)|(?:cart|basket) (?:drawer|dropdown|preview|popup)|(?:header|side) (?:cart|basket))\b
  \b(?:(?:site|page|main) footer|navbar|mega ?menu|main (?:menu|nav\w*)|breadcrumbs?|cookies?|newsletter|announcement|top ?bar|modal|popup)\b`)

const ASIDE_HEADING = anyOf(String.raw`
  \b(?:may|might) (?:also )?(?:like|be interested|need) | \balso (?:bought|viewed|like|purchased|considered) | ^(?:related|similar|recommendations)
  ^recommended(?:$| for you| products| items)
  bought together | recently viewed | complete the look | (?:goes|pairs) well with | ^more (?:from|like) | ^accessories | ^(?:best|top) ?sell | ^(?:popular|featured|trending|other) (?:products|items) | nearby
  ähnliche | kauften auch | auch (?:gefallen|interessieren) | ^zubehör | zuletzt angesehen | passt dazu | dazu pass | empfehl
  aimerez (?:aussi|également) | similaires | associés | ^accessoires | relacionados | similares | semelhantes | te puede (?:interesar|gustar)
  también (?:te|compraron) | também (?:pode|compr|gost) | correlati | simili | anche piacer | interessarti | gerelateerde | vergelijkbare
  podobn[eé] | polecane | související | liknande | relaterade | lignende | similare | hasonló | benzer | похожие | также покупают | рекоменд
  схожі | tương tự | liên quan | 推荐 | 推薦 | 相关 | 猜你 | おすすめ | 関連 | 추천 | 관련`)

export interface RegionContext {
  layout: Layout
  heading: Box | undefined
  leadsElsewhere(href: string): boolean
}

/**
 * How a box presents another page, if it does: a link to it holds a `picture`, or the box's first `text`, or `both` a
 * picture and a name.
 */
function findTeaserLink(
  box: Box,
  { layout, leadsElsewhere }: RegionContext,
): 'picture' | 'text' | 'both' | undefined {
  if (box.textCount < 2 || box.textCount > MAX_CARD_TEXTS || box.end - box.index > MAX_CARD_BOXES)
    return undefined
  const inside = layout.boxes.slice(box.index, box.end)
  const getHref = ({ tag, element }: Box): string | undefined =>
    tag === 'a' ? element.attribs.href : undefined
  const links = inside.filter((link) => {
    const href = getHref(link)
    return href && !IMAGE_FILE.test(href) && leadsElsewhere(href)
  })
  if (links.length === 0) return undefined
  const images = inside.filter(({ tag }) => tag === 'img')
  const picture = links.find((link) => images.some((image) => link.contains(image)))
  const named = links.find(({ textCount }) => textCount > 0)
  const isFirst = named && named.textStart <= box.textStart + Math.min(images.length, 1)
  if (!picture) return isFirst ? 'text' : undefined
  return isFirst && box.textCount <= MAX_LONE_CARD_TEXTS && getHref(named) === getHref(picture)
    ? 'both'
    : 'picture'
}

/** Teasers come in rows of the same make. One that stands alone needs more to show for it. */
function findCards(parent: Box, context: RegionContext): Box[] {
  const teasers = parent.children
    .map((box) => ({ box, link: findTeaserLink(box, context) }))
    .filter(({ link }) => link)
  const rows = groupBy(teasers, ({ box, link }) => {
    const make =
      link === 'text' ? box.children.map(({ tag }) => tag) : box.element.attribs.class?.trim().split(/\s/)[0]
    return `${box.tag} ${make}`
  })
  return Object.values(rows)
    .filter((row) => row.length > 1 || row[0]?.link === 'both')
    .flatMap((row) => row.map(({ box }) => box))
}

function isAsideHeading(box: Box, { texts }: Layout): boolean {
  const text = box.textCount === 1 ? (texts[box.textStart]?.text ?? '') : ''
  const isHeading =
    /^h[2-6]$/.test(box.tag) ||
    (text !== '' && /title|head(?:ing|line)/.test(box.element.attribs.class ?? ''))
  return isHeading && text.length <= MAX_HEADING_LENGTH && ASIDE_HEADING.test(text)
}

function isFrame(box: Box, { layout, heading }: RegionContext): boolean {
  // A sidebar is either the place to buy, or has a subject of its own.
  if (box.tag === 'aside') {
    const tags = layout.boxes.slice(box.index, box.end).map(({ tag }) => tag)
    return (
      tags.some((tag) => /^h[2-4]$/.test(tag)) &&
      tags.includes('a') &&
      !tags.some((tag) => /^(?:button|form|address)$/.test(tag))
    )
  }
  if (box.tag === 'nav' || box.tag === 'dialog') return true
  if (box.tag !== 'header' && box.tag !== 'footer') return false
  const isInContent = box.listWrappers(Infinity).some(({ tag }) => tag === 'main' || tag === 'article')
  return !isInContent && (box.tag === 'footer' || box.index < (heading?.index ?? Infinity))
}

/** The region of each box, by its index. Whatever holds the heading is the item's own, however it is named. */
export function classifyRegions(context: RegionContext): Region[] {
  const { layout, heading } = context
  const regions = new Array<Region>(layout.boxes.length).fill('own')
  const holdsHeading = (box: Box): boolean =>
    heading ? box.contains(heading) : /^(?:html|body|main)$/.test(box.tag)
  const mark = (box: Box, region: Region): void => {
    if (!holdsHeading(box)) regions.fill(region, box.index, box.end)
  }
  for (const box of layout.boxes) {
    const region = regions[box.index]
    if (region === 'card' || region === 'aside') continue
    if (isFrame(box, context) || (box.children.length > 0 && ASIDE_NAMES.test(box.names))) mark(box, 'aside')
    else if (region === 'own' && box.isHidden) mark(box, 'hidden')
    else if (box !== heading && isAsideHeading(box, layout))
      for (const part of listSection(box, layout, holdsHeading)) mark(part, 'aside')
    if (regions[box.index] !== 'aside') for (const card of findCards(box, context)) mark(card, 'card')
  }
  return regions
}

/** A heading, and what follows it up to the next one of its kind. */
function listSection(heading: Box, { boxes }: Layout, holdsMainHeading: (box: Box) => boolean): Box[] {
  const top = heading.listWrappers(1).at(-1) as Box
  const section = [top]
  for (let box = boxes[top.end]; box && box.parent === top.parent; box = boxes[box.end]) {
    if ((box.tag === heading.tag && /^h\d$/.test(box.tag)) || holdsMainHeading(box)) break
    section.push(box)
  }
  return section
}
