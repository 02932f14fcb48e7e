import { openTask } from '../../document/open.ts'
import { compileTemplate } from '../../extract/compile.ts'
import type { DetailExtraction, Extraction, Page } from '../../extract/types.ts'
import type { Evidence } from '../../induce/discovery/types.ts'
import { type Extension, extendTemplate } from '../../induce/examples/extend.ts'
import type { LearnInput } from '../../induce/examples/types.ts'
import type { Template } from '../../template/format/template.ts'
import { serveTasks } from '../../threads/tasks.ts'
import { learnForCrawl, suggestForCrawl } from './csv-pages.ts'
import { trialTasks } from './trial/tasks.ts'

const tasks = {
  open: openTask,
  suggest: ({ pages, evidence }: { pages: Page[]; evidence?: Evidence }) => suggestForCrawl(pages, evidence),
  learn: learnForCrawl,
  extend: ({ input, extension }: { input: LearnInput; extension: Extension }) =>
    extendTemplate(learnForCrawl, input, extension),
  ...trialTasks,
  read: ({ template, page }: { template: Template; page: Page }): Extraction =>
    compileTemplate(template).read(page),
  readDetails(
    { template, pages }: { template: Template; pages: { page: Page; group: number }[] },
    nextStep: () => void,
  ): DetailExtraction[] {
    const extractor = compileTemplate(template)
    return pages.map(({ page, group }) => {
      nextStep()
      return extractor.readDetail(page, group)
    })
  },
}

export type AuthoringTasks = typeof tasks
export type RunTask = <Name extends keyof AuthoringTasks>(
  name: Name,
  input: Parameters<AuthoringTasks[Name]>[0],
  timeoutMs?: number,
) => Promise<Awaited<ReturnType<AuthoringTasks[Name]>>>

export default serveTasks(tasks)
