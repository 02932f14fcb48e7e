import assert from 'node:assert/strict'
import { builtInModels } from '../../../src/discover/models.ts'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { suggest } from '../../../src/induce/suggest/suggest.ts'
import { checkTemplate } from '../../../src/template/check.ts'

const WORDS = 'amber birch cedar delta ember fjord grove heron iris juniper kestrel lotus maple'.split(' ')

export const wordOf = (n: number) => WORDS[n % WORDS.length]
export const nameOf = (n: number) => `The ${wordOf(n)} ${wordOf(n * 5 + 3)} house`
export const times = (count: number, write: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n)).join('')

export const MENU = `<nav><ul>${times(8, (n) => `<li><a href="/menu/${n}">${wordOf(n)}</a></li>`)}</ul></nav>`

export function pageOf(text: string, path = '/', kind = 'html') {
  return { url: `https://www.acme.example${path}`, text, kind }
}

export function recordsOf(template, page) {
  return compileTemplate(template)
    .read(page)
    .records.filter(({ group }) => group === 0)
    .map(({ values }) => values)
}

/** Suggests, and holds every candidate to its promise: a valid template that gives the records shown. */
export function suggestChecked(pages) {
  const answer = suggest(pages)
  for (const { template, records } of answer.candidates) {
    const checked = checkTemplate(JSON.parse(JSON.stringify(template)), (type) => builtInModels.get(type))
    assert.deepEqual(recordsOf(checked, pages[0]), records)
  }
  return answer
}

/** The best candidate for some texts or pages, of one kind if that is given. */
export function best(given, kind?: string) {
  const pages = [given]
    .flat()
    .map((page, n) => (typeof page === 'string' ? pageOf(page, `/inns/${n + 11}.html`) : page))
  const candidate = suggestChecked(pages).candidates.find((each) => kind === undefined || each.kind === kind)
  assert.ok(candidate, 'nothing was found')
  return { ...candidate, group: candidate.template.extract[0] }
}
