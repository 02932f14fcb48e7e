import type { JSONValue } from 'json-p3'
import { compileSelector } from '../../document/select.ts'
import { toStorableString } from '../../document/strings.ts'
import type { NextRule } from '../../template/format/next.ts'
import type { Template } from '../../template/format/template.ts'
import { listLinkPlaceholders } from '../../template/placeholders.ts'
import { IssueCollector } from '../issue-collector.ts'
import { compileJsonPath } from '../json/path.ts'
import type { OpenPage } from '../open-page.ts'
import { compilePageValues } from '../page-values.ts'
import { findJson } from '../records/scope.ts'
import type { Extraction } from '../types.ts'
import { compileLinkFinder } from './link-finder.ts'
import { describeDeadControl, findPagerControls, findSubmission, skipToNextControl } from './pager-control.ts'

const MAX_SHOWN_LENGTH = 80

type NextPage = Pick<Extraction, 'next' | 'cursor' | 'submitsTo' | 'deadPager'>
type FindNextPage = (open: OpenPage) => NextPage

/** APIs mark the last page with a cursor of null, false, 0, -1 or nothing. */
function isEndMark(value: JSONValue): boolean {
  return (
    !value || /^(?:0|-1|null|\{\}|\[\])$/.test(typeof value === 'object' ? JSON.stringify(value) : `${value}`)
  )
}

/** What to make of a page on which the short form of `next` gives no URL. */
function compileFallback(next: string): FindNextPage {
  if (listLinkPlaceholders(next).length > 0) return () => ({})
  if (next.startsWith('$')) {
    const path = compileJsonPath(next)
    return (open) => {
      const match = findJson({ open }, path).find(({ value }) => value && value !== -1)
      const what = JSON.stringify(match?.value)?.slice(0, MAX_SHOWN_LENGTH)
      return match ? { deadPager: { what: toStorableString(what), mayBeLastPage: false } } : {}
    }
  }
  const selector = compileSelector(next)
  return (open) => {
    const controls = findPagerControls(selector.all(open.document))
    const submission = findSubmission(controls, open.document)
    if (submission)
      return { submitsTo: open.resolveUrl(submission.form.attribs.action ?? '') ?? open.page.url }
    return controls[0] ? { deadPager: describeDeadControl(controls[0]) } : {}
  }
}

function compileShortForm(next: string): FindNextPage {
  const findUrl = compileLinkFinder(next, skipToNextControl)
  const fallBack = compileFallback(next)
  return (open) => {
    const url = findUrl({ open }, {})
    return url ? { next: url } : fallBack(open)
  }
}

function compileRule(
  { sendAs, ...rule }: NextRule,
  template: Template,
  issues: IssueCollector,
): FindNextPage {
  const readValues = compilePageValues({ next: rule }, template, issues)
  // A cursor goes back exactly as it came: a field would tidy its text, and flatten an array or an object.
  const isPlainJson = rule.json !== undefined && Object.keys(rule).length === 1
  const path = isPlainJson ? new IssueCollector().compile(rule, 'json', compileJsonPath) : undefined
  return (open) => {
    const value = (path ? findJson({ open }, path)[0]?.value : readValues(open).next) as JSONValue
    if (isEndMark(value)) return {}
    if (sendAs) return { cursor: value }
    const next = typeof value === 'string' ? open.resolveUrl(value) : undefined
    const what = toStorableString(JSON.stringify(value).slice(0, MAX_SHOWN_LENGTH))
    return next ? { next } : { deadPager: { what, mayBeLastPage: false } }
  }
}

/** Undefined if `next` reads nothing from pages. */
export function compileNextPage(template: Template, issues: IssueCollector): FindNextPage | undefined {
  const { next } = template.discover
  if (typeof next === 'string') return issues.compile({ next }, 'next', compileShortForm)
  return next && !('counter' in next) ? compileRule(next, template, issues) : undefined
}
