import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import t from 'tap'
import { keys } from './support/client.ts'
import { spawnServer } from './support/command.ts'
import { scratchFolder } from './support/store.ts'

const root = join(import.meta.dirname, '..')
const read = (file: string) => readFileSync(join(root, file), 'utf8')
const blocksOf = (file: string, language: string) =>
  [...read(file).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code)
const run = promisify(execFile)
const pages = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`)
const documents = ['README.md', 'bench/README.md', ...pages]

t.test('the first template works as written, and so do the queries of the README', async (t) => {
  const demo = await spawnServer(t, { DATA: scratchFolder() }, ['demo'])
  const [, site] = await demo.printed(/sample sites are on (\S+)/)
  const shell = async (script: string) => {
    const env = { PATH: process.env.PATH, API: demo.origin, SITE: site, KEY: keys.admin }
    return (await run('bash', ['-e', '-o', 'pipefail', '-c', script], { env, cwd: scratchFolder() })).stdout
  }
  const output = await shell(blocksOf('docs/first-template.md', 'sh').slice(1).join('\n'))
  t.match(output, '"status":"done"')
  t.match(output, /"data":\{"stays":\{"total":18,.*"price":\d/)

  const queries = blocksOf('README.md', 'sh').find((block) => block.startsWith('curl'))
  t.match(await shell(queries.replaceAll('http://127.0.0.1:4000', demo.origin)), /"_id".*"rooms":\[\{/s)
})

t.test("the library's example works as written", async (t) => {
  const [example] = blocksOf('docs/cli.md', 'js')
  t.equal(
    (await run(process.execPath, ['--input-type=module', '-e', example], { cwd: root, env: {} })).stdout,
    '1200\n',
  )
})

t.test('the README lists every page, and every link leads somewhere', async (t) => {
  t.same(
    pages.filter((page) => !read('README.md').includes(`(${page})`)),
    [],
  )
  const anchorsOf = (file: string) =>
    [...read(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = documents.flatMap((page) =>
    [
      ...read(page)
        .replace(/```.*?```|`[^`]*`/gs, '')
        .matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return existsSync(join(root, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page} ${link}`
    }),
  )
  t.same(broken, [])
})

t.test('every source path that the manual names exists', async (t) => {
  const named = documents.flatMap((page) =>
    [
      ...read(page).matchAll(
        /(?<=[\s`[@]|\.\/)(?:src|test|bench|scripts|schema|templates|\.ci)\/[\w./-]*[\w/]/g,
      ),
    ].map(([path]) => ({ page, path })),
  )
  t.ok(named.length > 50)
  t.same(
    named.filter(({ path }) => !existsSync(join(root, path))),
    [],
  )
})

t.test('every setting is documented', async (t) => {
  const names = [...read('src/settings.ts').matchAll(/\('([A-Z_]+)'/g)].map(([, name]) => `GLEANERY_${name}`)
  t.ok(names.length > 10)
  t.same(
    names.filter((name) => !read('docs/operations.md').includes(name)),
    [],
  )
})
