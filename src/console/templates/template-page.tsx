import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StoredTemplate } from '../../service/shapes.ts'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import { CrawlTable } from '../crawls/crawl-list.tsx'
import { Editor } from '../editor/editor.tsx'
import { api, path, request } from '../lib/api.ts'
import { startCrawl } from '../lib/crawling.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo, navigate, setQuery, useRoute } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { Check, type Choice, Segments } from '../ui/controls.tsx'
import { Dialog } from '../ui/dialog.tsx'
import { PageHeader } from '../ui/page.tsx'
import { Await, Failure } from '../ui/states.tsx'
import { Versions } from './versions.tsx'

const TABS: Choice[] = [
  ['', 'Edit'],
  ['crawls', 'Crawls'],
  ['versions', 'Versions'],
]

/** The template, and the URL of a page where it has found a record. */
async function load(name: string): Promise<{ stored: StoredTemplate; sample: string }> {
  const stored = await api<StoredTemplate>(path`v1/templates/${name}`)
  const { records } = await api<RecordsAnswer>(
    path`v1/collections/${stored.extract[0]?.collection ?? ''}/records`,
    {
      query: { where: { _meta: { template: { eq: name } } }, limit: 1 },
    },
  )
  return { stored, sample: records[0]?._meta.url ?? '' }
}

function Deletion({ name, onClose }: { name: string; onClose(): void }): VNode {
  const [records, setRecords] = useState(false)
  const action = useAction()
  async function remove(): Promise<void> {
    await request(path`v1/templates/${name}`, { method: 'DELETE', query: { records } })
    navigate(linkTo(['templates']))
  }
  return (
    <Dialog title={`Delete ${name}?`} onClose={onClose}>
      <p>This cannot be undone. Its records stay, unless you ask otherwise.</p>
      <Check label="Delete its records too" checked={records} onChange={setRecords} />
      <Failure error={action.error} />
      <div>
        <button type="button" class="danger" disabled={action.isBusy} onClick={() => action.run(remove)}>
          Delete the template
        </button>
      </div>
    </Dialog>
  )
}

export function TemplatePage({ name }: { name: string }): VNode {
  const loaded = useLoad(() => load(name), [name])
  const tab = useRoute().query.get('tab') ?? ''
  const [isDeleting, setDeleting] = useState(false)
  const action = useAction()
  return (
    <Await loaded={loaded}>
      {({ stored, sample }) => {
        const { version, updatedAt, nextRunAt, ...template } = stored
        const next = nextRunAt ? ` · next crawl ${formatInstant(nextRunAt)}` : ''
        return (
          <>
            <PageHeader
              title={name}
              back={{ link: linkTo(['templates']), label: 'Templates' }}
              about={
                <span role="status">
                  Version {version}, saved {formatInstant(updatedAt)}
                  {next}
                </span>
              }
            >
              <button type="button" onClick={() => setDeleting(true)}>
                Delete
              </button>
              <button
                type="button"
                disabled={action.isBusy}
                onClick={() => action.run(() => startCrawl(name))}
              >
                Crawl now
              </button>
            </PageHeader>
            <Failure error={action.error} />
            <Segments
              label="Part"
              value={tab}
              choices={TABS}
              onChange={(chosen) => setQuery({ tab: chosen })}
            />
            {/* Hidden and not removed, so that a look at another tab loses no edit. */}
            <div class="stack" hidden={tab !== ''}>
              <Editor
                key={version}
                template={template}
                version={version}
                firstUrl={sample}
                onSaved={loaded.reload}
              />
            </div>
            {tab === 'crawls' && <CrawlTable template={name} limit={10} />}
            {tab === 'versions' && <Versions current={stored} onRolledBack={loaded.reload} />}
            {isDeleting && <Deletion name={name} onClose={() => setDeleting(false)} />}
          </>
        )
      }}
    </Await>
  )
}
