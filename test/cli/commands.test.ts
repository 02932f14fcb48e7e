import { execFileSync } from 'node:child_process'
import { closeSync, constants, openSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { parse, stringify } from 'yaml'
import { runCommand, spawnServer } from '../support/command.ts'
import { innPage, innPages, innTemplate, listPage, mutableSite, range } from '../support/mutable-site.ts'
import { scratchFolder } from '../support/store.ts'

const cwd = scratchFolder()
const write = (name: string, content: string) => writeFileSync(join(cwd, name), content)
const gleanery = (line: string) => runCommand(line.split(' '), {}, { cwd })
const linesOf = (text: string) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const site = await mutableSite(t, innPages(3))
write('inns.yaml', stringify(innTemplate('inns', site.origin, 3)))
for (const id of range(1, 3)) write(`${id}.html`, innPage(id))

t.test('extract prints JSON Lines from files and addresses, and goes on past a bad page', async (t) => {
  const { code, stdout, stderr } = await gleanery(`extract inns.yaml 1.html absent.html ${site.origin}/inn/2`)
  t.match(
    linesOf(stdout).filter((record) => record._collection === 'inns'),
    [{ name: 'Inn 1', stars: 2 }, { id: 2 }],
  )
  t.match(stderr, /absent\.html/)
  t.equal(code, 1)
})

t.test('a fault in a template names the file and the line', async (t) => {
  write('bad.yaml', readFileSync(join(cwd, 'inns.yaml'), 'utf8').replace('each:', 'eahc:'))
  t.match(await gleanery('extract bad.yaml 1.html'), {
    code: 1,
    stdout: /^$/,
    stderr: /bad\.yaml: line \d+.*"each"/,
  })
})

t.test('crawl fills the data folder, and export reads it', async (t) => {
  t.match(await gleanery('export inns'), { code: 1, stderr: /no store/ })
  const crawl = await gleanery('crawl inns.yaml')
  t.match(
    { code: crawl.code, ...JSON.parse(crawl.stdout) },
    { code: 0, status: 'done', records: { added: 9 } },
  )
  const { stdout } = await gleanery('export inns_rooms -f jsonl --sort=-price -w {"price":{"gt":81}}')
  t.same(
    linesOf(stdout).map(({ price }) => price),
    [83, 82],
  )
  const related = await gleanery(
    'export inns_rooms -f jsonl --sort=-price --distinct parent._meta.template --include parent',
  )
  t.match(linesOf(related.stdout), { length: 1, 0: { price: 83, parent: { name: 'Inn 3' } } })
  t.match(linesOf((await gleanery('export inns -f jsonl -q 1')).stdout), { length: 1, 0: { name: 'Inn 1' } })
  await gleanery('export inns -o inns.csv')
  t.match(readFileSync(join(cwd, 'inns.csv'), 'utf8'), /Inn 3/)
})

t.test('an export through a link fills the file behind it, which stays private', async (t) => {
  const file = join(cwd, 'private.csv')
  writeFileSync(file, '', { mode: 0o600 })
  symlinkSync(file, join(cwd, 'link.csv'))
  await gleanery('export inns -o link.csv')
  t.match(readFileSync(file, 'utf8'), /Inn 3/)
  t.equal(statSync(file).mode & 0o777, 0o600)
})

t.test('an export to a named pipe reaches its reader', async (t) => {
  execFileSync('mkfifo', ['pipe'], { cwd })
  const reader = openSync(join(cwd, 'pipe'), constants.O_RDONLY | constants.O_NONBLOCK)
  t.teardown(() => closeSync(reader))
  await gleanery('export inns -o pipe')
  t.match(readFileSync(reader, 'utf8'), /Inn 3/)
})

t.test('a page after --template is not taken for a number in silence', async (t) => {
  t.match(await gleanery('suggest --template 1.html 2.html'), { code: 1, stderr: /after the pages/ })
})

t.test('suggest and learn write templates that extract can use', async (t) => {
  write('list.html', listPage(range(1, 9)))
  write('suggested.yaml', (await gleanery('suggest list.html --template')).stdout)
  t.equal(linesOf((await gleanery('extract suggested.yaml list.html')).stdout).length, 9)

  const examples = [1, 2].map((id) => ({
    file: `${id}.html`,
    records: [{ name: `Inn ${id}`, stars: id + 1 }],
  }))
  write('examples.yaml', stringify({ name: 'inns', examples }))
  const { stdout } = await gleanery('learn examples.yaml --template')
  t.equal(parse(stdout).name, 'inns')
  write('learned.yaml', stdout)
  t.match(linesOf((await gleanery('extract learned.yaml 3.html')).stdout), [{ name: 'Inn 3', stars: 4 }])
})

t.test('a bad setting is named', async (t) => {
  t.match(await runCommand(['serve'], { PORT: 'eighty' }), { code: 1, stderr: /GLEANERY_PORT must be/ })
})

t.test('the demo crawls its sites and serves them to anyone', async (t) => {
  const demo = await spawnServer(t, { DATA: scratchFolder() }, ['demo'])
  const { body } = await demo.call('GET', '/v1/collections', undefined, { key: null })
  t.same(
    body.collections.filter(({ count }) => count > 0).map(({ name }) => name),
    ['flights', 'hotels', 'rates', 'rooms'],
  )
  t.same(
    (await demo.get('/v1/crawls')).crawls.map(({ status, problemCount }) => [status, problemCount]),
    Array(5).fill(['done', 0]),
  )
  t.match(demo.output.stdout, /"_converted"/)

  // Each site's id gives away which of the sample hotels a record is.
  const findHotel = { hotels: (id) => id, roam: (id) => (id - 7000) / 3, merlion: (id) => id - 400 }
  const links = (await demo.records('hotels')).map(({ id, _entity, _meta }) => [
    findHotel[_meta.template](id),
    _entity,
  ])
  const [hotels, entities, pairs] = [([hotel]) => hotel, ([, entity]) => entity, String].map(
    (key) => new Set(links.map(key)).size,
  )
  t.equal(pairs, entities, 'no entity holds two hotels')
  t.ok(entities < hotels * 1.1, `${links.length} records of ${hotels} hotels are ${entities} entities`)
  t.equal((await demo.stop('SIGINT')).code, 0)
})

t.test('extract tells by its exit code whether it read everything', async (t) => {
  const extract = [
    { collection: 'rows', each: 'li', key: ['name'], empty: 'No rows', fields: { name: 'b', price: 'i' } },
  ]
  const files = {
    'rows.json': JSON.stringify({ name: 'rows', discover: { type: 'links', start: site.origin }, extract }),
    'whole.html': '<li><b>A</b><i>1</i>',
    'empty.html': 'No rows',
    'clash.html': '<li><b>A</b><i>1</i><li><b>A</b><i>2</i>',
    'other.html': '<p>Welcome',
  }
  for (const [name, text] of Object.entries(files)) write(name, text)
  t.match(await gleanery('extract rows.json whole.html empty.html'), { code: 0 })
  t.match(await gleanery('extract rows.json clash.html'), { code: 2, stderr: /same key/ })
  t.match(await gleanery('extract rows.json whole.html other.html'), {
    code: 2,
    stderr: /other\.html: .*no record/,
  })
  t.match(await gleanery('extract rows.json other.html'), { code: 1 })
})
