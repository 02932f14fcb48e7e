import { sumBy } from 'es-toolkit'
import { compileTemplate } from '../../src/extract/compile.ts'
import { OpenPage } from '../../src/extract/open-page.ts'
import type { Page, Values } from '../../src/extract/types.ts'
import { groupBy } from '../../src/induce/arrays.ts'
import { getTextIndex } from '../../src/induce/dom/text-index.ts'
import { learn } from '../../src/induce/examples/learn.ts'
import { repair } from '../../src/induce/repair/repair.ts'
import type { Template } from '../../src/template/format/template.ts'
import { seeded } from '../../test/support/random.ts'
import {
  examplesFor,
  HELD_OUT_SITES,
  type LabelledSite,
  loadSites,
  normalizeLabel,
  withoutTypes,
} from './learn-sites.ts'
import { redesigned, redesigns } from './repair-redesigns.ts'
import type { ReportRow } from './score.ts'

interface RepairOutcome {
  site: string
  /** The old template no longer gave it. */
  wasBroken: boolean
  isRecovered: boolean
  values: number
  wrong: number
}

const PAGES = 14
const SHOWN_SHARE = 0.7
const CHANGED_SHARE = 0.1
const RECOVERED_SHARE = 0.9

function extractRows(template: Template, pages: Page[]): Values[][] {
  const extractor = compileTemplate(template)
  return pages.map((page) => extractor.read(page).records.map(({ values }) => values))
}

function findConstants(pages: Page[], rows: Values[]): Set<string> {
  const values = rows.flatMap(Object.values).filter(Boolean).map(String)
  const texts = pages.flatMap((page) => [
    ...new Set(getTextIndex({ open: new OpenPage(page) }).textNodes.map(({ text }) => text)),
  ])
  const common = [...groupBy(texts, String)].filter(
    ([text, all]) => text.length < 40 && all.length > pages.length / 2,
  )
  return new Set(
    common
      .map(([text]) => text)
      .filter((text) => !values.some((value) => text.includes(value) || value.includes(text))),
  )
}

/** What the value was before it changed: other digits, or other words. */
function earlier(value: string): string {
  if (/\d/.test(value)) return value.replace(/\d(?=\D*$)/, (digit) => String((Number(digit) + 3) % 10))
  return value.replace(/\p{L}+/u, 'Formerly')
}

/** Counts a field's values on each page that are right, and those that no record of that page has. */
function compare(
  field: string,
  got: Values[][],
  before: Values[][],
  site: LabelledSite,
): { right: number; wrong: number; wanted: number } {
  const counts = { right: 0, wrong: 0, wanted: 0 }
  for (const [index, rows] of got.entries()) {
    const columnOf = (some: Values[] = []): string[] =>
      some.flatMap((row) => (row[field] == null ? [] : normalizeLabel(row[field])))
    const truth = columnOf(before[index])
    const labels =
      site.pages[index]?.records.flatMap((record) => record[field] ?? []).map(normalizeLabel) ?? []
    const right = columnOf(rows).filter((value) => truth.includes(value) || labels.includes(value)).length
    counts.wanted += truth.length
    counts.right += Math.min(right, truth.length)
    counts.wrong += columnOf(rows).length - right
  }
  return counts
}

/** The repair sees most of the pages, and is scored on all. */
function repairSite(site: LabelledSite): RepairOutcome[] {
  const pages = site.pages.slice(0, PAGES).map(({ page }) => page)
  const template = withoutTypes(learn({ examples: examplesFor(site, 3) }).template)
  const before = extractRows(template, pages)
  const constants = findConstants(pages, before.flat())
  const fields = Object.keys(template.extract[0]?.fields ?? {})
  return Object.values(redesigns).flatMap((steps, seed) => {
    const random = seeded(seed)
    const now = pages.map((page) => ({
      ...page,
      text: redesigned(page.text, steps, `${site.name} ${seed}`, constants),
    }))
    const aged = (row: Values): Values =>
      Object.fromEntries(
        Object.entries(row).map(([name, value]) => [
          name,
          value !== null && random.chance(CHANGED_SHARE) ? earlier(String(value)) : value,
        ]),
      )
    const shown = now.slice(0, Math.ceil(now.length * SHOWN_SHARE)).map((page, index) => ({
      page,
      records: (before[index] ?? []).map((row, at) => ({
        group: 0,
        id: `${index} ${at}`,
        values: aged(row),
      })),
    }))
    const result = repair({ template, pages: shown })
    const broken = extractRows(template, now)
    const after = 'template' in result ? extractRows(result.template, now) : undefined
    return fields.map((field) => {
      const [old, repaired] = [broken, after ?? []].map((rows) => compare(field, rows, before, site))
      const isWhole = ({ right, wanted }): boolean => right >= old.wanted * RECOVERED_SHARE && wanted > 0
      return {
        site: site.name,
        wasBroken: !isWhole(old),
        isRecovered: isWhole(repaired),
        values: repaired.right + repaired.wrong,
        wrong: repaired.wrong,
      }
    })
  })
}

export function run(): ReportRow[] {
  const outcomes = ['swde', 'exalg', 'wien'].flatMap(loadSites).flatMap((site) => repairSite(site))
  const [tuned, aside] = [false, true].map((side) =>
    outcomes.filter(({ site }) => HELD_OUT_SITES.has(site) === side),
  )
  const broken = (some: RepairOutcome[]): RepairOutcome[] => some.filter(({ wasBroken }) => wasBroken)
  const recovered = (some: RepairOutcome[]): number =>
    (100 * broken(some).filter(({ isRecovered }) => isRecovered).length) / broken(some).length
  const wrong = (some: RepairOutcome[]): number =>
    (100 * sumBy(some, (each) => each.wrong)) / sumBy(some, ({ values }) => values)
  return [
    {
      work: 'Repair: broken fields recovered',
      score: recovered(tuned),
      heldOut: recovered(aside),
      target: 90,
      note: `${broken(outcomes).length} fields`,
    },
    {
      work: 'Repair: wrong values',
      score: wrong(tuned),
      heldOut: wrong(aside),
      target: 0.5,
      below: true,
      note: `${sumBy(outcomes, ({ values }) => values)} values`,
    },
  ]
}
