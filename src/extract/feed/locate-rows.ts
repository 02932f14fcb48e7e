// Where a template's rows are in a feed, provided that it reads each row alike wherever the row stands.
import { isTraversal, SelectorType, type Selector as Token } from 'css-what'
import { range, uniq } from 'es-toolkit'
import type { FeedFormat, RowLocation } from '../../document/parts/feed.ts'
import type { ListPath } from '../../document/parts/json-rows.ts'
import { IndivisibleError } from '../../document/parts/layout.ts'
import {
  getInnerSelectors,
  getName,
  isPositional,
  isSiblingCombinator,
  parseSelectorList,
} from '../../document/selector-syntax.ts'
import { isKeyless, listRules } from '../../template/fields.ts'
import type { Group } from '../../template/format/group.ts'
import { listSegments } from '../json/path.ts'
import { listGroupRoles } from './group-roles.ts'

const ROW_SOURCES = { csv: 'table', json: 'json', xml: 'each' } as const
const SIBLINGS = /^\s*(?::scope\s*)?[+~]/
const QUOTED = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"/g

function refuse({ collection }: Group, what: string): never {
  throw new IndivisibleError(`the group of ${collection} ${what}`)
}

function checkRowGroup(group: Group, format: FeedFormat): void {
  const source = ROW_SOURCES[format]
  if (group[source] === undefined) refuse(group, `does not find its rows with \`${source}\``)
  const { limit, until, since, stack, within, table: { sideways, fillDown } = {} } = group
  for (const [name, value] of Object.entries({ limit, until, since, stack, within, sideways, fillDown }))
    if (value) refuse(group, `uses \`${name}\``)
  // Editing the template needs each such row's link, which is kept only for a page that is read whole.
  if (isKeyless(group) && group.detail) refuse(group, 'has a `detail` but no `key`')
}

function findListPath(group: Group): ListPath {
  const segments = listSegments(group.json as string)
  const length = segments.findIndex(
    ({ name }, index) => name === undefined || (index > 0 && segments[index]?.isDeep),
  )
  const leading = length < 0 ? segments : segments.slice(0, length)
  const isAnywhere = leading[0]?.isDeep === true
  const rest = segments.slice(leading.length).map(({ text }) => text.replace(QUOTED, ''))
  const takesEveryItem = rest[0] === undefined ? !isAnywhere : /^\[(?:\*|\?.*)\]$/s.test(rest[0])
  // In a filter, `$` is the whole document.
  if (!takesEveryItem || rest.join().includes('$') || /^\$?\^|~\]?$/.test(group.json as string))
    refuse(group, 'does not take the items of an array one by one, as `$.items[*]` does')
  return { keys: leading.map(({ name }) => name as string), isAnywhere }
}

/** The rules that read from a record's own place. */
function listRowRules({ fields = {} }: Group): ReturnType<typeof listRules> {
  return Object.values(fields)
    .flatMap(listRules)
    .filter(({ scope }) => scope !== 'page')
}

/** A path may step out of its row with `^`, but not back into the rows, and a row's position is not known. */
function checkJsonPaths(group: Group, isRowGroup: boolean, lists: ListPath[]): void {
  const paths = [...listRowRules(group).map(({ json }) => json), isRowGroup ? undefined : group.json]
  for (const path of paths.filter((path) => path !== undefined)) {
    if (isRowGroup && /^[$@]?~$|\[~\]/.test(path))
      refuse(group, `reads the position of a row, in \`${path}\``)
    if (!/^[$@]?\^/.test(path)) continue
    const [first] = listSegments(path.replace('[~]', '[0]'))
    if (
      first?.name === undefined ||
      first.isDeep ||
      lists.some(({ keys }) => keys.includes(first.name ?? ''))
    )
      refuse(group, `may read other rows, with \`${path}\``)
  }
}

function dependsOnSiblings(token: Token): boolean {
  return (
    isSiblingCombinator(token) ||
    isPositional(token) ||
    (token.type === SelectorType.Pseudo && /-(?:child|of-type)$/.test(token.name)) ||
    getInnerSelectors(token).flat().some(dependsOnSiblings)
  )
}

/** The element that each step of a selector names, from the last step back. */
function listElementNames(group: Group, tokens: Token[]): (string | undefined)[] {
  const lastStep = tokens.findLastIndex(isTraversal)
  const readsOtherRows = (token: Token, index: number): boolean =>
    dependsOnSiblings(token) ||
    (index < lastStep && token.type === SelectorType.Pseudo && token.name !== 'scope')
  if (tokens.some(readsOtherRows)) refuse(group, 'chooses its rows by their position or their neighbours')
  const names: (string | undefined)[] = [undefined]
  for (const token of tokens) {
    if (isTraversal(token)) names.unshift(undefined)
    else if (token.type === SelectorType.Tag) names[0] = getName(token, true)
  }
  return names
}

/** The rows are the elements that `each` ends in or, where those lie scattered, the ones around them. */
function listRowNames(groups: Group[]): string[][] {
  const selectors = groups.flatMap((group) =>
    parseSelectorList(group.each as string, 'search').map((tokens) => listElementNames(group, tokens)),
  )
  const choices = range(Math.max(...selectors.map(({ length }) => length)))
    .map((step) => uniq(selectors.map((names) => names[Math.min(step, names.length - 1)])))
    .filter((names): names is string[] => !names.includes(undefined))
  return choices.length > 0 ? choices : refuse(groups[0] as Group, 'does not name the element of its rows')
}

/** Throws `IndivisibleError` with what in the template needs the whole feed. */
export function locateRows(groups: Group[], format: FeedFormat): RowLocation {
  const roles = listGroupRoles(groups)
  const rowGroups = groups.filter((_, index) => roles[index] === 'rows')
  if (rowGroups.length === 0) throw new IndivisibleError('the template has no group of rows')
  for (const group of rowGroups) checkRowGroup(group, format)
  const lists = format === 'json' ? rowGroups.map(findListPath) : []
  for (const [index, group] of groups.entries()) {
    if (roles[index] === 'frame') continue
    if (format === 'json') checkJsonPaths(group, roles[index] === 'rows', lists)
    const selectors = [group.each, ...listRowRules(group).flatMap(({ css, after }) => [css, after])]
    if (selectors.some((css) => SIBLINGS.test(css ?? ''))) refuse(group, 'reads the neighbours of its rows')
  }
  if (format === 'json') return { format, lists }
  return format === 'xml' ? { format, names: listRowNames(rowGroups) } : { format }
}
