import { gzipSync } from 'node:zlib'
import { range } from './mutable-site.ts'

/** A text that no template reads makes a feed large with few rows: 1,200 of these are three parts. */
export function feedRows(count = 1200, padding = 1000): Record<string, unknown>[] {
  return range(1, count).map((id) => ({
    sku: `P${id}`,
    name: `Lamp ${id}`,
    price: 100 + id,
    text: String(Math.sqrt(id + 0.5)).padEnd(padding, 'x'),
  }))
}

const toXml = (row: object) =>
  Object.entries(row)
    .map(([name, value]) => `<${name}>${value}</${name}>`)
    .join('')

export const feedFormats = {
  csv: {
    type: 'text/csv',
    layout: { table: { headers: ['sku'] } },
    source: 'column',
    write: (rows) => [Object.keys(rows[0]), ...rows.map(Object.values)].map((row) => `${row}\n`).join(''),
  },
  jsonl: {
    type: 'application/x-ndjson',
    layout: { json: '$' },
    source: 'json',
    write: (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join(''),
  },
  json: {
    type: 'application/json',
    layout: { json: '$.items[*]' },
    source: 'json',
    write: (items, more = {}) => JSON.stringify({ items, ...more }),
  },
  xml: {
    type: 'application/xml',
    layout: { each: 'item' },
    source: 'css',
    write: (rows, more = {}) =>
      `<?xml version="1.0"?><shop>${rows.map((row) => `<item>${toXml(row)}</item>`).join('\n')}${toXml(more)}</shop>`,
  },
}

export function feedTemplate(name: string, origin: string, format: string, { fields = {}, ...group } = {}) {
  const { layout, source } = feedFormats[format]
  const own = {
    sku: { [source]: 'sku' },
    name: { [source]: 'name' },
    price: { [source]: 'price', type: 'number' },
  }
  return {
    name,
    locale: 'en-US',
    repair: 'off',
    fetch: { retries: 0 },
    discover: { type: 'sequence', url: `${origin}/{n}`, params: { n: { from: 1, to: 1 } } },
    extract: [{ collection: name, key: ['sku'], ...layout, fields: { ...own, ...fields }, ...group }],
  }
}

/** A reply for `mutableSite`. */
export function sendFeed(format: string, text: string, { gzip = '', etag = '' } = {}) {
  const body = gzip ? gzipSync(text, { level: 1 }) : text
  const headers = {
    'content-type': gzip === 'file' ? 'application/gzip' : feedFormats[format].type,
    ...(gzip === 'encoding' && { 'content-encoding': 'gzip' }),
    ...(etag && { etag }),
  }
  return (request, response) => {
    if (etag && request.headers['if-none-match'] === etag) response.writeHead(304).end()
    else response.writeHead(200, headers).end(body)
  }
}
