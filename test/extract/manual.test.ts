import { readFileSync } from 'node:fs'
import t from 'tap'
import { parse } from 'yaml'
import { recordsOf } from './support/read.ts'

const manual = ['templates', 'fields', 'formats']
  .map((page) => readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8'))
  .join('\n')
const blocks = [...manual.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, language, code]) => ({
  language,
  code,
}))

t.test('each example in the manual gives the records shown', async (t) => {
  const examples = blocks.flatMap(({ language }, at) =>
    language === 'json' ? [blocks.slice(at - 2, at + 1)] : [],
  )
  t.ok(examples.length >= 5)
  for (const [page, group, records] of examples) {
    t.same(recordsOf(parse(group.code), page.code, { kind: page.language }), JSON.parse(records.code))
  }
})

t.test('the opening template reads a hotel and its rooms', async (t) => {
  const page =
    '<h1 class=hotel-name>Inn</h1><p class=address>4 Via Appia, Rome</p><table class=rooms><tr class=room><td class=type>Twin<td class=price>$90'
  t.same(recordsOf(parse(blocks[0].code).extract, page, { params: { id: 7 } }), [
    { id: 7, name: 'Inn', address: '4 Via Appia, Rome', city: 'Rome' },
    { type: 'Twin', price: 90 },
  ])
})
