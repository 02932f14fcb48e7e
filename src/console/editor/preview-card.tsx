import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { PageSource, Preview } from '../../service/shapes.ts'
import { fieldsOf } from '../../template/fields.ts'
import type { Template } from '../../template/format/template.ts'
import { countOf, valueAt } from '../lib/format.ts'
import type { Loaded } from '../lib/use-load.ts'
import { Form, TextInput } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'
import { RecordTable } from '../ui/record-table.tsx'
import { Await } from '../ui/states.tsx'

const PROBLEMS_SHOWN = 5

interface RowsProps {
  template: Template
  records: Preview['records']
  limit: number
}

export function PreviewRows({ template, records, limit }: RowsProps): VNode {
  const groups = new Map(template.extract.map((group) => [group.collection, group]))
  return (
    <>
      {[...groups].map(([collection, group]) => {
        const rows = valueAt(records, collection) ?? []
        return (
          <div key={collection} class="stack tight">
            {rows.length > 0 && (
              <RecordTable
                label={`Preview of ${collection}`}
                fields={fieldsOf(group)}
                records={rows.slice(0, limit)}
              />
            )}
            <small>
              {rows.length > limit && `The first ${limit} of `}
              {countOf(rows.length, 'record')} of {collection} on this page
            </small>
          </div>
        )
      })}
    </>
  )
}

interface Props {
  address: string
  page: Loaded<PageSource | null>
  preview: Loaded<(Preview & { template: Template }) | null>
  onAddress(address: string): void
}

export function PreviewCard({ address, page, preview, onAddress }: Props): VNode {
  const [typed, setTyped] = useState(address)
  return (
    <Card title="Preview">
      <Form class="address-bar" onSubmit={() => onAddress(typed.trim())}>
        <TextInput
          label="Page to preview"
          hideLabel
          placeholder="The address of a page"
          value={typed}
          onChange={setTyped}
        />
        <button type="submit" disabled={page.isLoading}>
          Preview
        </button>
      </Form>
      <div class="stack" aria-busy={page.isLoading || preview.isLoading}>
        <Await loaded={page} label="Fetching the page">
          {() => (
            <Await loaded={preview}>
              {(answer) =>
                answer ? (
                  <>
                    <PreviewRows template={answer.template} records={answer.records} limit={10} />
                    {answer.problems.length > 0 && (
                      <div class="notice warn">
                        <strong>{countOf(answer.problems.length, 'problem')}</strong>
                        {answer.problems.slice(0, PROBLEMS_SHOWN).map(({ field, raw, message }, index) => (
                          <p key={index}>
                            {field && <code>{field}</code>} {raw && <q>{raw}</q>} {message}
                          </p>
                        ))}
                      </div>
                    )}
                  </>
                ) : (
                  <p class="muted">
                    {address
                      ? 'The preview waits for a template with no faults.'
                      : 'Try the template on any page of the site.'}
                  </p>
                )
              }
            </Await>
          )}
        </Await>
      </div>
    </Card>
  )
}
