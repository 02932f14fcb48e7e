import type { VNode } from 'preact'
import type { TemplateTrial } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { api } from '../lib/api.ts'
import { formatCount } from '../lib/format.ts'
import { useLoad } from '../lib/use-load.ts'
import { Dialog } from '../ui/dialog.tsx'
import { Table } from '../ui/page.tsx'
import { Await } from '../ui/states.tsx'
import { TriedPages } from '../ui/tried-pages.tsx'
import { Problems } from './preview-card.tsx'

function Findings({ pages, collections, problems, details, complete, stoppedBecause }: TemplateTrial): VNode {
  const found = collections.map(
    ({ collection, records }) => `${formatCount(records, 'record')} of ${collection}`,
  )
  return (
    <>
      <p class={collections[0]?.records ? 'notice' : 'notice bad'} role="status">
        {found.join(' and ')} on {formatCount(pages.length, 'page')}.{' '}
        {details &&
          details.read < details.linked &&
          `Of the records' own pages, only ${details.read} of ${details.linked} were read. `}
        {complete ? 'A crawl would find no further list pages.' : 'A crawl would read more pages.'}{' '}
        {stoppedBecause}
      </p>
      <Problems problems={problems} />
      <Table label="Fields that were filled" headings={['Field', 'Has a value in']}>
        {collections.flatMap(({ collection, fields }) =>
          fields.map(({ field, filled, tried }) => (
            <tr key={`${collection}.${field}`}>
              <td>{collections.length > 1 ? `${collection}: ${field}` : field}</td>
              <td>
                {filled.toLocaleString()} of {tried.toLocaleString()}
              </td>
            </tr>
          )),
        )}
      </Table>
      <TriedPages pages={pages} />
    </>
  )
}

export function TrialDialog({ template, onClose }: { template: Template | string; onClose(): void }): VNode {
  const loaded = useLoad((signal) => api<TemplateTrial>('v1/trial', { body: { template }, signal }), [])
  return (
    <Dialog title="A trial on several pages" onClose={onClose}>
      <Await loaded={loaded} label="Reading pages of the site. Nothing is stored">
        {(trial) => <Findings {...trial} />}
      </Await>
    </Dialog>
  )
}
