import { stringify } from 'yaml'
import { errorFromIssues, GleaneryError, type Issue } from '../../errors.ts'
import { coerceToSchema } from '../../template/checks/coerce.ts'
import { FetchOptions } from '../../template/format/fetch.ts'
import { readTemplate } from '../../template/read.ts'
import { readPageArgument, withAuthoring } from '../authoring.ts'
import { applyAnswers, describeProposal, type TrialOptions } from '../questions.ts'

function readFetchOptions(json: string): FetchOptions {
  const issues: Issue[] = []
  const options = coerceToSchema(FetchOptions, readTemplate(json, 'json').value, '--fetch', issues)
  if (issues.length > 0) throw errorFromIssues('bad_request', issues)
  return options as FetchOptions
}

export function run(
  pages: string[],
  {
    url,
    template,
    answer,
    trial,
    fetch,
  }: { url?: string; fetch?: string; template?: string | true } & TrialOptions,
): Promise<void> {
  return withAuthoring(async (authoring) => {
    const { candidates, message } = await authoring.suggest({
      pages: pages.map((page) => readPageArgument(page, url)),
      trial,
      fetch: fetch === undefined ? undefined : readFetchOptions(fetch),
    })
    if (message) console.error(message)
    const index = Number(template ?? 1) - 1
    const chosen = candidates[index] && applyAnswers(candidates[index], answer)
    for (const line of chosen ? describeProposal(chosen) : []) console.error(line)
    if (template === undefined)
      return console.log(
        JSON.stringify({ candidates: chosen ? candidates.with(index, chosen) : [], message }, null, 2),
      )
    if (!chosen)
      throw new GleaneryError('not_found', `There is no such candidate: ${candidates.length} were found`)
    process.stdout.write(stringify(chosen.template))
  })
}
