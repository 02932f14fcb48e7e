import { type Element, isTag, type ParentNode } from 'domhandler'
import { findAll } from 'domutils'
import { parseDocument } from '../../src/document/document.ts'
import { visibleText } from '../../src/document/text.ts'
import { truthOf } from '../../test/support/corpus.ts'
import type { LabelledSite } from './learn-sites.ts'
import { loadPage } from './suggest-pages.ts'

const MIN_TITLE_LENGTH = 4

/** The labels' paths have only the form `/html/body/p[2]`. */
function resolvePath(root: ParentNode, xpath: string): ParentNode | undefined {
  return [...xpath.matchAll(/\/([^/[]+)(?:\[(\d+)\])?/g)].reduce(
    (node, [, tag, position = 1]) =>
      node?.children.filter((child): child is Element => isTag(child) && child.name === tag)[
        Number(position) - 1
      ],
    root,
  )
}

function firstLinkText(record: ParentNode | undefined): string | undefined {
  return findAll(({ name }) => name === 'a', record ? [record] : [])
    .map((link) => visibleText(link))
    .find(({ length }) => length >= MIN_TITLE_LENGTH)
}

/** Result pages with one field, the text of each record's first link, where all labelled records have their own. */
export function loadSearchSites(): LabelledSite[] {
  return truthOf('search-results').pages.flatMap((labels) => {
    const page = loadPage('search-results', labels)
    const document = parseDocument(page.text)
    const titles = labels.records.map(({ xpath }) => firstLinkText(resolvePath(document, xpath)))
    if (titles.length < 3 || !titles.every(Boolean) || titles[0] === titles[1]) return []
    return { name: labels.site, pages: [{ page, records: titles.map((title) => ({ title: [title] })) }] }
  })
}
