import type { Element } from 'domhandler'
import { sumBy } from 'es-toolkit'
import type { Rule } from '../../../template/format/field.ts'
import { lineage, type TreeNode } from '../../dom/simplified-tree.ts'
import { writeFieldSelector } from '../../selectors/write.ts'
import { CONTENT } from '../../weights.ts'
import type { Finding, SitePages } from '../finding.ts'
import { findNoise, writeOmit } from './omit.ts'
import { findContainers, mainParagraphs, type Paragraph } from './prose.ts'

export interface Content extends Finding {
  paragraphs: TreeNode[]
}

/** How far above the text its title is looked for. */
const TITLE_LEVELS = 2

const holdsTitle = ({ hasTitle }: TreeNode): boolean => hasTitle

/** The containers, or near ancestors that add the title and little else. */
function withTitles(containers: TreeNode[], spine: ReadonlySet<TreeNode>, { noise }: SitePages): TreeNode[] {
  const keptIn = (nodes: TreeNode[]): number =>
    sumBy(nodes, ({ chars }) => chars) - sumBy(findNoise(nodes, spine, noise), ({ chars }) => chars)
  let wider = containers
  for (let level = 0; level < TITLE_LEVELS && !wider.every(holdsTitle); level++) {
    wider = wider.map((node) => (node.parent?.element && node.shape.tag !== 'body' ? node.parent : node))
  }
  return wider.every(holdsTitle) && keptIn(wider) < keptIn(containers) * CONTENT.maxGrowthForTitle
    ? wider
    : containers
}

function writeRule(paragraphs: Paragraph[], site: SitePages): Rule {
  const spine = new Set(paragraphs.flatMap(({ node }) => lineage(node)))
  const containers = withTitles(findContainers(paragraphs), spine, site)
  const css = writeFieldSelector(
    site.documents.map((scope, at) => ({
      scope,
      element: containers.find(({ page }) => page === at)?.element,
    })),
  )
  const elements = containers.map(({ element }) => element as Element)
  const omit = writeOmit(elements, findNoise(containers, spine, site.noise), site.tree)
  return { css, ...(omit && { omit }) }
}

/** The main text of the pages, without what the Site Style Tree and the markup show to be noise. */
export function findContent(site: SitePages): Content | undefined {
  const layouts = mainParagraphs(site).filter(
    (layout) => sumBy(layout, ({ prose }) => prose) >= CONTENT.minProse,
  )
  const paragraphs = layouts.flat()
  if (!paragraphs.some(({ node }) => node.page === 0)) return undefined
  const prose = sumBy(paragraphs, (paragraph) => paragraph.prose * paragraph.weight)
  const certainty =
    site.pages.length > 1
      ? CONTENT.severalPages
      : CONTENT.onePage * Math.sqrt(Math.min(1, prose / CONTENT.articleProse))
  return {
    kind: 'content',
    score: certainty * Math.sqrt(Math.min(1, prose / site.noise.chars)),
    paragraphs: paragraphs.map(({ node }) => node),
    plan() {
      const [rule, ...alternatives] = layouts.map((layout) => writeRule(layout, site)) as [Rule, ...Rule[]]
      return { layout: {}, columns: [{ rule, alternatives, name: 'text' }], noun: 'articles' }
    },
  }
}
