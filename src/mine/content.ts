import type { Document, Element } from 'domhandler'
import { sumOf } from './collections.ts'
import { noiseIn, omissionOf } from './content/omit.ts'
import { ancestryOf, containersOf, mainParagraphs } from './content/prose.ts'
import { cssForFirst } from './css/write.ts'
import type { Finding, Site } from './finding.ts'
import type { Part } from './tree/outline.ts'

export interface Content extends Finding {
  paragraphs: Part[]
}

const LEAST_PROSE = 200
/** On a single page, less prose than this is as likely an introduction to other data. */
const ARTICLE_PROSE = 3000
/** How far above the text its title is looked for. */
const TITLE_LEVELS = 2

const holdsTitle = ({ hasTitle }: Part): boolean => hasTitle

/** The containers, or near ancestors that add the title and little else. */
function withTitles(containers: Part[], spine: ReadonlySet<Part>, { noise }: Site): Part[] {
  const keptIn = (parts: Part[]): number =>
    sumOf(parts, ({ letters }) => letters) - sumOf(noiseIn(parts, spine, noise), ({ letters }) => letters)
  let wider = containers
  for (let level = 0; level < TITLE_LEVELS && !wider.every(holdsTitle); level++) {
    wider = wider.map((part) => (part.parent?.element && part.shape.tag !== 'body' ? part.parent : part))
  }
  return wider.every(holdsTitle) && keptIn(wider) < keptIn(containers) * 1.2 ? wider : containers
}

/** The main text of the pages, without what the Site Style Tree and the markup show to be noise. */
export function findContent(site: Site): Content | undefined {
  const paragraphs = mainParagraphs(site)
  const prose = sumOf(paragraphs, (paragraph) => paragraph.prose)
  if (paragraphs[0]?.part.page !== 0 || prose < LEAST_PROSE * site.pages.length) return undefined
  return {
    kind: 'content',
    score:
      (site.pages.length > 1 ? 0.9 : 0.7 * Math.min(1, prose / ARTICLE_PROSE) ** 0.5) *
      Math.sqrt(
        Math.min(1, sumOf(paragraphs, (paragraph) => paragraph.prose * paragraph.odds) / site.noise.letters),
      ),
    paragraphs: paragraphs.map(({ part }) => part),
    plan() {
      const spine = new Set(paragraphs.flatMap(({ part }) => ancestryOf(part)))
      const containers = withTitles(containersOf(paragraphs), spine, site)
      const css = cssForFirst(
        containers.map(({ element, page }) => ({ scope: site.documents[page] as Document, element })),
      )
      const omit = omissionOf(
        containers.map(({ element }) => element as Element),
        noiseIn(containers, spine, site.noise),
        site.outline,
      )
      return {
        layout: {},
        columns: [{ rule: { css, ...(omit && { omit }) }, name: 'text' }],
        noun: 'articles',
      }
    },
  }
}
