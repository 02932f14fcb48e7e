import type { VNode } from 'preact'
import type { TemplateTrial } from '../../service/shapes.ts'
import { Table } from './page.tsx'
import { UrlLink } from './value.tsx'

export function TriedPages({ pages }: Pick<TemplateTrial, 'pages'>): VNode {
  return (
    <Table label="Pages that were tried" headings={['Page', 'Records']}>
      {pages.map(({ url, rows, cause }, row) => (
        <tr key={row}>
          <td>
            <UrlLink url={url} />
          </td>
          <td>{cause ?? rows.toLocaleString()}</td>
        </tr>
      ))}
    </Table>
  )
}
