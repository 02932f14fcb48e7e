import { errorMessage } from '../../errors.ts'
import { loadTemplate } from '../../service/load-template.ts'
import type { Preview } from '../../service/shapes.ts'
import { describeProblem, readPageArgument, withAuthoring } from '../authoring.ts'
import { readTemplateFile, withFileName } from '../files.ts'
import { type ParamOptions, takeLastValues } from '../params.ts'

export function run(
  file: string,
  pages: string[],
  { url, param = {} }: { url?: string; param?: ParamOptions },
): Promise<void> {
  const params = takeLastValues(param)
  return withAuthoring(async (authoring, models) => {
    const template = await withFileName(file, () => loadTemplate(readTemplateFile(file), models))
    const statuses: Preview['status'][] = []
    for (const page of pages) {
      try {
        const { status, records, problems } = await authoring.preview({
          template,
          params,
          ...readPageArgument(page, url, template.fetch?.charset),
        })
        statuses.push(status)
        if (status === 'failed')
          console.error(`${page}: The template finds no record. If the page really has none, set \`empty\``)
        const lines = Object.entries(records).flatMap(([_collection, list]) =>
          list.map((record) => `${JSON.stringify({ ...record, _collection })}\n`),
        )
        process.stdout.write(lines.join(''))
        for (const problem of problems) console.error(`${page}: ${describeProblem(problem)}`)
      } catch (error) {
        console.error(`${page}: ${errorMessage(error)}`)
        process.exitCode = 1
      }
    }
    if (statuses.every((status) => status === 'failed')) process.exitCode = 1
    else if (statuses.some((status) => status !== 'done')) process.exitCode ??= 2
  })
}
