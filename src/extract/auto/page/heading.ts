// Finds where a page shows the name of what it is about.
import { maxBy } from 'es-toolkit'
import { type Box, type Layout, readBoxText } from './layout.ts'
import { compareNames, listNameWords } from './names.ts'

const MAX_TEXTS = 8
const MAX_LENGTH = 300
const MIN_SCORE = 0.75
/** Fewer words may match a title by chance, or be the site's name. */
const MIN_TELLING_WORDS = 3
const TAG_SCORES: Record<string, number> = { h1: 0.85, h2: 0.35, h3: 0.2 }
const NAMES_TITLE = /\b(?:product|item|hotel|property|page|pdp) ?(?:name|title)\b/
const NAMES_SITE = /\b(?:logo|site (?:name|title)|breadcrumbs?|modal|popup|sticky|cookies?|minicart)\b/

function scoreBox(box: Box, text: string, known: Set<string>[], siteName: string | undefined): number {
  const words = listNameWords(text)
  const similarity = Math.max(0, ...known.map((name) => compareNames(words, name)))
  const isTelling = words.size >= MIN_TELLING_WORDS || box.tag in TAG_SCORES
  const score = similarity * (isTelling ? 1 : 0.8) + (TAG_SCORES[box.tag] ?? 0)
  if (score < MIN_SCORE / 2) return 0
  const around = box.listWrappers(Infinity)
  const near = box.listWrappers(4 * MAX_TEXTS)
  const isOfSite =
    text.toLowerCase() === siteName?.toLowerCase() ||
    around.some(({ tag }) => tag === 'nav' || tag === 'footer') ||
    near.some(({ names }) => NAMES_SITE.test(names)) ||
    [box, ...box.children].some(({ element }) => element.attribs.href === '/')
  // A page's own heading may link to itself, but stands in no list.
  const isLink =
    near.some(({ tag }) => tag === 'li') ||
    (box.tag !== 'h1' && [...near, ...box.children].some(({ tag }) => tag === 'a'))
  const isInMasthead = around.some(({ tag, parent }) => tag === 'header' && parent?.tag === 'body')
  const isHidden = near.some((wrapper) => wrapper.isHidden)
  return (
    score +
    (NAMES_TITLE.test(box.names) ? 0.3 : 0) -
    (isOfSite ? 1.2 : 0) -
    (isLink ? 0.5 : 0) -
    (isHidden ? 0.5 : 0) -
    (isInMasthead && similarity > 0 ? 0.6 : 0)
  )
}

/** `names` are those in the page's title and markup. */
export function findHeading(layout: Layout, names: string[], siteName: string | undefined): Box | undefined {
  const known = names.map(listNameWords)
  const scored = layout.boxes
    .filter(({ textCount }) => textCount > 0 && textCount <= MAX_TEXTS)
    .filter(({ tag, textCount, children }) => tag in TAG_SCORES || (textCount === 1 && children.length === 0))
    .map((box) => {
      const text = readBoxText(layout, box)
      return { box, score: text.length > MAX_LENGTH ? 0 : scoreBox(box, text, known, siteName) }
    })
  const best = maxBy(scored, ({ score }) => score)
  return best && best.score >= MIN_SCORE ? best.box : undefined
}
