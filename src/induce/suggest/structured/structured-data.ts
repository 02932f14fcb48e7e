// Data that a page or a response already holds for programs: JSON-LD, microdata, OpenGraph, JSON and XML.

import { compileSelector } from '../../../document/select.ts'
import type { OpenPage } from '../../../extract/open-page.ts'
import { pluralize } from '../../labels/names.ts'
import { writeScriptSelector } from '../../selectors/json-path.ts'
import { STRUCTURED_SCORE } from '../../weights.ts'
import { SITE_TYPE } from '../../words.ts'
import type { Finding, GroupDraft } from '../finding.ts'
import type { ItemSet } from './items.ts'
import { findJsonSeries, findOwnerSeries, findSeriesColumns, type JsonSeries } from './json-arrays.ts'
import { findJsonColumns } from './json-columns.ts'
import { findJsonLd } from './json-ld.ts'
import { findMicrodata } from './microdata.ts'
import { findOpenGraph } from './open-graph.ts'
import { findXmlSeries } from './xml.ts'

const JSON_SCRIPTS = compileSelector('script[type*="json"]')
const MAX_SERIES = 3
const MIN_EMBEDDED_ITEMS = 3

function toFinding({ type, count, columns, layout }: ItemSet): Finding {
  const values = columns.length * Math.min(count, 3)
  const isAboutSite = SITE_TYPE.test(type ?? '')
  return {
    kind: 'structured',
    score:
      ((isAboutSite ? STRUCTURED_SCORE.aboutSite : STRUCTURED_SCORE.item) * values) /
      (values + STRUCTURED_SCORE.itemHalfAt),
    plan: () => ({
      layout: layout(),
      columns,
      noun: type && pluralize(type),
      isMachineData: true,
      onePerPage: count === 1,
    }),
  }
}

function planSeries(series: JsonSeries, within?: string): GroupDraft {
  return {
    layout: { ...(within && { within }), json: series.path },
    columns: findSeriesColumns(series),
    noun: series.noun,
    isMachineData: true,
  }
}

/** An inner series by itself would lose whose each item is. */
function planOwner(owner: JsonSeries, inner: JsonSeries): GroupDraft {
  const draft = planSeries(owner)
  const steps = inner.path.slice(`${owner.path}.`.length)
  return {
    ...draft,
    columns: draft.columns.filter(({ rule }) => !rule.json?.startsWith(steps)),
    children: [planSeries({ ...inner, path: `$.${steps}` })],
  }
}

/** Arrays of objects in a page's data scripts, which often hold the very list that the page shows. */
function findEmbeddedSeries(open: OpenPage): Finding[] {
  return JSON_SCRIPTS.all(open.document)
    .flatMap((script) =>
      findJsonSeries(open.embedded.getValues(script)).map((series) => ({ series, script })),
    )
    .filter(
      ({ series, script }) =>
        series.items.length >= MIN_EMBEDDED_ITEMS &&
        !(script.attribs.type?.includes('ld+') && /^\$(?:\["@graph"\])?\[\*\]$/.test(series.path)),
    )
    .sort((a, b) => b.series.size - a.series.size)
    .slice(0, MAX_SERIES)
    .map(({ series, script }) => ({
      kind: 'structured',
      score: (STRUCTURED_SCORE.embedded * series.size) / (series.size + STRUCTURED_SCORE.embeddedHalfAt),
      plan: () => planSeries(series, writeScriptSelector(script)),
    }))
}

/** The structured data in HTML pages. */
export function findStructured(pages: OpenPage[]): Finding[] {
  const documents = pages.map(({ document }) => document)
  const sets = [...findJsonLd(pages), ...findMicrodata(documents), ...findOpenGraph(documents)]
  return [
    ...sets.filter(({ count }) => count > 0).map(toFinding),
    ...pages.slice(0, 1).flatMap(findEmbeddedSeries),
  ]
}

function toRankedFindings(series: { size: number; plan(): GroupDraft }[]): Finding[] {
  const largest = series[0]?.size ?? 1
  return series.slice(0, MAX_SERIES).map(({ size, plan }) => ({
    kind: 'structured',
    score: (STRUCTURED_SCORE.response * size) / largest,
    plan,
  }))
}

/** The records of JSON responses: their series, and the whole response as one record unless it is an array. */
export function findInJson(pages: OpenPage[]): Finding[] {
  const values = pages.map(({ json }) => json)
  const all = findJsonSeries(values)
  const [largest] = all
  const owner = largest && findOwnerSeries(largest, all)
  const found = all
    .filter((series) => series !== owner)
    .map((series) => ({ size: series.size, plan: () => planSeries(series) }))
  if (owner) found.unshift({ size: owner.size + largest.size, plan: () => planOwner(owner, largest) })
  const columns = Array.isArray(values[0]) ? [] : findJsonColumns(values)
  const size = columns.filter(({ rule }) => !rule.list).length * pages.length
  if (size > (found[0]?.size ?? 0) / 4)
    found.push({ size, plan: () => ({ layout: {}, columns, isMachineData: true }) })
  return toRankedFindings(found.sort((a, b) => b.size - a.size))
}

export function findInXml(pages: OpenPage[]): Finding[] {
  return toRankedFindings(findXmlSeries(pages.map(({ document }) => document)))
}
