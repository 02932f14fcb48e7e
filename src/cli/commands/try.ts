import { loadTemplate } from '../../service/load-template.ts'
import { withAuthoring } from '../authoring.ts'
import { readTemplateFile, withFileName } from '../files.ts'

export function run(file: string): Promise<void> {
  return withAuthoring(async (authoring, models) => {
    const template = await withFileName(file, () => loadTemplate(readTemplateFile(file), models))
    const trial = await authoring.tryTemplate(template)
    console.log(JSON.stringify(trial, null, 2))
    if (trial.collections.every(({ records }) => records === 0)) process.exitCode = 1
  })
}
