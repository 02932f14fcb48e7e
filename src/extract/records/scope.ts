import type { Element, ParentNode } from 'domhandler'
import { parseFragment } from '../../document/xml.ts'
import type { JsonMatch, JsonPath } from '../json/path.ts'
import type { OpenPage } from '../open-page.ts'
import type { Column } from '../table/columns.ts'
import { wrapNodes } from './runs.ts'

/** The part of a page that a record is read from. With nothing but `open`, the whole page. */
export interface Scope {
  open: OpenPage
  node?: ParentNode
  /** Where the record stands in the page's tree, when `node` is a copy. */
  anchor?: Element
  /** `position` is that of the record's own cell, with `unpivot`. */
  row?: { cells: (Element | undefined)[]; columns: Column[]; position?: number }
  /** Why the record that should be here cannot be read. */
  error?: string
  match?: RegExpExecArray
  json?: JsonMatch
}

/** The tree that selectors search. */
export function getScopeNode(scope: Scope): ParentNode {
  if (scope.node) return scope.node
  if (scope.match) scope.node = parseFragment(scope.match[0], scope.open.page.kind === 'xml')
  else if (scope.row)
    scope.node = wrapNodes([...new Set(scope.row.cells)].filter((cell) => cell !== undefined))
  return scope.node ?? scope.open.document
}

/** The text that regexes search. */
export function getScopeSource(scope: Scope): string {
  if (scope.match) return scope.match[0]
  if (scope.json)
    return typeof scope.json.value === 'string' ? scope.json.value : JSON.stringify(scope.json.value)
  return scope.open.getSource(scope.row ? getScopeNode(scope) : scope.node)
}

export function findJson(scope: Scope, path: JsonPath): JsonMatch[] {
  const { open, json, node } = scope
  if (json) return open.embedded.dropUnknown(path.find(json))
  if (node && 'name' in node && node.name === 'script') return open.embedded.findInElements(path, [node])
  return open.findJson(path, node)
}
