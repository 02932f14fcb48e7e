import type { Document, Element } from 'domhandler'
import { compileTexts } from '../extract/fields/rule.ts'
import type { OpenPage } from '../extract/open-page.ts'
import { textOf } from '../extract/text.ts'
import { shareOf, sumOf } from './collections.ts'
import type { Column } from './columns/column.ts'
import { provenRule } from './columns/proof.ts'
import { cssForFirst } from './css/write.ts'
import { type Gap, gapsOf } from './detail/slots.ts'
import type { Finding, Site } from './finding.ts'
import type { Part } from './tree/outline.ts'

const MOST_FIELDS = 60
const MOST_UNLABELLED = 12

/** By its label if that leads to the value on every page, or else by its element. */
function columnOf({ label, name, fillings }: Gap, { pages, documents }: Site): Column | undefined {
  const scopes = fillings.map(({ run }) => ({ open: pages[run.page] as OpenPage }))
  if (label) {
    const rule = { afterLabel: label.replace(/ ?[:：]$/, '') }
    const read = compileTexts(rule)
    const isRight = (at: number): boolean => {
      const { run, isInline } = fillings[at] as Gap['fillings'][number]
      const value = textOf(run.nodes)
        .slice(isInline ? label.length : 0)
        .replace(/^[:：\s]+/, '')
      return read(scopes[at] as (typeof scopes)[number])[0]?.includes(value) ?? false
    }
    if (shareOf([...fillings.keys()], isRight) === 1) return { rule, label, name }
  }
  const holders = fillings.map(({ run }) => run.parent as Part)
  if (holders.some(({ letters }, at) => letters > (fillings[at]?.run.letters ?? 0) * 2)) return undefined
  const css = cssForFirst(
    holders.map(({ element, page }) => ({ scope: documents[page] as Document, element })),
  )
  const proof = provenRule(
    [{ css }],
    holders.map(({ element }) => textOf(element as Element)),
    scopes,
  )
  // A selector by place alone would give another label's value on a page that lacks this one.
  return proof && !(label && /:(?:nth|eq|first|last)/.test(css))
    ? { rule: proof.rule, label, name }
    : undefined
}

/** One record a page, from what is left when the site's template is taken away. */
export function findDetail(site: Site, isListed: (part: Part) => boolean): Finding | undefined {
  const all = gapsOf(site, isListed)
  const unlabelled = all.filter(({ label }) => !label)
  const dropped = new Set(
    unlabelled.toSorted((a, b) => Number(!a.name) - Number(!b.name)).slice(MOST_UNLABELLED),
  )
  const gaps = all.filter((gap) => !dropped.has(gap)).slice(0, MOST_FIELDS)
  if (gaps.length < 2) return undefined
  const hasTemplate = site.pages.length > 1
  const evidence = sumOf(gaps, ({ label, fillings: [first] }) =>
    hasTemplate
      ? (label ? 1 : 0.4) * site.noise.importanceOf(first?.run as Part)
      : label && !isListed(first?.run as Part)
        ? 0.35
        : 0.1,
  )
  return {
    kind: 'detail',
    score: (0.9 * evidence) / (evidence + 3),
    plan: () => ({ layout: {}, columns: gaps.flatMap((gap) => columnOf(gap, site) ?? []) }),
  }
}
