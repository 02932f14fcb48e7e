import type { VNode } from 'preact'
import type { Suggestions as Answer, Candidate } from '../../induce/suggest/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { PreviewRows } from '../editor/preview-card.tsx'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { useLoad } from '../lib/use-load.ts'
import { Card } from '../ui/page.tsx'
import { Await, Empty } from '../ui/states.tsx'

const KINDS: Record<Candidate['kind'], string> = {
  list: 'A list',
  table: 'A table',
  detail: "The page's details",
  structured: 'Data that the page declares',
  content: 'The main text',
}

interface Props {
  page: PageSource
  others: PageInput[]
  onChoose(template: Template): void
}

export function Suggestions({ page, others, onChoose }: Props): VNode {
  const loaded = useLoad(
    (signal) => api<Answer>('v1/suggest', { body: { pages: [toPageInput(page), ...others] }, signal }),
    [page.url, others],
  )
  return (
    <Await
      loaded={loaded.isLoading ? { ...loaded, value: undefined, error: undefined } : loaded}
      label="Looking for data"
    >
      {({ candidates, message }) =>
        candidates.length === 0 ? (
          <Empty title="No table or list was found">
            <p>{message}</p>
            <p>You can still pick the values yourself.</p>
          </Empty>
        ) : (
          candidates.map(({ kind, template, records, children }, index) => (
            <Card
              key={index}
              title={`${index + 1}. ${KINDS[kind]}`}
              actions={
                <button
                  type="button"
                  class={index ? undefined : 'primary'}
                  onClick={() => onChoose(template)}
                >
                  Use this
                </button>
              }
            >
              <PreviewRows
                template={template}
                records={{ [(template.extract[0] as Group).collection]: records, ...children }}
                limit={4}
              />
            </Card>
          ))
        )
      }
    </Await>
  )
}
