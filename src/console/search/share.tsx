import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SearchAnswer } from '../../service/queries/shapes.ts'
import type { Collection } from '../../store/shapes.ts'
import type { Comparison } from '../compare/price.ts'
import { api, path, request } from '../lib/api.ts'
import { listChildren } from '../lib/collections.ts'
import { formatCount } from '../lib/format.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CodeBlock } from '../ui/code.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Await, Failure, Loading } from '../ui/states.tsx'
import { buildSelection, type SearchState } from './search-state.ts'
import { buildCurlCommand, buildGraphqlQuery } from './snippets.ts'

const FORMATS = { csv: 'CSV', xlsx: 'Excel', jsonl: 'JSON Lines', sql: 'SQL', html: 'HTML', docx: 'Word' }

interface Props {
  state: SearchState
  collections: Collection[]
  /** Set while the sites are compared. */
  comparison: Comparison | undefined
}

function Export({ state, collections, comparison }: Props): VNode {
  const { name } = state.collection
  const selection = { ...buildSelection(state), distinct: comparison?.distinct }
  const offers = comparison?.include.find((included) => included !== '_matches')
  const include = [state.parent && 'parent', offers].filter(Boolean).join() || undefined
  const counted = useLoad(
    () => api<SearchAnswer>(path`v1/collections/${name}/search`, { body: { ...selection, limit: 0 } }),
    [selection],
  )
  const action = useAction()
  async function download(format: string): Promise<void> {
    const response = await request(path`v1/collections/${name}/export`, {
      query: { ...selection, format, sort: comparison ? comparison.sort : state.sort, include },
    })
    const href = URL.createObjectURL(await response.blob())
    Object.assign(document.createElement('a'), { href, download: `${name}.${format}` }).click()
    URL.revokeObjectURL(href)
  }
  return (
    <>
      <Await loaded={counted}>
        {({ total }) => (
          <p>
            The file will hold {formatCount(total, 'record')}
            {offers && `, in a row for each of their ${offers} that pass the filters`}.
          </p>
        )}
      </Await>
      {comparison && (
        <p class="muted">
          Each real thing is in it from one site, as in the list.
          {offers && ` Its cheapest ${offers} come first.`}
        </p>
      )}
      {listChildren(state.collection, collections)
        .filter((child) => child.name !== offers)
        .map((child) => (
          <p key={child.name} class="muted">
            Their {child.name} are not in it. An export of {child.name} has those, each with its record of{' '}
            {name}.
          </p>
        ))}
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

export function Share(props: Props): VNode {
  const { state } = props
  const [open, setOpen] = useState<keyof typeof dialogs>()
  const dialogs = {
    Export: () => <Export {...props} />,
    'Copy as curl': () => <Snippet text={buildCurlCommand(state)} />,
    'Copy as GraphQL': () => <Snippet text={buildGraphqlQuery(state)} />,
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
