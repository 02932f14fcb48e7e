import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Preview } from '../../service/shapes.ts'
import { describeFields } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { listGroups } from '../../template/groups.ts'
import { explainText } from '../lib/explain.ts'
import { formatCount, valueAt } from '../lib/format.ts'
import type { Loaded } from '../lib/use-load.ts'
import { Form, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await, Loading } from '../ui/states.tsx'

const PROBLEMS_SHOWN = 5

interface RowsProps {
  template: Template
  records: Preview['records']
  limit: number
}

export function PreviewRows({ template, records, limit }: RowsProps): VNode {
  const groups = new Map(listGroups(template).map((group) => [group.collection, group]))
  return (
    <>
      {[...groups].map(([collection, group]) => {
        const rows = valueAt(records, collection) ?? []
        return (
          <div key={collection} class="stack tight">
            {rows.length > 0 && (
              <RecordTable
                label={`Preview of ${collection}`}
                fields={describeFields(group)}
                records={rows.slice(0, limit)}
              />
            )}
            <small>
              {rows.length > limit && `The first ${limit} of `}
              {formatCount(rows.length, 'record')} of {collection} on this page
            </small>
          </div>
        )
      })}
    </>
  )
}

export function Problems({ problems }: Pick<Preview, 'problems'>): VNode | null {
  if (problems.length === 0) return null
  return (
    <div class="notice warn">
      <strong>{formatCount(problems.length, 'problem')}</strong>
      {problems.slice(0, PROBLEMS_SHOWN).map(({ field, raw, message }, index) => (
        <p key={index}>
          {field && <code>{field}</code>} {raw && <q>{raw}</q>} {explainText(message)}
        </p>
      ))}
    </div>
  )
}

interface Props {
  pageUrl: string
  hasIssues: boolean
  preview: Loaded<(Preview & { template: Template }) | null>
  onPageUrl(url: string): void
}

export function PreviewCard({ pageUrl, hasIssues, preview, onPageUrl }: Props): VNode {
  const [typed, setTyped] = useState(pageUrl)
  function show(answer: Props['preview']['value']): VNode {
    if (hasIssues) return <p class="muted">The preview waits for a template with no faults.</p>
    if (!answer) return <Loading label="Reading the page" />
    return (
      <div class="stack" aria-busy={preview.isLoading}>
        <PreviewRows template={answer.template} records={answer.records} limit={10} />
        <Problems problems={answer.problems} />
      </div>
    )
  }
  return (
    <Card title="Preview">
      <Form class="url-bar" onSubmit={() => onPageUrl(typed.trim())}>
        <TextInput
          label="Page to preview"
          hideLabel
          placeholder="The first page, or the URL of any other"
          value={typed}
          onChange={setTyped}
        />
        <button type="submit">Preview</button>
      </Form>
      <Await loaded={preview}>{show}</Await>
    </Card>
  )
}
