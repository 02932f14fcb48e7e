import { type Element, isTag } from 'domhandler'
import { isInvisible } from '../../document/display.ts'

const HIDING_CLASS = /(?:^|\s)(?:hidden|hide|d-none|is-hidden)(?:\s|$)/
const COLLAPSED = /(?:^|[;\s])visibility\s*:\s*collapse/i

/** Style sheets are not read, so this is only a likelihood. */
export function looksHidden(cell: Element): boolean {
  return isInvisible(cell) || HIDING_CLASS.test(cell.attribs.class ?? '')
}

/** Whether each column is hidden by its `<col>`. Browsers ignore `display: none` there. */
export function findCollapsedColumns(table: Element, readSpan: (column: Element) => number): boolean[] {
  const isCollapsed = ({ attribs }: Element): boolean => COLLAPSED.test(attribs.style ?? '')
  const groups = table.children.filter(isTag).filter(({ name }) => name === 'colgroup')
  const columns = groups.flatMap((group) => {
    const own = group.children.filter(isTag)
    return (own.length > 0 ? own : [group]).map((column) => ({
      span: readSpan(column),
      collapsed: isCollapsed(column) || isCollapsed(group),
    }))
  })
  if (!columns.some(({ collapsed }) => collapsed)) return []
  return columns.flatMap(({ span, collapsed }) => new Array<boolean>(span).fill(collapsed))
}
