// Work whose cost lies in bytes and records rather than in requests.
import { existsSync, rmSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { decodeHTML } from 'entities'
import { mapValues, range } from 'es-toolkit'
import { bytesOf, corpusFolder, truthOf } from '../../../test/support/corpus.ts'
import { seeded } from '../../../test/support/random.ts'
import { CITIES, WORDS } from '../hotel-pages.ts'

const ROWS_PER_PAGE = 100

/** A site in two editions. In edition 1, every hundredth record has changed. */
export interface BulkWorkload {
  title: string
  /** Its files are numbered from 0. */
  files: number
  extension: string
  records: number
  group: object
  /** The same selectors, for Scrapy. */
  peer: object
  /** Writes the files of edition 0, or those that differ in edition 1, in gzip. */
  publish(folder: string, edition: number): void
  /** The number of the record that a crawler has read. */
  identify(values, url: string): number
  expected(number: number, edition: number): Record<string, unknown>
}

const hasChanged = (number: number, edition: number) => edition > 0 && number % 100 === 0

function writeGzip(path: string, content: string | Buffer, edition: number) {
  // It may be a link into the corpus.
  rmSync(path, { force: true })
  writeFileSync(path, gzipSync(content, { level: 1 }))
  // nginx's validators count whole seconds.
  const time = Date.now() / 1000 - 60 + edition * 30
  utimesSync(path, time, time)
}

function product(number: number, edition: number) {
  const { int, pick } = seeded(number + 1)
  return {
    sku: `P${String(number).padStart(7, '0')}`,
    name: `${pick(WORDS)} ${pick(WORDS)} ${pick(WORDS)} ${int(1, 999)}`,
    price: (int(100, 99_999) + (hasChanged(number, edition) ? 10 : 0)) / 100,
    city: pick(CITIES),
  }
}

type Product = ReturnType<typeof product>
const COLUMNS = { sku: 'string', name: 'string', price: 'number', city: 'string' }

function productFiles(
  { files, rows, extension, each, select },
  write: (products: Product[]) => string,
): Omit<BulkWorkload, 'title'> {
  const [layout, source] = {
    json: [{ json: `$.${each}[*]` }, 'json'],
    csv: [{ table: { headers: ['sku'] } }, 'column'],
  }[extension] ?? [{ each }, 'css']
  return {
    files,
    extension,
    records: files * rows,
    group: {
      ...layout,
      key: ['sku'],
      fields: mapValues(COLUMNS, (type, name) => ({ [source]: select(name), type })),
    },
    peer: { format: extension, each, fields: mapValues(COLUMNS, (_, name) => select(name)) },
    publish(folder, edition) {
      for (const file of range(files)) {
        const products = range(file * rows, (file + 1) * rows).map((number) => product(number, edition))
        writeGzip(join(folder, `${file}.${extension}.gz`), write(products), edition)
      }
    },
    identify: ({ sku }) => Number(sku.slice(1)),
    expected: product,
  }
}

function lists(scale: number): BulkWorkload {
  const files = Math.ceil(2000 * scale)
  const row = ({ sku, name, price, city }: Product) =>
    `<tr class="product"><td class="sku">${sku}</td><td><a class="name" href="/p/${sku}">${name}</a></td><td class="price">$${price.toFixed(2)}</td><td class="city">${city}</td></tr>`
  return {
    title: `${files} list pages of ${ROWS_PER_PAGE} rows`,
    ...productFiles(
      { files, rows: ROWS_PER_PAGE, extension: 'html', each: 'tr.product', select: (name) => `.${name}` },
      (products) =>
        `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><title>Products</title></head><body><h1>Products</h1>
<table><tbody>${products.map(row).join('\n')}</tbody></table><footer><a href="/about">About us</a></footer></body></html>`,
    ),
  }
}

function json(scale: number): BulkWorkload {
  const rows = Math.ceil(150_000 * scale)
  return {
    title: `A JSON feed of ${rows} rows`,
    ...productFiles({ files: 1, rows, extension: 'json', each: 'products', select: String }, (products) =>
      JSON.stringify({ products }),
    ),
  }
}

function xml(scale: number): BulkWorkload {
  const rows = Math.ceil(100_000 * scale)
  const row = (values: Product) =>
    `<product>${Object.entries(values)
      .map(([name, value]) => `<${name}>${value}</${name}>`)
      .join('')}</product>`
  return {
    title: `An XML feed of ${rows} rows`,
    ...productFiles(
      { files: 1, rows, extension: 'xml', each: 'product', select: String },
      (products) =>
        `<?xml version="1.0" encoding="UTF-8"?>\n<products>\n${products.map(row).join('\n')}\n</products>`,
    ),
  }
}

function csv(scale: number): BulkWorkload {
  const rows = Math.ceil(150_000 * scale)
  return {
    title: `A CSV feed of ${rows} rows`,
    ...productFiles({ files: 1, rows, extension: 'csv', each: 'row', select: String }, (products) =>
      [Object.keys(COLUMNS), ...products.map(Object.values)].map((row) => `${row}\n`).join(''),
    ),
  }
}

/** The corpus's shop pages, each under several URLs. Their titles are checked, as a regex can tell those. */
function shop(scale: number): BulkWorkload | undefined {
  if (!existsSync(corpusFolder)) return undefined
  const sources: string[] = truthOf('products').pages.map(({ file }) => file)
  const textAt = (number: number) => bytesOf('products', sources[number % sources.length]).toString()
  const TITLE = /(?<=<title\b[^>]*>)[^<]*/i
  const titles = sources.map((_, number) => decodeHTML(TITLE.exec(textAt(number))?.[0] ?? ''))
  const files = Math.ceil(1380 * scale)
  const fields = { title: 'title', heading: 'h1', link: 'footer a' }
  return {
    title: `${files} shop pages`,
    files,
    extension: 'html',
    records: files,
    group: { fields: { ...fields, sku: { json: '$.sku' } } },
    peer: { fields, jsonLd: 'sku' },
    publish(folder, edition) {
      for (const number of range(files)) {
        const path = join(folder, `${number}.html.gz`)
        if (edition === 0) symlinkSync(join(corpusFolder, 'products', sources[number % sources.length]), path)
        else if (hasChanged(number, edition))
          writeGzip(path, textAt(number).replace(TITLE, '$& Sale'), edition)
      }
    },
    identify: (_values, url) => Number(/(\d+)\.html$/.exec(url)[1]),
    expected: (number, edition) => ({
      title: titles[number % sources.length] + (hasChanged(number, edition) ? ' Sale' : ''),
    }),
  }
}

export const bulkWorkloads = { shop, lists, json, xml, csv }
