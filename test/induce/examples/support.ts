import { builtInModels } from '../../../src/discover/models.ts'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { learn } from '../../../src/induce/examples/learn.ts'
import { checkTemplate } from '../../../src/template/check.ts'

export function pageOf(body: string, path = 'hotel/1.html', lang = 'en') {
  const text = `<!doctype html><html lang="${lang}"><title>Inns</title><nav><a href="/">Home</a></nav>${body}`
  return { url: `https://inns.example/${path}`, kind: 'html' as const, text }
}

/** Reads a page as a crawl would, with the template checked as it is when registered. */
export function rowsOf(template, page) {
  const checked = checkTemplate(JSON.parse(JSON.stringify(template)), (type) => builtInModels.get(type))
  return compileTemplate(checked)
    .read(page)
    .records.map(({ values }) => values)
}

/** Learns from `[markup, ...records]` examples. */
export function learnFrom(examples, { pages = [], lang = 'en', ...options } = {}) {
  const asPage = (body, index) =>
    typeof body === 'string' ? pageOf(body, `hotel/${index}.html`, lang) : body
  const { template, report, questions } = learn({
    examples: examples.map(([body, ...records], index) => ({ page: asPage(body, index), records })),
    pages: pages.map((body, index) => asPage(body, index + 10)),
    ...options,
  })
  const [group] = template.extract
  return {
    template,
    report,
    questions,
    group,
    fields: group.fields,
    read: (body) => rowsOf(template, asPage(body, 99)),
  }
}
