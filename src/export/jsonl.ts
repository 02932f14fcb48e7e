import type { ExportFormat } from './types.ts'

export const jsonl: ExportFormat = {
  contentType: 'application/x-ndjson; charset=utf-8',
  extension: 'jsonl',
  isNested: true,
  async *write({ pages }) {
    for await (const records of pages) yield records.map((record) => `${JSON.stringify(record)}\n`).join('')
  },
}
