import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Candidate } from '../../induce/suggest/shapes.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { PreviewRows } from '../editor/preview-card.tsx'
import { Card } from '../ui/page.tsx'
import { type Answers, applyAnswers, Questions } from './questions.tsx'
import { TrialSummary } from './trial-summary.tsx'

const KINDS: Record<Candidate['kind'], string> = {
  list: 'A list',
  table: 'A table',
  detail: "The page's details",
  structured: 'Data that the page declares',
  content: 'The main text',
}

interface Props {
  candidate: Candidate
  rank: number
  onChoose(template: Template): void
}

export function CandidateCard({ candidate, rank, onChoose }: Props): VNode {
  const { kind, template, records, children, questions = [], trial } = candidate
  const { collection, auto, detail } = template.extract[0] as Group
  // The rows are those of the list alone, where a detail page's fields would all look empty.
  const listed = { ...template, extract: template.extract.map((group) => ({ ...group, detail: undefined })) }
  const details = [
    ...Object.keys(detail?.fields ?? {}),
    ...(detail?.extract ?? []).map(({ fields = {} }) => `a list with ${Object.keys(fields).join(', ')}`),
  ]
  const [answers, setAnswers] = useState<Answers>({})
  return (
    <Card
      title={`${rank}. ${auto ? `A ${auto}, on any site` : KINDS[kind]}`}
      actions={
        <button
          type="button"
          class={rank === 1 ? 'primary' : undefined}
          onClick={() => onChoose(applyAnswers(template, questions, answers))}
        >
          Use this
        </button>
      }
    >
      <Questions questions={questions} answers={answers} onChange={setAnswers} />
      <PreviewRows template={listed} records={{ [collection]: records, ...children }} limit={4} />
      {details.length > 0 && <p>Also read from each record's own page: {details.join('; ')}.</p>}
      <TrialSummary trial={trial} />
    </Card>
  )
}
