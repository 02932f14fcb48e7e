import { stringify } from 'yaml'
import { GleaneryError } from '../../errors.ts'
import { readPageArgument, withAuthoring } from '../authoring.ts'

export function run(
  pages: string[],
  { url, template }: { url?: string; template?: string | true },
): Promise<void> {
  return withAuthoring(async (authoring) => {
    const answer = await authoring.suggest({ pages: pages.map((page) => readPageArgument(page, url)) })
    if (answer.message) console.error(answer.message)
    if (template === undefined) return console.log(JSON.stringify(answer, null, 2))
    const candidate = answer.candidates[Number(template) - 1]
    if (!candidate)
      throw new GleaneryError(
        'not_found',
        `There is no such candidate: ${answer.candidates.length} were found`,
      )
    process.stdout.write(stringify(candidate.template))
  })
}
