import { stringify } from 'yaml'
import { GleaneryError } from '../../errors.ts'
import { readPageArgument, withAuthoring } from '../authoring.ts'
import { applyAnswers, describeProposal, type TrialOptions } from '../questions.ts'

export function run(
  pages: string[],
  { url, template, answer, trial }: { url?: string; template?: string | true } & TrialOptions,
): Promise<void> {
  return withAuthoring(async (authoring) => {
    const { candidates, message } = await authoring.suggest({
      pages: pages.map((page) => readPageArgument(page, url)),
      trial,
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
