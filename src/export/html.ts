import { type ExportCell, type ExportColumn, reportColumns } from './columns.ts'
import { escapeMarkup } from './markup.ts'
import type { ExportFormat } from './types.ts'

const style = `body { font: 14px/1.4 system-ui, sans-serif; margin: 2rem; color-scheme: light dark }
table { border-collapse: collapse }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #8884; text-align: left; vertical-align: top }
th { position: sticky; top: 0; background: Canvas }
.number { text-align: right; font-variant-numeric: tabular-nums }`

function formatCell(cell: ExportCell, { type }: ExportColumn): string {
  if (typeof cell === 'number') return `<td class="number">${cell}</td>`
  const text = escapeMarkup(String(cell ?? ''))
  const isLink = type.isUrl && /^https?:\/\//.test(text)
  return isLink ? `<td><a href="${text}">${text}</a></td>` : `<td>${text}</td>`
}

export const html: ExportFormat = {
  contentType: 'text/html; charset=utf-8',
  extension: 'html',
  async *write({ name, fields, pages }) {
    const columns = reportColumns(fields)
    const headers = columns.map(
      ({ label, type }) => `<th${type.isNumeric ? ' class="number"' : ''}>${escapeMarkup(label)}</th>`,
    )
    yield `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escapeMarkup(name)}</title>
<style>${style}</style>
<h1>${escapeMarkup(name)}</h1>
<table>
<thead><tr>${headers.join('')}</tr></thead>
<tbody>
`
    for await (const records of pages)
      yield records
        .map(
          (record) =>
            `<tr>${columns.map((column) => formatCell(column.read(record), column)).join('')}</tr>\n`,
        )
        .join('')
    yield '</tbody>\n</table>\n'
  },
}
