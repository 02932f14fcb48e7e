// A crawl reads CSV as a table only for a template that asks for one. So what is induced from that table must ask.
import { isConvertedFile } from '../../document/sheet/to-html.ts'
import { GleaneryError } from '../../errors.ts'
import type { Page } from '../../extract/types.ts'
import { learn } from '../../induce/examples/learn.ts'
import { suggest } from '../../induce/suggest/suggest.ts'
import { readsTables } from '../../template/reads-tables.ts'

const isCsv = ({ source }: Page): boolean => source !== undefined

function toPlainText(page: Page): Page {
  return page.source === undefined ? page : { ...page, kind: 'text', text: page.source, source: undefined }
}

export const suggestForCrawl: typeof suggest = (pages, evidence) => {
  const suggestions = suggest(pages, evidence)
  if (!pages.some(isConvertedFile)) return suggestions
  // The sheets of a workbook also look like a list of records, but its data is in the tables.
  const candidates = suggestions.candidates.filter(({ template }) =>
    template.extract.some(({ table }) => table),
  )
  if (candidates.length > 0) return { ...suggestions, candidates }
  return pages.some(isCsv) ? suggest(pages.map(toPlainText)) : suggestions
}

/** Learns from the file's table, and failing that from its text. */
export const learnForCrawl: typeof learn = (request) => {
  const { examples, pages = [] } = request
  if (!examples.some(({ page }) => isCsv(page))) return learn(request)
  try {
    const learned = learn(request)
    if (readsTables(learned.template.extract)) return learned
  } catch (error) {
    if (!(error instanceof GleaneryError)) throw error
  }
  return learn({
    ...request,
    examples: examples.map((example) => ({ ...example, page: toPlainText(example.page) })),
    pages: pages.map(toPlainText),
  })
}
