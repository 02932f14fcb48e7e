import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StoredTemplate, TemplateVersion } from '../../service/shapes.ts'
import { api, path } from '../lib/api.ts'
import { formatInstant } from '../lib/format.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CodeBlock } from '../ui/code.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Table, VisuallyHiddenHeading } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'

const ORIGINS = { edit: 'Saved', retype: 'A field was retyped', repair: 'Repaired', rollback: 'Rolled back' }
const HEADINGS = ['Version', 'Made', 'How', <VisuallyHiddenHeading key="" label="Actions" />]

export function Versions({
  current,
  onRolledBack,
}: {
  current: StoredTemplate
  onRolledBack(): void
}): VNode {
  const route = path`v1/templates/${current.name}`
  const loaded = useLoad(() => api<{ versions: TemplateVersion[] }>(`${route}/versions`), [current.version])
  const [shown, setShown] = useState<TemplateVersion>()
  const action = useAction()
  const rollBack = (version: number): void =>
    action.run(() => api(`${route}/rollback`, { body: { version } }).then(onRolledBack))

  return (
    <Await loaded={loaded}>
      {({ versions }) => (
        <>
          <Failure error={action.error} />
          <Table label="Versions" headings={HEADINGS}>
            {versions.map((entry) => (
              <tr key={entry.version} class="middle">
                <td>
                  {entry.version}{' '}
                  {entry.version === current.version && <span class="badge good">current</span>}
                </td>
                <td class="date">{formatInstant(entry.createdAt)}</td>
                <td>{ORIGINS[entry.origin]}</td>
                <td class="number">
                  {entry.version !== current.version && (
                    <button type="button" disabled={action.isBusy} onClick={() => rollBack(entry.version)}>
                      Roll back to {entry.version}
                    </button>
                  )}{' '}
                  <button type="button" onClick={() => setShown(entry)}>
                    View
                  </button>
                </td>
              </tr>
            ))}
          </Table>
          {shown && (
            <Dialog title={`Version ${shown.version}`} onClose={() => setShown(undefined)}>
              <CodeBlock text={JSON.stringify(shown.template, null, 2)} />
            </Dialog>
          )}
        </>
      )}
    </Await>
  )
}
