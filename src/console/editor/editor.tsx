import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import type { PageSource, Preview, StoredTemplate } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { api, hasCode, path } from '../lib/api.ts'
import { startCrawl, toPageInput, withScheme } from '../lib/crawling.ts'
import { valueAt } from '../lib/format.ts'
import { useAction, useLoad } from '../lib/use-load.ts'
import { CodeEditor } from '../ui/code.tsx'
import { type Choice, Segments } from '../ui/controls.tsx'
import { ConfirmButton } from '../ui/dialog.tsx'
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
  /** What its edits are kept under. */
  draftName: string
  template: Template
  /** That of a stored template. It is not saved over a later one. */
  version?: number
  /** The page that a new template was made from. A stored template has none. */
  source?: PageSource
  /** The page to preview at first. */
  firstUrl: string
  onSaved(template: StoredTemplate): void
  onDiscarded?(): void
}

export function Editor(props: Props): VNode {
  const { draftName, template, version, source, firstUrl, onSaved, onDiscarded } = props
  const draft = useDraft(draftName, template, version)
  const { text, valid, issues, base } = draft
  const [pageUrl, setPageUrl] = useState(firstUrl)
  const action = useAction()

  const preview = useLoad(
    async (signal) => {
      if (!valid || !pageUrl) return null
      // A login, a browser or a detail page needs the server to fetch.
      const isFetched = pageUrl === source?.url && !valid.fetch && !valid.extract.some(({ detail }) => detail)
      const body = {
        template: valid,
        ...(isFetched ? toPageInput(source) : { url: withScheme(pageUrl, firstUrl) }),
      }
      return { ...(await api<Preview>('v1/preview', { body, signal })), template: valid }
    },
    [valid, pageUrl],
  )

  async function save({ thenCrawl = false, overwrite = false } = {}): Promise<void> {
    const body = text ?? draft.template
    const stored = await (base
      ? api<StoredTemplate>(path`v1/templates/${base.name}`, {
          method: 'PUT',
          body,
          headers: overwrite ? {} : { 'if-match': `"${base.version}"` },
        })
      : api<StoredTemplate>('v1/templates', { body }))
    draft.markSaved(stored)
    if (thenCrawl) await startCrawl(stored.name)
    else onSaved(stored)
  }

  async function discard(): Promise<void> {
    draft.discard()
    onDiscarded?.()
  }

  return (
    <>
      <div class="editor">
        <div class="stack">
          {text === undefined ? (
            <TemplateForm draft={draft} isNew={!base} pageUrl={pageUrl} records={preview.value?.records} />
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
            {draft.isChanged && (
              <ConfirmButton
                label="Discard edits"
                title="Discard your unsaved edits?"
                confirm="Discard"
                onConfirm={discard}
              >
                <p>This cannot be undone.</p>
              </ConfirmButton>
            )}
            {hasCode(action.error, 'precondition_failed') && (
              <button type="button" onClick={() => action.run(() => save({ overwrite: true }))}>
                Save over the other version
              </button>
            )}
            <button type="button" disabled={action.isBusy} onClick={() => action.run(save)}>
              Save
            </button>
            <button
              type="button"
              class="primary"
              disabled={action.isBusy}
              onClick={() => action.run(() => save({ thenCrawl: true }))}
            >
              Save and crawl
            </button>
          </div>
        </div>
      </div>
    </>
  )
}
