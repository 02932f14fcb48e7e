import { readFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { learn } from '../../../src/induce/examples/learn.ts'

const manual = readFileSync(new URL('../../../docs/running-text.md', import.meta.url), 'utf8')
const block = (language) => manual.split(`\`\`\`${language}\n`)[1].split('```')[0]
const pageOf = (text) => ({ url: 'https://inns.example/', text, kind: 'text' as const })

t.test("the manual's hotel descriptions give the record that it shows", async (t) => {
  const request = parse(block('yaml'))
  const examples = request.examples.map(({ text, records }) => ({ page: pageOf(text), records }))
  const { template, report } = learn({ ...request, examples })
  const [record] = compileTemplate(template).read(pageOf(block('text'))).records
  t.strictSame({ ...record.values }, JSON.parse(block('json')))
  t.same(
    report.fields.map(({ status }) => status),
    ['unsure', 'unsure'],
  )
})
