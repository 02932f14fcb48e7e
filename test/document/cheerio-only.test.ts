// The tests of extraction once more, with the fast route turned off, so that cheerio parses and selects everything.
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import t from 'tap'

process.env.GLEANERY_FAST_HTML = 'off'
const { compileFastQuery, openFast } = await import('../../src/document/fast-html/index.ts')
const { parseSelectorList } = await import('../../src/document/selector-syntax.ts')

const files = ['../extract', '.']
  .map((folder) => join(import.meta.dirname, folder))
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file)),
  )
  .filter((file) => file.endsWith('.test.ts') && !/(?:fast-html.[\w-]+|cheerio-only)\.test\.ts$/.test(file))

// tap ends the file once no test is left to run, so this one lasts until all the others are queued.
const loading = Promise.all(files.map((file) => import(pathToFileURL(file).href)))
t.test('the fast route is off', async (t) => {
  t.ok((await loading).length > 15)
  t.equal(openFast(Buffer.from('<p>a')), undefined)
  t.equal(compileFastQuery(parseSelectorList('p', 'search'), false), undefined)
})
