import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import { request } from '../lib/api.ts'
import { useLoad } from '../lib/use-load.ts'
import { CodeBlock } from '../ui/code.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { Await } from '../ui/states.tsx'

interface Props {
  route: string
  query?: { url: string }
}

function Source({ route, query }: Props): VNode {
  const loaded = useLoad(async () => (await request(route, { query })).text(), [route, query])
  return <Await loaded={loaded}>{(text) => <CodeBlock text={text} />}</Await>
}

/** Opens a page as the crawler got it. It is only ever shown as text. */
export function KeptPageButton(props: Props): VNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <button type="button" class="link" onClick={() => setOpen(true)}>
        Kept page
      </button>
      {isOpen && (
        <Dialog title="The page as the crawler got it" onClose={() => setOpen(false)}>
          <Source {...props} />
        </Dialog>
      )}
    </>
  )
}
