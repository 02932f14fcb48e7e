import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { compareRecords } from '../../src/template/tests/compare.ts'
import { runCommand } from '../support/command.ts'
import { mutableSite } from '../support/mutable-site.ts'
import { scratchFolder } from '../support/store.ts'

const cwd = scratchFolder()
mkdirSync(join(cwd, 'site'))
const write = (name: string, content: string) => writeFileSync(join(cwd, 'site', name), content)
const read = (name: string) => readFileSync(join(cwd, 'site', name), 'utf8')
const test = (line: string) => runCommand(['test', ...line.split(' ')], {}, { cwd })

const page = (price: string) => `<li><b>007</b><i>${price}</i><li><b>Mill: "old", #2</b><i>80</i>`
const head = `# Inns\nname: inns\nlocale: en\ndiscover: {type: links, start: "https://inns.example/"}\n`
const groups = `extract:
  - collection: inns
    each: li   # one for each
    key: [name]
    fields: { name: b, price: { css: i, type: number }, seen: { crawl: time } }
`
const templates = {
  'inns.yaml': head + groups,
  'windows.yaml': `\ufeff${head}tests: []\n# What to read\n${groups}`.replaceAll('\n', '\r\n'),
  'inns.json': `{
  // Inns
  "name": "inns", "locale": "en", "discover": { "type": "links", "start": "https://inns.example/" },
  "extract": [{ "collection": "inns", "each": "li", "fields": { "name": "b", "price": { "css": "i", "type": "number" } } }]
}`,
  'inns.xml': `<template><key>inns</key><locale>en</locale><type>links</type><link>https://inns.example/</link>
  <props><group table="inns" type="0" each="li"><prop field="name" css="b"/><prop field="price" css="i" type="number"/></group></props>
</template>`,
}
const all = Object.keys(templates)
  .map((name) => `site/${name}`)
  .join(' ')

t.test('every bundled template passes a test of its own', async (t) => {
  const folder = join(import.meta.dirname, '../../templates')
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (file) => file.includes('.') && !file.startsWith('pages'),
  )
  const { code, stdout } = await runCommand(['test', ...files], {}, { cwd: folder })
  t.same(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.replace(/: .*/, '')),
    files.map((file) => `ok      ${file}`),
  )
  t.equal(code, 0)
})

t.test(
  'a test is written from a page, fails when a value changes, and is updated, in every syntax',
  async (t) => {
    for (const [name, text] of Object.entries(templates)) write(name, text)
    write('a&b.html', page('1,200.50'))
    t.match(await test('site/inns.yaml'), { code: 1, stdout: /has no `tests`/ })
    t.match(await test(`${all} --add site/a&b.html -p city=Leeds`), { code: 0 })
    t.match(await test(all), { code: 0, stdout: /^(ok .*\n){4}$/ })
    t.ok(read('inns.yaml').startsWith(templates['inns.yaml']))
    t.match(read('inns.yaml'), '- { name: "007", price: 1200.5 }')
    t.match(read('windows.yaml'), /price: 80 }\r\n# What to read\r\nextract/)
    t.match(read('inns.json'), '// Inns')

    write('a&b.html', page('on request'))
    const failed = await test(all)
    t.equal(failed.code, 1)
    t.equal(
      failed.stdout.match(/inns\[0\]\.price: expected 1200.5, got null\n {2}problem: inns.price/g)?.length,
      4,
    )
    t.match(await test(`${all} --update`), { code: 0, stdout: /^written/ })
    t.match(await test(all), { code: 0 })
    t.match(read('windows.yaml'), /price: null }\r\n.*\r\n# What to read\r\nextract/)

    const before = read('inns.yaml')
    write('a&b.html', '<p>Access denied')
    t.match(await test('site/inns.yaml --update'), { code: 1, stdout: /finds no record/ })
    t.equal(read('inns.yaml'), before)
  },
)

t.test('a page may be a URL, and a fault in one test or template stops no other', async (t) => {
  const { origin } = await mutableSite(t, { '/': page('5') })
  write('bad.yaml', `${head}${groups}tests: [{ records: [] }]`)
  write(
    'mixed.yaml',
    `${head}${groups}tests:
  - { file: absent.html, records: [] }
  - { url: "${origin}/", records: expected.yaml }
  # The dearer one first
  - { url: "${origin}/", records: [{ price: 80.0 }, { name: "007" }] }
  - { url: "${origin}/" }
  - { url: "${origin}/", records: mixed.yaml }
`,
  )
  const outcomes = ({ stdout }) => stdout.match(/^\w+/gm)
  const first = await test('site/bad.yaml site/none.yaml site/mixed.yaml')
  t.same(outcomes(first), ['FAILED', 'FAILED', 'FAILED', 'FAILED', 'ok', 'FAILED', 'FAILED'])
  t.match(
    first.stdout,
    /line 10.*needs a `file` or a `url`.*none\.yaml.*absent\.html.*expected\.yaml.*no `records`/s,
  )
  const updated = await test('site/mixed.yaml -u')
  t.same(outcomes(updated), ['FAILED', 'written', 'ok', 'written', 'FAILED'])
  t.match(updated.stdout, /file of its own/)
  t.match(read('mixed.yaml'), '# The dearer one first')
  t.same(outcomes(await test('site/mixed.yaml')), ['FAILED', 'ok', 'ok', 'ok', 'FAILED'])
})

t.test('differences name the record and the field', async (t) => {
  const actual = {
    inns: [
      { name: 'A', stars: 3 },
      { name: 'B', stars: 4 },
    ],
    rooms: [{ at: { lat: 1, lng: 2 } }],
  }
  const cases = [
    [[{ stars: 4 }, { name: 'A' }, { _collection: 'rooms', at: { lng: 2, lat: 1 } }], []],
    [{ inns: [{}, { name: 'A', stars: 3 }] }, []],
    [
      [
        { name: 'B', stars: '4' },
        { name: 'A', star: null },
      ],
      ['inns[0].stars: expected "4", got 4', 'inns[1].star: expected null, got no such field'],
    ],
    [[{ name: 'B' }], ['inns: expected 1, got 2 records', 'inns: unexpected {"name":"A","stars":3}']],
    [
      [{ name: 'A' }, { name: 'B' }, { name: 'B' }],
      ['inns: expected 3, got 2 records', 'inns[2]: missing {"name":"B"}'],
    ],
  ]
  for (const [expected, lines] of cases) t.same(compareRecords(expected, actual), lines)
  t.match(compareRecords({ room: [] }, actual), [/not a collection.*rooms/])
  for (const none of [[], {}]) t.equal(compareRecords(none, actual).length, 5)
  const many = (stars) => ({ inns: Array.from({ length: 50 }, (_, id) => ({ id, stars })) })
  t.match(compareRecords(many(1), many(2)), { length: 21, 20: 'inns: 30 more records differ' })
})
