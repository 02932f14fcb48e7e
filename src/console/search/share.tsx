import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Collection } from '../../store/shapes.ts'
import { path, request } from '../lib/api.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CodeBlock } from '../ui/code.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Failure, Loading } from '../ui/states.tsx'
import type { SearchState } from './search-state.ts'
import { buildCurlCommand, buildGraphqlQuery } from './snippets.ts'

const FORMATS = { csv: 'CSV', xlsx: 'Excel', jsonl: 'JSON Lines', sql: 'SQL', html: 'HTML', docx: 'Word' }

interface Props {
  collection: Collection
  state: SearchState
}

function Export({ collection: { name }, state: { q, where, sort } }: Props): VNode {
  const action = useAction()
  async function download(format: string): Promise<void> {
    const response = await request(path`v1/collections/${name}/export`, { query: { format, where, sort } })
    const href = URL.createObjectURL(await response.blob())
    Object.assign(document.createElement('a'), { href, download: `${name}.${format}` }).click()
    URL.revokeObjectURL(href)
  }
  return (
    <>
      <p>The file holds every record that passes the filters.</p>
      {q && <p class="notice">The search words “{q}” do not narrow an export.</p>}
      <div class="row">
        {Object.entries(FORMATS).map(([format, label]) => (
          <button
            key={format}
            type="button"
            disabled={action.isBusy}
            onClick={() => action.run(() => download(format))}
          >
            {label}
          </button>
        ))}
      </div>
      {action.isBusy && <Loading label="Writing the file" />}
      <Failure error={action.error} />
    </>
  )
}

/** Shown as well as copied, since a browser gives the clipboard only to secure pages. */
function Snippet({ text }: { text: string }): VNode {
  const copied = useLoad(async () => navigator.clipboard.writeText(text), [text])
  return (
    <>
      <CodeBlock text={text} />
      <p class="muted" role="status">
        {!copied.isLoading && (copied.error ? 'Select the text to copy it.' : 'Copied to the clipboard.')}
      </p>
    </>
  )
}

export function Share({ collection, state }: Props): VNode {
  const [open, setOpen] = useState<keyof typeof dialogs>()
  const dialogs = {
    Export: () => <Export collection={collection} state={state} />,
    'Copy as curl': () => <Snippet text={buildCurlCommand(collection, state)} />,
    'Copy as GraphQL': () => <Snippet text={buildGraphqlQuery(collection, state)} />,
  }
  return (
    <>
      {(Object.keys(dialogs) as (keyof typeof dialogs)[]).map((title) => (
        <button key={title} type="button" onClick={() => setOpen(title)}>
          {title}
        </button>
      ))}
      {open && (
        <Dialog title={open} onClose={() => setOpen(undefined)}>
          {dialogs[open]()}
        </Dialog>
      )}
    </>
  )
}
