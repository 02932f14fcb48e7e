import type { Document, Element } from 'domhandler'
import { sumBy, takeWhile } from 'es-toolkit'
import { visibleText, visibleTextNodes } from '../../../document/text.ts'
import { compileTexts } from '../../../extract/fields/rule.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import type { Scope } from '../../../extract/records/scope.ts'
import type { Rule } from '../../../template/format/field.ts'
import { isHeading, listRuns, type TreeNode } from '../../dom/simplified-tree.ts'
import { stripColon } from '../../labels/syntax.ts'
import { findTitle } from '../../records/regions/sections.ts'
import { recordFinder } from '../../records/regions/segments.ts'
import { findNextLink } from '../../selectors/next-link.ts'
import { selectsByPosition } from '../../selectors/positions.ts'
import { writeFieldSelector, writeSetSelector } from '../../selectors/write.ts'
import { DETAIL_SCORE } from '../../weights.ts'
import { SUBJECT_DATA_NAME } from '../../words.ts'
import type { DraftColumn } from '../columns/column.ts'
import { findVerifiedRule } from '../columns/proof.ts'
import type { Finding, ListFinding, SitePages } from '../finding.ts'
import { type DetailField, findDetailFields, type PageValue } from './fields.ts'
import { findTitledLists, type TitledList } from './titled-lists.ts'

const MAX_FIELDS = 50
const MAX_UNLABELLED = 12

const getScope = ({ page }: TreeNode, { pages }: SitePages): Scope => ({ open: pages[page] as OpenPage })

function ruleByLabel(label: string, pageValues: PageValue[], site: SitePages): Rule | undefined {
  const rule = { afterLabel: stripColon(label) }
  const read = compileTexts(rule)
  const isRight = ({ run, isInline }: PageValue): boolean => {
    const value = visibleText(run.domNodes).slice(isInline ? label.length : 0)
    return read(getScope(run, site))[0]?.includes(value.replace(/^[:：\s]+|[\s,;|]+$/g, '')) ?? false
  }
  return pageValues.every(isRight) ? rule : undefined
}

/** Reads whole elements, or only the given texts in them. */
function ruleByElement(holders: TreeNode[], site: SitePages, runs?: TreeNode[]): Rule | undefined {
  const css = writeFieldSelector(
    holders.map(({ element, page }) => ({ scope: site.documents[page] as Document, element })),
  )
  const texts = holders.map(({ element }, at) => visibleText(runs?.[at]?.domNodes ?? (element as Element)))
  const textNode = visibleTextNodes(holders[0]?.element as Element, undefined).indexOf(texts[0] as string)
  if (runs && textNode < 0) return undefined
  const scopes = holders.map((holder) => getScope(holder, site))
  return findVerifiedRule([runs ? { css, textNode } : { css }], texts, scopes)?.rule
}

function writeColumn(
  { label, name, pageValues }: DetailField,
  site: SitePages,
  wholes: Set<TreeNode>,
): DraftColumn | undefined {
  const labelled = label && ruleByLabel(label, pageValues, site)
  if (labelled) return { rule: labelled, label, name }
  const runs = pageValues.map(({ run }) => run)
  const holders = runs.map(({ parent }) => parent as TreeNode)
  const isLoose = holders.some(({ chars }, at) => chars > (runs[at] as TreeNode).chars * 2)
  // The second line of an address is read with the first.
  if (isLoose && !label && wholes.has(holders[0] as TreeNode)) return undefined
  if (!isLoose) wholes.add(holders[0] as TreeNode)
  const rule = ruleByElement(holders, site, isLoose ? runs : undefined)
  // A rule by position alone would give another label's value on a page that lacks this one.
  return rule && !(label && (isLoose || selectsByPosition(rule.css ?? '')))
    ? { rule, label, name }
    : undefined
}

function writeListColumn({ title: label, lists }: TitledList, site: SitePages): DraftColumn[] {
  const readsAll = (rule: Rule): boolean => {
    const read = compileTexts(rule)
    return lists.every((list) => read(getScope(list, site)).length === list.runs)
  }
  const byLabel = { afterLabel: stripColon(label), list: true }
  if (readsAll(byLabel)) return [{ rule: byLabel, label }]
  const items = lists.flatMap(({ children }) => children.flatMap(({ element }) => element ?? []))
  const rule = items.length > 0 && { css: writeSetSelector(items, site.documents), list: true }
  return rule && !selectsByPosition(rule.css) && readsAll(rule) ? [{ rule, label }] : []
}

/** Each page's main heading, unless it is the site's name. */
function findMainHeadings({ tree, noise }: SitePages): TreeNode[] {
  const all = [...tree.byElement.values()].filter(
    (part) =>
      part.shape.tag === 'h1' &&
      part.chars > 0 &&
      !part.hidden &&
      noise.importanceOf(part) > DETAIL_SCORE.minHeadingImportance,
  )
  const headings = tree.roots.flatMap(({ page }) => all.find((part) => part.page === page) ?? [])
  return headings[0]?.page === 0 ? headings : []
}

/** Of the values without a label, prices and those that the markup names are kept first. */
function getPriority({ name, pageValues }: DetailField): number {
  return (/price/i.test(name ?? '') || /\p{Sc}/u.test(pageValues[0]?.run.text ?? '') ? 2 : 0) + (name ? 1 : 0)
}

function liesIn(part: TreeNode | undefined, outer: TreeNode | undefined): boolean {
  return part !== undefined && (part === outer || liesIn(part.parent, outer))
}

/** Whether the pages are about one thing each, so that their short lists are only a part of it. */
function describeOneThing(
  fields: DetailField[],
  lists: ListFinding[],
  headings: TreeNode[],
  site: SitePages,
): boolean {
  const findChild = recordFinder(lists.flatMap(({ records }) => records))
  // The address below a list is the site's own.
  const above = new Set(
    takeWhile(site.tree.roots[0]?.children.flatMap(listRuns) ?? [], (run) => !findChild(run)),
  )
  const named = fields.filter(
    ({ label, name, pageValues: [first] }) =>
      SUBJECT_DATA_NAME.test(`${label} ${name}`) &&
      (site.pages.length > 1 || (first && above.has(first.run))),
  )
  const isShort = ({ records }: ListFinding): boolean =>
    records.length <= DETAIL_SCORE.maxOwnRecords * site.pages.length
  return (
    headings.length === site.pages.length &&
    named.length >= DETAIL_SCORE.minNamedFields &&
    lists.every(isShort) &&
    !findNextLink(site.documents[0] as Document)
  )
}

/** One record a page, from what is left when the site's template is taken away. `lists` become its children. */
export function findDetail(
  site: SitePages,
  isListed: (part: TreeNode) => boolean,
  lists: ListFinding[],
): Finding | undefined {
  const headings = findMainHeadings(site)
  const titled = findTitledLists(site).flatMap((list) =>
    writeListColumn(list, site).map((column) => ({ ...list, column })),
  )
  const titles = lists
    .map(({ records: [first] }) => first && findTitle(first.head))
    .map((title) => (title && isHeading(title) && !title.hasTitle ? title : undefined))
  const taken = [headings[0], ...titled.map(({ lists }) => lists[0]), ...titles]
  const findChild = recordFinder(lists.flatMap(({ records }) => records))
  const all = findDetailFields(site, isListed).filter(
    ({ pageValues }) =>
      !taken.some((part) => liesIn(pageValues[0]?.run, part)) &&
      !pageValues.some(({ run }) => findChild(run)),
  )
  const unlabelled = all.filter(({ label }) => !label).sort((a, b) => getPriority(b) - getPriority(a))
  const dropped = new Set(unlabelled.slice(MAX_UNLABELLED))
  const fields = all.filter((field) => !dropped.has(field)).slice(0, MAX_FIELDS)
  if (fields.length === 0) return undefined

  const getWeight = ({ label, pageValues }: DetailField): number => {
    const { run } = pageValues[0] as PageValue
    if (site.pages.length > 1) return (label ? 1 : DETAIL_SCORE.unlabelled) * site.noise.importanceOf(run)
    return isListed(run)
      ? DETAIL_SCORE.aloneInList
      : label
        ? DETAIL_SCORE.aloneLabelled
        : DETAIL_SCORE.aloneUnlabelled * Math.max(1, run.text.match(/\d+(?:[.,:]\d+)*/g)?.length ?? 0)
  }
  const ofUnlabelled =
    sumBy(fields, (field) => (field.label ? 0 : getWeight(field))) + DETAIL_SCORE.perHeading * headings.length
  const evidence =
    sumBy(fields, (field) => (field.label ? getWeight(field) : 0)) +
    Math.min(
      ofUnlabelled,
      site.pages.length > 1 ? DETAIL_SCORE.maxUnlabelled : DETAIL_SCORE.aloneMaxUnlabelled,
    )
  const outranked = lists.length > 0 && describeOneThing(fields, lists, headings, site) ? lists : []
  return {
    kind: 'detail',
    score: Math.max(
      (DETAIL_SCORE.max * evidence) / (evidence + DETAIL_SCORE.halfAt),
      ...outranked.map(({ score }) => Math.min(1, score + DETAIL_SCORE.overOwnList)),
    ),
    plan() {
      const title = headings.length > 0 ? ruleByElement(headings, site) : undefined
      const children = lists.map((list, at) => {
        const draft = list.plan()
        return { ...draft, noun: titles[at] ? visibleText(titles[at].domNodes) : draft.noun }
      })
      const wholes = new Set<TreeNode>()
      const columns = [
        ...fields.flatMap((field) => writeColumn(field, site, wholes) ?? []),
        ...titled.map(({ column }) => column),
      ]
      return {
        layout: {},
        columns: title ? [{ rule: title, name: 'title' }, ...columns] : columns,
        children,
      }
    },
  }
}
