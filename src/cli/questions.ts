import { GleaneryError } from '../errors.ts'
import { applyAnswer } from '../induce/trial/answer.ts'
import type { Question, Trial } from '../induce/trial/shapes.ts'
import type { Template } from '../template/format/template.ts'
import type { ParamOptions } from './params.ts'

export interface TrialOptions {
  answer?: ParamOptions
  trial?: boolean
}

interface Proposal {
  template: Template
  questions?: Question[]
  trial?: Trial
}

/** The proposal with the answers in its template, and with only the other questions left. */
export function applyAnswers<Answered extends Proposal>(
  proposal: Answered,
  answers: ParamOptions = {},
): Answered {
  let { template, questions = [] } = proposal
  for (const [field, answer] of Object.entries(answers)) {
    const question = questions.find((each) => each.field === field)
    if (!question) {
      const asked = proposal.questions?.map((each) => each.field).join(', ')
      throw new GleaneryError(
        'bad_request',
        `There is no question about ${field}${asked ? `, only about: ${asked}` : ''}`,
      )
    }
    template = applyAnswer(template, question, answer)
    questions = questions.filter((each) => each !== question)
  }
  return { ...proposal, template, questions: questions.length > 0 ? questions : undefined }
}

/** What was tested, and what is still open, each with the option that answers it. */
export function describeProposal({ trial, questions = [] }: Proposal): string[] {
  const quote = (text: string): string =>
    /^[\w=.-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`
  return [
    ...(trial
      ? [
          `Tested on ${trial.complete ? 'all ' : ''}${trial.pages.length} page${trial.pages.length === 1 ? '' : 's'}, with ${trial.rows} rows.`,
          ...[...trial.corrections, trial.stoppedBecause ?? []].flat().map((text) => `  ${text}`),
        ]
      : []),
    ...questions.flatMap(({ field, text, options, valuesAt }) => [
      text,
      ...options.map(({ id, label }) => `  --answer ${quote(`${field}=${id}`)}   ${label}`),
      ...(valuesAt ? [`  --answer ${field}=<value>   Your own; repeat it for several`] : []),
    ]),
  ]
}
