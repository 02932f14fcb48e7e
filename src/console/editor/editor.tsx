import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import type { PageSource, Preview, StoredTemplate } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { api, path } from '../lib/api.ts'
import { startCrawl, toPageInput, withScheme } from '../lib/crawling.ts'
import { valueAt } from '../lib/format.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CodeEditor } from '../ui/code.tsx'
import { type Choice, Segments } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { Failure } from '../ui/states.tsx'
import { DiscoveryCard } from './discovery-card.tsx'
import { FieldsCard } from './fields-card.tsx'
import { PreviewCard } from './preview-card.tsx'
import { SettingsCard } from './settings-card.tsx'
import { type Draft, useDraft } from './use-draft.ts'

const VIEWS: Choice[] = [
  ['form', 'Form'],
  ['text', 'Text'],
]

interface FormProps {
  draft: Draft
  isNew: boolean
  pageUrl: string
  records?: Preview['records']
}

function TemplateForm({
  draft: { template, setTemplate, issues },
  isNew,
  pageUrl,
  records,
}: FormProps): VNode {
  const under = (prefix: string): Issue[] => issues.filter((issue) => issue.path.startsWith(prefix))
  return (
    <>
      {template.extract.map(({ collection }, index) => (
        <FieldsCard
          key={index}
          template={template}
          index={index}
          sample={valueAt(records, collection)?.[0]}
          issues={under(`extract[${index}]`)}
          onChange={setTemplate}
        />
      ))}
      <DiscoveryCard
        discover={template.discover}
        pageUrl={pageUrl}
        issues={under('discover')}
        onChange={(discover) => setTemplate({ ...template, discover })}
      />
      <SettingsCard
        template={template}
        isNew={isNew}
        issues={issues.filter((issue) => !/^(extract\[|discover)/.test(issue.path))}
        onChange={setTemplate}
      />
    </>
  )
}

interface Props {
  template: Template
  /** That of a stored template. It is not saved over a later one. */
  version?: number
  /** The page that a new template was made from. A stored template has none. */
  source?: PageSource
  /** The page to preview at first. */
  firstUrl: string
  onSaved(template: StoredTemplate): void
}

export function Editor({ template, version, source, firstUrl, onSaved }: Props): VNode {
  const draft = useDraft(template)
  const { text, valid, issues } = draft
  const [pageUrl, setPageUrl] = useState(firstUrl)
  const [storedName, setStoredName] = useState(source ? undefined : template.name)
  const [storedVersion, setStoredVersion] = useState(version)
  const action = useAction()

  const preview = useLoad(
    async (signal) => {
      if (!valid || !pageUrl) return null
      // A login, a browser or a detail page needs the server to fetch.
      const isFetched = pageUrl === source?.url && !valid.fetch && !valid.extract.some(({ detail }) => detail)
      const body = { template: valid, ...(isFetched ? toPageInput(source) : { url: withScheme(pageUrl) }) }
      return { ...(await api<Preview>('v1/preview', { body, signal })), template: valid }
    },
    [valid, pageUrl],
  )

  async function save(thenCrawl: boolean): Promise<void> {
    const body = text ?? draft.template
    const stored = await (storedName
      ? api<StoredTemplate>(path`v1/templates/${storedName}`, {
          method: 'PUT',
          body,
          headers: { 'if-match': `"${storedVersion}"` },
        })
      : api<StoredTemplate>('v1/templates', { body }))
    setStoredName(stored.name)
    setStoredVersion(stored.version)
    if (thenCrawl) await startCrawl(stored.name)
    else onSaved(stored)
  }

  return (
    <>
      <div class="editor">
        <div class="stack">
          {text === undefined ? (
            <TemplateForm
              draft={draft}
              isNew={!storedName}
              pageUrl={pageUrl}
              records={preview.value?.records}
            />
          ) : (
            <Card title="Template as text">
              <CodeEditor
                label="Template in YAML, JSON or XML"
                value={text}
                onChange={draft.setText}
                rows={20}
                faults={issues.map(({ path, message, line }) => ({
                  line,
                  message: path ? `${path}: ${message}` : message,
                }))}
              />
            </Card>
          )}
        </div>
        <PreviewCard
          pageUrl={pageUrl}
          hasIssues={issues.length > 0}
          preview={preview}
          onPageUrl={setPageUrl}
        />
      </div>
      <div class="action-bar stack tight">
        <Failure error={action.error} />
        <div class="row spread">
          <Segments
            label="View"
            value={text === undefined ? 'form' : 'text'}
            choices={VIEWS}
            onChange={(view) => action.run(view === 'text' ? draft.showText : draft.showForm)}
          />
          <div class="row">
            <button type="button" disabled={action.isBusy} onClick={() => action.run(() => save(false))}>
              Save
            </button>
            <button
              type="button"
              class="primary"
              disabled={action.isBusy}
              onClick={() => action.run(() => save(true))}
            >
              Save and crawl
            </button>
          </div>
        </div>
      </div>
    </>
  )
}
