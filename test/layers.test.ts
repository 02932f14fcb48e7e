import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import t from 'tap'

const source = join(import.meta.dirname, '../src')
/** A part may import only from itself and from the rows above it. */
const layers = [
  ['errors', 'credentials', 'instantsearch'],
  ['types'],
  ['settings', 'log', 'threads', 'template'],
  ['document'],
  ['extract', 'query', 'match'],
  ['fetch', 'induce'],
  ['discover'],
  ['store'],
  ['search', 'export'],
  ['crawl', 'demo'],
  ['service'],
  ['api'],
  ['app', 'console'],
  ['cli', 'index'],
]
const partOf = (file: string) => relative(source, file).split(sep)[0].replace(/\.ts$/, '')
const layerOf = (part: string) => layers.findIndex((parts) => parts.includes(part))

const imports = readdirSync(source, { recursive: true, encoding: 'utf8' })
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => {
    const path = join(source, file)
    return [...readFileSync(path, 'utf8').matchAll(/(?:from|import\(?) ?'([^']+)'/g)].map(([, target]) => ({
      file,
      target,
      path: target.startsWith('.') ? relative(source, join(dirname(path), target)) : target,
      from: partOf(path),
      to: target.startsWith('.') ? partOf(join(dirname(path), target)) : undefined,
    }))
  })

t.test('imports run one way', async (t) => {
  t.ok(imports.length > 100)
  t.same(
    imports.filter(
      ({ from, to }) => layerOf(from) < 0 || (to && to !== from && layerOf(to) >= layerOf(from)),
    ),
    [],
  )
})

t.test('extraction and induction touch no network, store or server', async (t) => {
  const pure = imports.filter(({ from }) => ['document', 'extract', 'induce', 'match'].includes(from))
  t.same(
    pure.filter(
      ({ to, target }) => to === 'fetch' || /^(undici|fastify|kysely|node:(fs|net|http))/.test(target),
    ),
    [],
  )
})

t.test('only the store knows SQL', async (t) => {
  t.same(
    imports.filter(({ from, target }) => from !== 'store' && target === 'kysely'),
    [],
  )
  // A context's query builder can be used without an import.
  const buildsQuery = /\.(?:selectFrom|insertInto|updateTable|deleteFrom|insertRows|selectWithin)\(|\.db\./
  const outside = new Set(imports.flatMap(({ from, file }) => (from === 'store' ? [] : file)))
  t.same(
    [...outside].filter((file) => buildsQuery.test(readFileSync(join(source, file), 'utf8'))),
    [],
  )
})

t.test('the policies of a crawl do no I/O', async (t) => {
  const policies = new Set(
    imports.flatMap(({ file }) => (file.startsWith(join('crawl', 'policy')) ? file : [])),
  )
  t.ok(policies.size > 5)
  t.same(
    [...policies].filter((file) => /\basync\b|\bPromise\b/.test(readFileSync(join(source, file), 'utf8'))),
    [],
  )
})

t.test('the fast HTML route is private, but for its entry point', async (t) => {
  const folder = join('document', 'fast-html')
  const entered = imports.filter(({ file, path }) => path.startsWith(folder) && !file.startsWith(folder))
  t.same([...new Set(entered.map(({ path }) => path))], [join(folder, 'index.ts')])
  t.same([...new Set(entered.map(({ from }) => from))], ['document'])
})
