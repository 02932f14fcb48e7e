import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Issue } from '../../errors.ts'
import type { PageSource, Preview, StoredTemplate } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { getGroupPath, listGroups, listWrittenGroups } from '../../template/groups.ts'
import { api } from '../lib/api.ts'
import { toPageInput, withScheme } from '../lib/crawling.ts'
import { valueAt } from '../lib/format.ts'
import { type Loaded, useLoad } from '../lib/use-load.ts'
import { CodeEditor } from '../ui/code.tsx'
import { Card } from '../ui/page.tsx'
import { ActionBar } from './action-bar.tsx'
import { DiscoveryCard } from './discovery-card.tsx'
import { FieldsCard } from './fields-card.tsx'
import { GroupActions } from './group-actions.tsx'
import { PreviewCard } from './preview-card.tsx'
import { SettingsCard } from './settings-card.tsx'
import { type Draft, useDraft } from './use-draft.ts'

interface FormProps {
  draft: Draft
  pageUrl: string
  /** Any page of the site. */
  siteUrl: string
  preview: Loaded<Preview | null>
}

function TemplateForm({
  draft: { template, setTemplate, issues, base },
  pageUrl,
  siteUrl,
  preview,
}: FormProps): VNode {
  const groups = listWrittenGroups(template)
  const paths = listGroups(template).map(
    (group) => [group.collection, getGroupPath(template, group)] as const,
  )
  const findOwner = ({ path }: Issue): string | undefined =>
    paths.findLast(([, own]) => path.startsWith(own))?.[0]
  const isAboutPages = ({ path }: Issue): boolean => /^(discover|fetch)/.test(path)
  return (
    <>
      {groups.map((group, index) => (
        <FieldsCard
          key={index}
          template={template}
          index={index}
          samples={valueAt(preview.value?.records, group.collection) ?? []}
          issues={issues.filter((issue) => findOwner(issue) === group.collection)}
          onChange={setTemplate}
        >
          <GroupActions
            template={template}
            group={group}
            pageUrl={pageUrl}
            preview={preview}
            onChange={setTemplate}
          />
        </FieldsCard>
      ))}
      <DiscoveryCard
        template={template}
        pageUrl={pageUrl}
        siteUrl={siteUrl}
        issues={issues.filter(isAboutPages)}
        onChange={setTemplate}
      />
      <SettingsCard
        template={template}
        isNew={!base}
        issues={issues.filter((issue) => findOwner(issue) === undefined && !isAboutPages(issue))}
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
  /** The page to preview at first. Empty for the first that a crawl would read. */
  firstUrl: string
  onSaved(template: StoredTemplate): void
  onDiscarded?(): void
}

export function Editor(props: Props): VNode {
  const { draftName, template, version, source, firstUrl, onSaved, onDiscarded } = props
  const draft = useDraft(draftName, template, version)
  const { text, valid, issues } = draft
  const [pageUrl, setPageUrl] = useState(firstUrl)
  const { url, start } = draft.template.discover
  const siteUrl = pageUrl || (source?.url ?? String([url ?? start ?? ''].flat()[0]))

  const preview = useLoad(
    async (signal) => {
      if (!valid) return null
      // A login, a browser or a detail page needs the server to fetch.
      const isFetched = pageUrl === source?.url && !valid.fetch && !valid.extract.some(({ detail }) => detail)
      const body = {
        template: valid,
        ...(isFetched ? toPageInput(source) : { url: pageUrl || undefined }),
      }
      return { ...(await api<Preview>('v1/preview', { body, signal })), template: valid }
    },
    [valid, pageUrl],
  )

  return (
    <>
      <div class="editor">
        <div class="stack">
          {text === undefined ? (
            <TemplateForm
              draft={draft}
              pageUrl={pageUrl}
              siteUrl={siteUrl}
              preview={{ ...preview, isLoading: preview.isLoading || draft.isChecking }}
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
          onPageUrl={(typed) => setPageUrl(typed && withScheme(typed, siteUrl))}
        />
      </div>
      <ActionBar draft={draft} onSaved={onSaved} onDiscarded={onDiscarded} />
    </>
  )
}
