import { compileMatcher, compileSelector, type Selector } from '../../document/select.ts'
import type { Group } from '../../template/format/group.ts'
import { IssueCollector } from '../issue-collector.ts'
import { compileJsonPath, type JsonMatch } from '../json/path.ts'
import { compileRegex, findMatches } from '../regex.ts'
import { collectSiblingRuns, collectStacks, wrapNodes } from './runs.ts'
import { findJson, getScopeNode, getScopeSource, type Scope } from './scope.ts'
import { compileTable } from './table.ts'

/** Gives the scope of each record of a group. */
export type FindRecords = (outer: Scope) => Scope[]

type GroupLayout = Omit<Group, 'collection'>

function compileEach(each: Selector, group: GroupLayout, issues: IssueCollector): FindRecords {
  const since = issues.compile(group, 'since', compileMatcher)
  const until = issues.compile(group, 'until', compileMatcher)
  return (outer) => {
    const { open } = outer
    const matches = each.all(getScopeNode(outer))
    const parts = group.stack
      ? collectStacks(matches, group.stack)
      : (since ?? until) && collectSiblingRuns(matches, { since, until })
    return matches.map((match, index) => {
      const part = parts?.[index]
      return {
        open,
        node: part ? wrapNodes(part, match) : match,
        anchor: outer.node === outer.anchor ? match : (outer.anchor ?? match),
      }
    })
  }
}

function compileLayout(group: GroupLayout, issues: IssueCollector): FindRecords {
  const each = issues.compile(group, 'each', compileSelector)
  const within = issues.compile(group, 'within', compileSelector)
  const regex = issues.compile(group, 'regex', compileRegex)
  const path = issues.compile(group, 'json', compileJsonPath)
  if (each) return compileEach(each, group, issues)
  if (group.table) return compileTable(group.table, group, issues.at('table'))
  if (regex) {
    return (outer) => {
      const { open, anchor } = outer
      const sources = within
        ? within.all(getScopeNode(outer)).map((node) => open.getSource(node))
        : [getScopeSource(outer)]
      const matches = sources.flatMap((source) => findMatches(regex, source, group.limit ?? Infinity))
      return matches.map((match) => ({ open, anchor, match }))
    }
  }
  if (path) {
    // `$.hotels` means each hotel, as `$.hotels[*]` does.
    const expandArray = (json: JsonMatch): JsonMatch[] =>
      path.singular && Array.isArray(json.value)
        ? json.value.map((value, key) => ({ value, key, from: json, location: [key] }))
        : [json]
    return (outer) => {
      const { open, anchor } = outer
      const matches = within
        ? open.embedded.findInElements(path, within.all(getScopeNode(outer)))
        : findJson(outer, path)
      return matches.flatMap(expandArray).map((json) => ({ open, anchor, json }))
    }
  }
  return (outer) => [outer]
}

/** Faults go to `issues`; without it, they are thrown as `template_invalid`. */
export function compileRecordFinder(group: GroupLayout, issues?: IssueCollector): FindRecords {
  const collector = issues ?? new IssueCollector()
  const find = compileLayout(group, collector)
  if (!issues) collector.throwIfAny()
  return group.limit === undefined ? find : (outer) => find(outer).slice(0, group.limit)
}
