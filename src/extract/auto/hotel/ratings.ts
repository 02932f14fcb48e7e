// A hotel's class in stars, and its guests' rating, as a page shows them.
import type { ItemPage } from '../page/item-page.ts'
import { compileLabels, findLabelled } from '../page/labelled.ts'
import { type Box, readBoxText } from '../page/layout.ts'

/** How many texts from the heading each may stand. */
const REACH = { stars: 8, rating: 40 }
const MAX_LENGTH = 60
const STARS_IN_WORDS =
  /(?<![\d.,/]|\b(?:of|von|sur|de|su) )([1-5](?:[.,][05])?)[- ]?(?:stars?\b|sterne?|étoiles?|estrellas?|estrelas?|stelle|sterren|gwiazd|зв[её]зд|sao\b|星|つ星|성급|[★*](?![★*]))/i
const CLASS_IN_PROSE = /(?<![\d.,])([1-5])[- ](?:star|sterne)[- ](?:hotel|resort)\b/i
const EMPTY_ICON = /\b(?:far|regular|empty|outline|off|inactive|o)\b/
const STAR_SIGNS = /(?<![★⭐*])(?:[★⭐]{1,5}|\*{2,5})(?![★⭐*])/u
const STARS_IN_NAMES = /\bstars? ?([1-5])\b|\b([1-5]) ?stars?\b/
const STARS_LABEL = compileLabels('stars | star rating | hotel class | sterne | étoiles | estrellas | stelle')
const OF_GUESTS = /review|guest|score|bewertung|avis|opinion|recension/i
const NAMES_RATING = /\b(?:rating|score|note|bewertung)\b/
const SCALED_RATING =
  /(?<![\d.,/])(\d(?:[.,]\d\d?)?|10) ?(?:\/|out of|von|sur|de|su|из) ?(?:5|10)(?![\d/]|[.,]\d)/
const BARE_RATING = /^\D{0,20}?(\d[.,]\d\d?|10)(?![\d.,]| ?(?:km|mi|m)\b)/

export function toNumber(text: string | undefined, max: number): number | undefined {
  const value = Number(/\d+(?:[.,]\d+)?/.exec(text ?? '')?.[0].replace(',', '.'))
  return value > 0 && value <= max ? value : undefined
}

function listNear(page: ItemPage, reach: number): Box[] {
  return page.layout.boxes.filter(
    (box) => box.textCount <= 4 && page.getRegion(box) === 'own' && Math.abs(page.getDistance(box)) <= reach,
  )
}

export function findShownStars(page: ItemPage): number | undefined {
  const labelled = findLabelled(page, STARS_LABEL).find(({ value }) => /^[1-5]$/.test(value))
  const inProse = page.texts
    .filter(({ box }) => Math.abs(page.getDistance(box)) <= REACH.stars)
    .map(({ text }) => CLASS_IN_PROSE.exec(text)?.[1])
  const stated = labelled?.value ?? inProse.find(Boolean)
  if (stated) return Number(stated)
  for (const box of listNear(page, REACH.stars)) {
    const { title, alt, 'aria-label': label, 'data-stars': declared } = box.element.attribs
    const own = page.layout.texts.slice(box.textStart, box.textEnd).filter((text) => text.box === box)
    const text = [label, title, alt, ...own.map(({ text }) => text)]
      .filter((part) => part && part.length <= MAX_LENGTH)
      .join(' ')
    if (OF_GUESTS.test(text) || box.listWrappers(3).some(({ names }) => OF_GUESTS.test(names))) continue
    const named = STARS_IN_NAMES.exec(`${box.names} ${/^[1-5]$/.test(text) ? text : ''}`)
    const signs =
      box.textCount === 1 &&
      box.parent?.children.some((other) => other !== box && /^[★⭐]$/u.test(readBoxText(page.layout, other)))
        ? readBoxText(page.layout, box.parent).replaceAll(' ', '')
        : text
    const stars =
      toNumber(declared ?? STARS_IN_WORDS.exec(text)?.[1] ?? named?.[1] ?? named?.[2], 5) ??
      STAR_SIGNS.exec(signs)?.[0].length
    const icons = box.children.filter(
      ({ names, textCount }) => textCount === 0 && /\bstar\b/.test(names) && !EMPTY_ICON.test(names),
    )
    if (stars ?? (/\bstars\b/.test(box.names) && icons.length > 0 && icons.length <= 5))
      return stars ?? icons.length
  }
  return undefined
}

export function findShownRating(page: ItemPage): number | undefined {
  for (const box of listNear(page, REACH.rating)) {
    const text = readBoxText(page.layout, box)
    if (text.length > MAX_LENGTH || STARS_IN_WORDS.test(text) || /\bstars?\b/.test(box.names)) continue
    const isNamed = NAMES_RATING.test(box.names) || /\b(?:rat(?:ed|ing)|scored?)\b/i.test(text)
    const rating = toNumber((SCALED_RATING.exec(text) ?? (isNamed ? BARE_RATING.exec(text) : null))?.[1], 10)
    if (rating && (isNamed || OF_GUESTS.test(text) || !Number.isInteger(rating))) return rating
  }
  return undefined
}
