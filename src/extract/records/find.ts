import { type Element, isTag, type ParentNode } from 'domhandler'
import type { Group } from '../../template/format/group.ts'
import { compileExpression, matchesOf } from '../expression.ts'
import { Place } from '../faults.ts'
import { compileJsonPath, type JsonMatch } from '../json/path.ts'
import { compileMatcher, compileSelector, type Selector } from '../select.ts'
import { gridOf } from '../table-grid.ts'
import { runsOf, stacksOf, wrap } from './runs.ts'
import { findJson, nodeOf, type Scope, sourceOf } from './scope.ts'

/** Gives the scope of each record of a group. */
export type FindRecords = (outer: Scope) => Scope[]

type Layout = Omit<Group, 'collection'>

const TABLES = compileSelector('table')

function compileEach(each: Selector, group: Layout, place: Place): FindRecords {
  const since = place.compile(group, 'since', compileMatcher)
  const until = place.compile(group, 'until', compileMatcher)
  return (outer) => {
    const { open } = outer
    const matches = each.all(nodeOf(outer))
    const parts = group.stack
      ? stacksOf(matches, group.stack)
      : (since ?? until) && runsOf(matches, { since, until })
    return matches.map((match, index) => {
      const part = parts?.[index]
      return {
        open,
        node: part ? wrap(part, match) : match,
        anchor: outer.node === outer.anchor ? match : (outer.anchor ?? match),
      }
    })
  }
}

/** The tables that a selector matches, or that lie in its matches. */
function tablesIn(node: ParentNode, selector: Selector | undefined): Element[] {
  const tablesAt = (match: ParentNode): Element[] =>
    isTag(match) && match.name === 'table' ? [match] : TABLES.all(match)
  return selector ? [...new Set(selector.all(node).flatMap(tablesAt))] : tablesAt(node)
}

function compileTable(table: NonNullable<Group['table']>, place: Place): FindRecords {
  const selector = place.compile(table, 'css', compileSelector)
  return (outer) => {
    const grids = tablesIn(nodeOf(outer), selector).flatMap(
      (element) => gridOf(element, table.headers, table.sideways) ?? [],
    )
    const chosen = table.index === undefined ? grids : grids.slice(table.index, table.index + 1)
    return chosen.flatMap(({ columns, rows }) =>
      rows.map(({ element, cells }) => ({
        open: outer.open,
        node: table.sideways ? undefined : element,
        anchor: element,
        row: { cells, columns },
      })),
    )
  }
}

function compileLayout(group: Layout, place: Place): FindRecords {
  const each = place.compile(group, 'each', compileSelector)
  const within = place.compile(group, 'within', compileSelector)
  const expression = place.compile(group, 'regex', compileExpression)
  const path = place.compile(group, 'json', compileJsonPath)
  if (each) return compileEach(each, group, place)
  if (group.table) return compileTable(group.table, place.at('table'))
  if (expression) {
    return (outer) => {
      const { open, anchor } = outer
      const sources = within
        ? within.all(nodeOf(outer)).map((node) => open.sourceOf(node))
        : [sourceOf(outer)]
      const matches = sources.flatMap((source) => matchesOf(expression, source, group.limit ?? Infinity))
      return matches.map((match) => ({ open, anchor, match }))
    }
  }
  if (path) {
    // `$.hotels` means each hotel, as `$.hotels[*]` does.
    const itemsOf = (json: JsonMatch): JsonMatch[] =>
      path.singular && Array.isArray(json.value) ? json.value.map((value, key) => ({ value, key })) : [json]
    return (outer) => {
      const { open, anchor } = outer
      const matches = within ? open.findInElements(path, within.all(nodeOf(outer))) : findJson(outer, path)
      return matches.flatMap(itemsOf).map((json) => ({ open, anchor, json }))
    }
  }
  return (outer) => [outer]
}

/** Faults go to `place`; without one, they are thrown as `template_invalid`. */
export function compileRecordFinder(group: Layout, place?: Place): FindRecords {
  const faults = place ?? new Place()
  const find = compileLayout(group, faults)
  if (!place) faults.throwIfFaulty()
  return group.limit === undefined ? find : (outer) => find(outer).slice(0, group.limit)
}
