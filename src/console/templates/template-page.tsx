import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { StoredTemplate } from '../../service/shapes.ts'
import type { RecordsAnswer } from '../../store/query/shapes.ts'
import { CrawlTable } from '../crawls/crawl-list.tsx'
import { fetchCrawls, LastCrawl, REFRESH_MS } from '../crawls/last-crawl.tsx'
import { Editor } from '../editor/editor.tsx'
import { forgetDraft } from '../editor/use-draft.ts'
import { api, path, request } from '../lib/api.ts'
import { startCrawl } from '../lib/crawling.ts'
import { formatInstant } from '../lib/format.ts'
import { linkTo, navigate, setQuery, useRoute } from '../lib/router.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { Check, type Choice, Segments } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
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
  // A form's results may have no URL of their own.
  return { stored, sample: stored.discover.type === 'form' ? '' : (records[0]?._meta.url ?? '') }
}

function DeleteButton({ name }: { name: string }): VNode {
  const [records, setRecords] = useState(false)
  async function remove(): Promise<void> {
    await request(path`v1/templates/${name}`, { method: 'DELETE', query: { records } })
    forgetDraft(name)
    navigate(linkTo(['templates']))
  }
  return (
    <ConfirmButton label="Delete" title={`Delete ${name}?`} confirm="Delete the template" onConfirm={remove}>
      <p>This cannot be undone. Its records stay, unless you ask otherwise.</p>
      <Check label="Delete its records too" checked={records} onChange={setRecords} />
    </ConfirmButton>
  )
}

/** It loads by itself, so that a lost connection or another's save leaves the editor alone. */
function Summary({ stored }: { stored: StoredTemplate }): VNode {
  const { name } = stored
  const { value: [latest, recent] = [stored] } = useLoad(
    () =>
      Promise.all([
        api<StoredTemplate>(path`v1/templates/${name}`),
        fetchCrawls({ template: name, limit: 1 }),
      ]),
    [stored.version],
    { refreshMs: REFRESH_MS },
  )
  const { version, updatedAt, nextRunAt } = latest.version < stored.version ? stored : latest
  return (
    <span role="status">
      Version {version}, saved {formatInstant(updatedAt)}
      {nextRunAt && ` · next crawl ${formatInstant(nextRunAt)}`}
      {recent?.[0] && (
        <>
          {' · last crawl '}
          <LastCrawl template={name} recent={recent} />
        </>
      )}
    </span>
  )
}

export function TemplatePage({ name }: { name: string }): VNode {
  const loaded = useLoad(() => load(name), [name])
  const tab = useRoute().query.get('tab') ?? ''
  const action = useAction()
  return (
    <Await loaded={loaded}>
      {({ stored, sample }) => {
        const { version, updatedAt, nextRunAt, ...template } = stored
        return (
          <>
            <PageHeader
              title={name}
              back={{ link: linkTo(['templates']), label: 'Templates' }}
              about={<Summary stored={stored} />}
            >
              <DeleteButton name={name} />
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
                draftName={name}
                template={template}
                version={version}
                firstUrl={sample}
                onSaved={loaded.reload}
                onDiscarded={loaded.reload}
              />
            </div>
            {tab === 'crawls' && <CrawlTable template={name} limit={10} />}
            {tab === 'versions' && <Versions current={stored} onRolledBack={loaded.reload} />}
          </>
        )
      }}
    </Await>
  )
}
