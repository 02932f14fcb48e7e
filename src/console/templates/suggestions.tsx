import type { VNode } from 'preact'
import type { Suggestions as Answer } from '../../induce/suggest/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { useLoad } from '../lib/use-load.ts'
import { Await, Empty } from '../ui/states.tsx'
import { CandidateCard } from './candidate-card.tsx'

interface Props {
  page: PageSource
  others: PageInput[]
  onChoose(template: Template): void
}

export function Suggestions({ page, others, onChoose }: Props): VNode {
  const loaded = useLoad(
    (signal) =>
      api<Answer>('v1/suggest', { body: { pages: [toPageInput(page), ...others], trial: true }, signal }),
    [page.url, others],
  )
  return (
    <Await
      loaded={loaded.isLoading ? { ...loaded, value: undefined, error: undefined } : loaded}
      label="Looking for data, and testing it on more pages"
    >
      {({ candidates, message }) =>
        candidates.length === 0 ? (
          <Empty title="No table or list was found">
            <p>{message}</p>
            <p>You can still pick the values yourself.</p>
          </Empty>
        ) : (
          candidates.map((candidate, index) => (
            <CandidateCard key={index} candidate={candidate} rank={index + 1} onChoose={onChoose} />
          ))
        )
      }
    </Await>
  )
}
