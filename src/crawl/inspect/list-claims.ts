// What a page says about its own list, against which the end of paging is checked.
import { pagesBySelector } from '../../discover/next-request.ts'
import { compileSelector } from '../../document/select.ts'
import { compileJsonPath } from '../../extract/json/path.ts'
import { findPagerControls } from '../../extract/links/pager-control.ts'
import type { OpenPage } from '../../extract/open-page.ts'
import type { Template } from '../../template/format/template.ts'
import { isObject } from '../../template/path.ts'
import { listLinkPlaceholders } from '../../template/placeholders.ts'

export interface ListClaims {
  /** The length of its JSON list, including the items that the template filters out. */
  items?: number
  isFiltered?: true
  /** The length of the whole list. */
  total?: number
  hasMore?: boolean
  /** The property that holds a cursor or a URL for the next page. */
  nextProperty?: string
  /** It links to a page whose counter is 0. */
  linksToZero?: true
  /** It has a `rel=next` link, but the selector in `next` matches nothing. */
  hasMissedLink?: true
}

const TOTAL =
  /^(?:total(?:count|results?|items|elements|records|entries|hits|rows)?|numfound|nbhits|recordsfiltered)$/
const HAS_MORE = /^has(?:more|next)(?:pages?|results|items)?$/
const NEXT = /^next(?:page)?(?:cursor|token|url|link)?$/
const PAGING_OBJECT = /^(?:meta(?:data)?|page|paging|pagination|pageinfo|info|links|responsemetadata)$/
/** A group's path up to where it turns from the list to its items. */
const LIST_PATH = /^(?:'[^'\\]*'|"[^"\\]*"|[^'"])*?(?=\[\s*[*?]|$)/
/** What may follow it in a flat list: all items or a filter, and then only names. */
const ITEM_PATH = /^(?:\[\s*(?:\*\s*|(?<filter>\?)(?:[^[\]]|\[[^[\]]*\])*)\](?:\.\w+)*)?$/

const NEXT_LINK = compileSelector('a[rel~=next][href]:not([href^="#"])')

const normalize = (name: string): string => name.replace(/[\W_]/g, '').toLowerCase()

/** An object's properties, and those of its `meta`, `pagination` and the like. Others, such as facets, have totals of their own. */
function listProperties(object: unknown): [name: string, value: unknown][] {
  if (!isObject(object)) return []
  return Object.entries(object).flatMap(([name, value]): [string, unknown][] =>
    isObject(value) && PAGING_OBJECT.test(normalize(name)) ? listProperties(value) : [[name, value]],
  )
}

function compileJsonClaims({ extract }: Template): (open: OpenPage) => ListClaims | undefined {
  const [group, ...others] = extract.filter(({ json, parent }) => json !== undefined && parent === undefined)
  const listPath = LIST_PATH.exec(group?.json ?? '')?.[0]
  const itemPath = ITEM_PATH.exec(group?.json?.slice(listPath?.length) ?? '')
  // With several or nested lists, it is not clear which one a total belongs to.
  if (!listPath || !itemPath || others.length > 0 || /[.^]$/.test(listPath)) return () => undefined
  const path = compileJsonPath(listPath)
  return (open) => {
    const [list, another] = open.findJson(path, undefined)
    if (!list || another || !Array.isArray(list.value)) return undefined
    let holder: unknown = list.from?.value
    const properties = (list.location ?? []).flatMap((key) => {
      const own = listProperties(holder)
      holder = (holder as Record<string | number, unknown>)[key]
      return own
    })
    const named = (pattern: RegExp): [string, unknown][] =>
      properties.filter(([name]) => pattern.test(normalize(name)))
    const totals = named(TOTAL).flatMap(([, value]) => (/^\d+$/.test(String(value)) ? Number(value) : []))
    return {
      items: list.value.length,
      isFiltered: itemPath.groups?.filter ? true : undefined,
      total: totals.length > 0 ? Math.min(...totals) : undefined,
      hasMore: named(HAS_MORE).findLast(([, value]) => typeof value === 'boolean')?.[1] as
        | boolean
        | undefined,
      nextProperty: named(NEXT).find(
        ([, value]) => typeof value === 'string' && !/^(?:0|-1|null|false|)$/.test(value),
      )?.[0],
    }
  }
}

export function compileListClaims(template: Template): (open: OpenPage) => ListClaims | undefined {
  const { next } = template.discover
  const readJson = compileJsonClaims(template)
  const counter = typeof next === 'object' && 'counter' in next && next.from === undefined && next.counter
  const zeroLink = !counter
    ? undefined
    : new RegExp(`href=[^\\s>]*[?&;]${counter.replace(/\W/g, '\\$&')}=0(?![\\w.])`)
  const pager =
    pagesBySelector(template) &&
    listLinkPlaceholders(String(next)).length === 0 &&
    compileSelector(String(next))
  return (open) => {
    if (open.page.kind === 'json') return readJson(open)
    if (
      pager &&
      open.page.kind === 'html' &&
      /rel=["']?next/i.test(open.page.text) &&
      !pager.first(open.document)
    )
      return findPagerControls(NEXT_LINK.all(open.document)).length > 0 ? { hasMissedLink: true } : undefined
    return zeroLink?.test(open.page.text) ? { linksToZero: true } : undefined
  }
}
