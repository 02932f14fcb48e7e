import { readFileSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { isUndefined, omitBy } from 'es-toolkit'
import { stringify } from 'yaml'
import { errorFromIssues, type Issue } from '../../errors.ts'
import { type LearnReport, LearnRequest } from '../../induce/examples/shapes.ts'
import { coerceToSchema } from '../../template/checks/coerce.ts'
import { isObject } from '../../template/path.ts'
import { detectFileFormat, readTemplate, withLineNumbers } from '../../template/read.ts'
import { readPageArgument, withAuthoring } from '../authoring.ts'
import { withFileName } from '../files.ts'
import { applyAnswers, describeProposal, type TrialOptions } from '../questions.ts'

/** The file is a request of POST /v1/learn in which a page may also be a `file`, relative to this one. */
function readRequestFile(file: string, options: Record<string, unknown>): LearnRequest {
  const source = readTemplate(readFileSync(file), detectFileFormat(file))
  const withPage = (entry: unknown): unknown => {
    if (!isObject(entry) || typeof entry.file !== 'string') return entry
    const { file: page, ...rest } = entry
    return { ...readPageArgument(resolve(dirname(file), page)), ...rest }
  }
  const request: Record<string, unknown> = {
    ...(isObject(source.value) && source.value),
    ...omitBy(options, isUndefined),
  }
  for (const list of ['examples', 'pages'])
    if (Array.isArray(request[list])) request[list] = request[list].map(withPage)
  return withLineNumbers(source, () => {
    const issues: Issue[] = []
    const conformed = coerceToSchema(LearnRequest, request, '', issues)
    if (issues.length > 0) throw errorFromIssues('examples_invalid', issues)
    return conformed as LearnRequest
  })
}

function listWarnings({ fields, notFound, warnings }: LearnReport): string[] {
  return [
    ...notFound.map(
      ({ example, field, value }) =>
        `examples[${example}]: ${field}: ${JSON.stringify(value)} is not on the page`,
    ),
    ...fields
      .filter(({ status }) => status !== 'sure')
      .map(({ field, status, reasons }) => `${field} is ${status}: ${reasons.join('; ')}`),
    ...warnings,
  ]
}

export function run(
  file: string,
  { method, template, answer: answers, trial }: { method?: string; template?: true } & TrialOptions,
): Promise<void> {
  return withAuthoring(async (authoring) => {
    const learned = await withFileName(file, () => authoring.learn(readRequestFile(file, { method, trial })))
    const answer = applyAnswers(learned, answers)
    for (const line of [...listWarnings(answer.report), ...describeProposal(answer)]) console.error(line)
    process.stdout.write(template ? stringify(answer.template) : `${JSON.stringify(answer, null, 2)}\n`)
  })
}
