// Data that a page or a reply already holds for programs: JSON-LD, microdata, OpenGraph, JSON and XML.
import type { Element } from 'domhandler'
import type { OpenPage } from '../extract/open-page.ts'
import { compileSelector } from '../extract/select.ts'
import { cssName, cssString } from './css/escape.ts'
import { stableIdOf } from './css/stable-names.ts'
import { pluralOf } from './draft/collection.ts'
import type { Finding, Plan } from './finding.ts'
import type { ItemSet } from './structured/items.ts'
import { columnsOfSeries, type JsonSeries, seriesIn } from './structured/json-arrays.ts'
import { columnsOfJson } from './structured/json-columns.ts'
import { jsonLdSets } from './structured/json-ld.ts'
import { microdataSets } from './structured/microdata.ts'
import { openGraphSets } from './structured/open-graph.ts'
import { xmlSeries } from './structured/xml.ts'

const JSON_SCRIPTS = compileSelector('script[type*="json"]')
const ABOUT_THE_SITE =
  /^(?:WebSite|WebPage|BreadcrumbList|Breadcrumb|Organization|SiteNavigationElement|ImageObject|WP\w+|OpenGraph page)$/
const MOST_SERIES = 3
const FEWEST_EMBEDDED_ITEMS = 3

function findingOfItems({ type, count, columns, layout }: ItemSet): Finding {
  const values = columns.length * Math.min(count, 3)
  const isAboutSite = ABOUT_THE_SITE.test(type ?? '')
  return {
    kind: 'structured',
    score: ((isAboutSite ? 0.2 : 0.9) * values) / (values + 8),
    plan: () => ({
      layout: layout(),
      columns,
      noun: type && pluralOf(type),
      forMachines: true,
      onePerPage: count === 1,
    }),
  }
}

function planOfSeries(series: JsonSeries, within?: string): Plan {
  return {
    layout: { ...(within && { within }), json: series.path },
    columns: columnsOfSeries(series),
    noun: series.noun,
    forMachines: true,
  }
}

function cssOfScript(script: Element): string {
  const id = stableIdOf(script)
  return id ? `script#${cssName(id)}` : `script[type=${cssString(script.attribs.type ?? '')}]`
}

/** Arrays of objects in a page's data scripts, which often hold the very list that the page shows. */
function embeddedSeries(open: OpenPage): Finding[] {
  return JSON_SCRIPTS.all(open.document)
    .flatMap((script) => seriesIn(open.getEmbeddedJson(script)).map((series) => ({ series, script })))
    .filter(
      ({ series, script }) =>
        series.items.length >= FEWEST_EMBEDDED_ITEMS &&
        !(script.attribs.type?.includes('ld+') && /^\$(?:\["@graph"\])?\[\*\]$/.test(series.path)),
    )
    .sort((a, b) => b.series.size - a.series.size)
    .slice(0, MOST_SERIES)
    .map(({ series, script }) => ({
      kind: 'structured',
      score: (0.3 * series.size) / (series.size + 60),
      plan: () => planOfSeries(series, cssOfScript(script)),
    }))
}

/** The structured data in HTML pages. */
export function findStructured(pages: OpenPage[]): Finding[] {
  const documents = pages.map(({ document }) => document)
  const sets = [...jsonLdSets(pages), ...microdataSets(documents), ...openGraphSets(documents)]
  return [
    ...sets.filter(({ count }) => count > 0).map(findingOfItems),
    ...pages.slice(0, 1).flatMap(embeddedSeries),
  ]
}

function ranked(series: { size: number; plan(): Plan }[]): Finding[] {
  const largest = series[0]?.size ?? 1
  return series
    .slice(0, MOST_SERIES)
    .map(({ size, plan }) => ({ kind: 'structured', score: (0.95 * size) / largest, plan }))
}

/** The records of JSON replies: their series, and the whole reply as one record unless it is an array. */
export function findInJson(pages: OpenPage[]): Finding[] {
  const values = pages.map(({ json }) => json)
  const found = seriesIn(values).map((series) => ({ size: series.size, plan: () => planOfSeries(series) }))
  const columns = Array.isArray(values[0]) ? [] : columnsOfJson(values)
  const size = columns.filter(({ rule }) => !rule.list).length * pages.length
  if (size > (found[0]?.size ?? 0) / 4)
    found.push({ size, plan: () => ({ layout: {}, columns, forMachines: true }) })
  return ranked(found.sort((a, b) => b.size - a.size))
}

export function findInXml(pages: OpenPage[]): Finding[] {
  return ranked(xmlSeries(pages.map(({ document }) => document)))
}
