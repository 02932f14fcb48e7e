import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { LearnAnswer, LearnReport } from '../../induce/examples/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { explainText } from '../lib/explain.ts'
import { Dialog } from '../ui/dialog.tsx'
import { type Answers, applyAnswers, Questions } from './questions.tsx'

function listDoubts({ fields, notFound, warnings }: LearnReport): string[] {
  return [
    ...notFound.map(
      ({ field, value, nearest }) =>
        `${field}: “${value}” is not on the page.${nearest ? ` The nearest text is “${nearest}”.` : ''}`,
    ),
    ...fields.flatMap(({ field, status, reasons }) =>
      status === 'sure' ? [] : `${field} is ${status}: ${reasons.join('; ')}`,
    ),
    ...warnings,
  ].map(explainText)
}

export function Doubts({ report }: { report: LearnReport | undefined }): VNode | null {
  const doubts = report ? listDoubts(report) : []
  if (doubts.length === 0) return null
  return (
    <div class="notice warn">
      <strong>Preview another page to check these</strong>
      <ul>
        {doubts.map((doubt) => (
          <li key={doubt}>{doubt}</li>
        ))}
      </ul>
    </div>
  )
}

interface QuestionsProps {
  learned: LearnAnswer
  onDone(template: Template): void
  onClose(): void
}

/** The questions that come between picking values and editing their fields. */
export function LearnedQuestions({ learned, onDone, onClose }: QuestionsProps): VNode {
  const [answers, setAnswers] = useState<Answers>({})
  const { template, questions = [] } = learned
  return (
    <Dialog title="What the pages leave open" onClose={onClose}>
      <Questions questions={questions} answers={answers} onChange={setAnswers} />
      <div>
        <button
          type="button"
          class="primary"
          onClick={() => onDone(applyAnswers(template, questions, answers))}
        >
          Go on
        </button>
      </div>
    </Dialog>
  )
}
