import { groupBy, maxBy, shareOf } from '../collections.ts'
import { nameOfPart } from '../columns/naming.ts'
import type { Site } from '../finding.ts'
import { type Passage, passagesOf } from '../page-template-removal.ts'
import type { Part } from '../tree/outline.ts'

/** One page's value for a field. */
export interface Filling {
  run: Part
  label: string | undefined
  /** The label opens the same text as the value. */
  isInline: boolean
}

/** A gap in the template, and what the pages put in it. */
export interface Gap {
  label: string | undefined
  name: string | undefined
  fillings: Filling[]
}

const LONGEST_LABEL = 40
const LABEL_TAGS = /^(?:th|dt|label)$/
const TELLING_NAME = /title|name|price|address|rating|author|date|phone|brand|sku|description/i
const NO_CONTEXT = new Set<string>()

const isFixed = ({ words, fixedWords }: Passage): boolean => fixedWords === words.length
const endsAsLabel = (text: string): boolean => /[:：]$/.test(text)
const mayBeLabel = (text: string): boolean => text.length <= LONGEST_LABEL && /^\p{L}[^!?]*$/u.test(text)

function isMarkedAsLabel({ run }: Passage): boolean {
  const tags = [run.parent, run.parent?.parent].map((part) =>
    part?.letters === run.letters ? part.shape.tag : '',
  )
  return mayBeLabel(run.text) && (endsAsLabel(run.text) || tags.some((tag) => LABEL_TAGS.test(tag)))
}

/** Whether two texts are the first two in some element, or follow each other as siblings do. */
function areBeside(label: Part, value: Part): boolean {
  let outer = label
  while (outer.parent && outer.parent.letters === label.letters) outer = outer.parent
  let inner: Part | undefined = value
  while (inner && inner.parent !== outer.parent) inner = inner.parent
  return inner !== undefined && outer.linkLetters === 0 && inner.runs <= 12
}

function inlineLabelOf({ run, words, fixedWords }: Passage, hasTemplate: boolean): string | undefined {
  const end = words.findIndex(endsAsLabel) + 1
  const label = words.slice(0, end).join(' ')
  const isLabel =
    end > 0 && end < words.length && (hasTemplate ? end <= fixedWords : end <= 3 && run.letters < 100)
  return isLabel && mayBeLabel(label) ? label : undefined
}

function fillingsOf(passages: Passage[], hasTemplate: boolean): Filling[] {
  return passages.flatMap((passage, at): Filling[] => {
    const { run } = passage
    if (endsAsLabel(run.text) || isMarkedAsLabel(passage)) return []
    const inline = inlineLabelOf(passage, hasTemplate)
    if (inline) return [{ run, label: inline, isInline: true }]
    const before = passages[at - 1]
    const isMarked = before !== undefined && isMarkedAsLabel(before)
    const isLabel = isMarked || (before && hasTemplate && isFixed(before) && mayBeLabel(before.run.text))
    const label = isLabel && areBeside(before.run, run) ? before.run.text : undefined
    // Beside a plain label, a value that the pages happen to share is still a value.
    return isFixed(passage) && !(label && isMarked) ? [] : [{ run, label, isInline: false }]
  })
}

/** Keeps one filling a page, or none if the gap is really a list. */
function oneEach(fillings: Filling[]): Filling[] {
  const pages = [...groupBy(fillings, ({ run }) => run.page).values()]
  const most = fillings[0]?.label ? 2 : 1
  return shareOf(pages, ({ length }) => length > most) >= 0.5 ? [] : pages.map(([first]) => first as Filling)
}

/** The fields of pages that each describe one thing. With one page, only labels and names tell of them. */
export function gapsOf({ outline, noise, pages }: Site, isListed: (part: Part) => boolean): Gap[] {
  const hasTemplate = pages.length > 1
  const fillings = passagesOf(outline.roots)
    .flatMap((passages) => fillingsOf(passages, hasTemplate))
    .filter(({ run, label }) => noise.isInBody(run) && (label !== undefined || !isListed(run)))
  const gaps = [...groupBy(fillings, ({ run, label }) => label ?? run.parent?.path).values()].flatMap(
    (alike): Gap[] => {
      const chosen = oneEach(alike)
      const [first] = chosen
      if (!first || chosen.length * 2 <= pages.length) return []
      const name = nameOfPart(first.run.parent as Part, NO_CONTEXT)
      const isTold = hasTemplate || first.label !== undefined || TELLING_NAME.test(name ?? '')
      return isTold ? [{ label: first.label, name, fillings: chosen }] : []
    },
  )
  const isHeading = ({ fillings: [first] }: Gap): boolean =>
    first?.run.parent?.shape.tag === 'h1' || first?.run.parent?.parent?.shape.tag === 'h1'
  const title = maxBy(gaps.filter(isHeading), ({ fillings: [first] }) => first?.run.letters ?? 0)
  return title ? [{ ...title, name: 'title' }, ...gaps.filter((gap) => gap !== title)] : gaps
}
