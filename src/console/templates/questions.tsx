import type { VNode } from 'preact'
import { applyPatch } from '../../induce/trial/answer.ts'
import type { Question, TemplateChange } from '../../induce/trial/shapes.ts'
import type { Template } from '../../template/format/template.ts'
import { explainText } from '../lib/explain.ts'
import { splitList } from '../lib/format.ts'
import { type Choice, Select, TextInput } from '../ui/controls.tsx'

/** By the question's position: the id of an option, or the user's own values. */
export type Answers = Record<number, string | string[]>

/** No option has this id. */
const OWN = ' own'

export function applyAnswers(template: Template, questions: Question[], answers: Answers): Template {
  const patch = questions.flatMap(({ options, valuesAt }, at): TemplateChange[] => {
    const answer = answers[at]
    if (!Array.isArray(answer)) return options.find(({ id }) => id === answer)?.patch ?? []
    return valuesAt && answer.length > 0 ? [{ op: 'add', path: valuesAt, value: answer }] : []
  })
  return applyPatch(template, patch)
}

interface Props {
  questions: Question[]
  answers: Answers
  onChange(answers: Answers): void
}

export function Questions({ questions, answers, onChange }: Props): VNode | null {
  if (questions.length === 0) return null
  return (
    <div class="notice warn stack">
      {questions.map(({ field, text, options, valuesAt }, at) => {
        const answer = answers[at] ?? ''
        const choices: Choice[] = [
          ['', 'Not answered'],
          ...options.map(({ id, label }): Choice => [id, label]),
          ...(valuesAt ? [[OWN, 'I will type it'] as const] : []),
        ]
        return (
          <div key={text} class="stack tight">
            <Select
              label={explainText(text)}
              value={Array.isArray(answer) ? OWN : answer}
              choices={choices}
              onChange={(id) => onChange({ ...answers, [at]: id === OWN ? [] : id })}
            />
            {Array.isArray(answer) && (
              <TextInput
                label={
                  field === '_paging' ? 'URL of the first page' : `Values of ${field}, with commas between`
                }
                whenDone
                value={answer.join(', ')}
                onChange={(typed) =>
                  onChange({
                    ...answers,
                    [at]: field === '_paging' ? (typed.match(/\S+/g) ?? []) : splitList(typed),
                  })
                }
              />
            )}
          </div>
        )
      })}
    </div>
  )
}
