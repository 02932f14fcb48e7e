import type { VNode } from 'preact'
import type { Suggestions as Answer, Candidate } from '../../induce/suggest/shapes.ts'
import type { PageInput, PageSource } from '../../service/shapes.ts'
import type { FetchOptions } from '../../template/format/fetch.ts'
import { api } from '../lib/api.ts'
import { toPageInput } from '../lib/crawling.ts'
import { explainText } from '../lib/explain.ts'
import { useLoad, withoutStale } from '../lib/use-load.ts'
import { Await, Empty } from '../ui/states.tsx'
import { CandidateCard } from './candidate-card.tsx'

const PASSWORD_INPUT = /\stype=["']?password\b/i

interface Props {
  page: PageSource
  others: PageInput[]
  fetch: FetchOptions | undefined
  onChoose(choice: Pick<Candidate, 'template' | 'trial'>): void
}

export function Suggestions({ page, others, fetch, onChoose }: Props): VNode {
  const loaded = useLoad(
    (signal) =>
      api<Answer>('v1/suggest', {
        body: { pages: [toPageInput(page), ...others], trial: true, fetch },
        signal,
      }),
    [page.url, others, fetch],
  )
  return (
    <Await loaded={withoutStale(loaded)} label="Looking for data, and testing it on more pages">
      {({ candidates, message }) =>
        candidates.length === 0 ? (
          <Empty title="No table or list was found">
            <p>
              {PASSWORD_INPUT.test(page.text)
                ? 'The site asks for a password. Tick “Log in first”.'
                : explainText(message ?? '')}
            </p>
            <p>You can still pick the values yourself.</p>
          </Empty>
        ) : (
          candidates.map((candidate, index) => (
            <CandidateCard
              key={index}
              candidate={candidate}
              rank={index + 1}
              onChoose={(template) => onChoose({ template, trial: candidate.trial })}
            />
          ))
        )
      }
    </Await>
  )
}
