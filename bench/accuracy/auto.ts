import { partition, sum } from 'es-toolkit'
import { compileTemplate } from '../../src/extract/compile.ts'
import type { Values } from '../../src/extract/types.ts'
import type { AutoKind } from '../../src/template/auto.ts'
import { truthOf } from '../../test/support/corpus.ts'
import { cpuTime, f1, isHeldOut, mean, type ReportRow } from './score.ts'
import { loadPage, normalizeText, type PageLabels } from './suggest-pages.ts'

interface Reading {
  site: string
  labels: Record<string, string[] | undefined>
  values: Values
  microseconds: number
}

interface Measure {
  name: string
  field: string
  target?: number
  peer?: string
  /** What an empty value counts as. */
  fallback?: string
  matches?(label: string, value: unknown): boolean
}

const PRODUCT_MEASURES: Measure[] = [
  {
    name: 'price',
    field: 'price',
    target: 93,
    peer: 'Zyte 90.5, extruct 62.0',
    matches: (label, value) => Number(label) === value,
  },
  { name: 'SKU', field: 'sku', target: 85, peer: 'Zyte 82.8, extruct 52.5' },
  // scrapinghub/product-extraction-benchmark takes a missing availability for InStock.
  { name: 'availability', field: 'availability', target: 96, peer: 'Zyte 95.7', fallback: 'InStock' },
  { name: 'availability with nulls as misses', field: 'availability', peer: 'extruct 49.0' },
]

const simplify = (text: unknown): string => normalizeText(String(text)).replaceAll('’', "'")

const HOTEL_MEASURES: Measure[] = [
  // The labels end in the district, which is not part of a street address.
  {
    name: 'address',
    field: 'address',
    matches: (label, value) => simplify(label).startsWith(simplify(value)),
  },
]

function readSet(set: string, auto: AutoKind): Reading[] {
  const extractor = compileTemplate({
    name: set,
    discover: { type: 'links' },
    extract: [{ collection: set, auto }],
  })
  return truthOf(set).pages.map((labels: PageLabels & { fields: Reading['labels'] }) => {
    const page = loadPage(set, labels)
    let values: Values = {}
    const microseconds = cpuTime(() => {
      values = extractor.read(page).records[0]?.values ?? {}
    })
    return { site: labels.site, labels: labels.fields, values, microseconds }
  })
}

/** A value is right if it equals any of its page's labels. */
function score(readings: Reading[], { field, fallback, matches = Object.is }: Measure): number {
  const pages = readings.map(({ labels, values }) => ({
    wanted: labels[field] ?? [],
    value: values[field] ?? fallback,
  }))
  const count = (test: (page: (typeof pages)[number]) => boolean): number => sum(pages.map(test).map(Number))
  return (
    100 *
    f1(
      count(({ wanted, value }) => value !== undefined && wanted.some((label) => matches(label, value))),
      count(({ value }) => value !== undefined),
      count(({ wanted }) => wanted.length > 0),
    )
  )
}

export function run(): ReportRow[] {
  const products = readSet('products', 'product')
  const hotels = readSet('lodging', 'hotel')
  const [heldOut, tuned] = partition(products, ({ site }) => isHeldOut(site))
  return [
    ...PRODUCT_MEASURES.map((measure) => ({
      work: `auto: products, F1 of ${measure.name}`,
      score: score(tuned, measure),
      heldOut: score(heldOut, measure),
      target: measure.target,
      peer: measure.peer,
    })),
    ...HOTEL_MEASURES.map((measure) => ({
      work: `auto: lodging, F1 of ${measure.name}`,
      score: score(hotels, measure),
    })),
    {
      work: 'auto: products, CPU milliseconds for a page',
      score: mean(products.map(({ microseconds }) => microseconds)) / 1000,
      isTiming: true,
    },
  ]
}
