import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Candidate } from '../../induce/suggest/shapes.ts'
import { applyPatch } from '../../induce/trial/answer.ts'
import type { Group } from '../../template/format/group.ts'
import type { Template } from '../../template/format/template.ts'
import { PreviewRows } from '../editor/preview-card.tsx'
import { type Choice, Select } from '../ui/controls.tsx'
import { Card } from '../ui/page.tsx'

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
  const { kind, template, records, children, questions = [] } = candidate
  const { collection, auto } = template.extract[0] as Group
  // The id of the chosen option, by the question's position.
  const [answers, setAnswers] = useState<Record<number, string>>({})
  const patch = questions.flatMap(
    ({ options }, at) => options.find(({ id }) => id === answers[at])?.patch ?? [],
  )
  return (
    <Card
      title={`${rank}. ${auto ? `A ${auto}, on any site` : KINDS[kind]}`}
      actions={
        <button
          type="button"
          class={rank === 1 ? 'primary' : undefined}
          onClick={() => onChoose(applyPatch(template, patch))}
        >
          Use this
        </button>
      }
    >
      {questions.length > 0 && (
        <div class="notice warn stack">
          {questions.map(({ text, options }, at) => (
            <Select
              key={text}
              label={text}
              value={answers[at] ?? ''}
              choices={[['', 'Not answered'], ...options.map(({ id, label }): Choice => [id, label])]}
              onChange={(id) => setAnswers({ ...answers, [at]: id })}
            />
          ))}
        </div>
      )}
      <PreviewRows template={template} records={{ [collection]: records, ...children }} limit={4} />
    </Card>
  )
}
