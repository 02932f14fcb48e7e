// Crawls a folder of HTML that was written by others, and compares the pages found with wget's.
// The default is the manual in Debian's postgresql-doc package; another folder may be the argument.
import { execFile } from 'node:child_process'
import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import fastifyStatic from '@fastify/static'
import Fastify from 'fastify'
import { spawnServer } from '../test/support/command.ts'
import { printTable, withScope } from './support/report.ts'

const WGET_SAW_BROKEN_LINKS = 8

function manualFolder() {
  const name = readdirSync('/usr/share/doc').find((entry) => /^postgresql-doc-\d+$/.test(entry))
  if (!name) throw new Error('Install postgresql-doc, or name a folder with an index.html')
  return join('/usr/share/doc', name, 'html')
}

async function pagesByWget(start: string, folder: string) {
  const options = ['--recursive', '--level=inf', '--quiet', '--no-proxy', '--no-host-directories']
  await promisify(execFile)('wget', [...options, `--directory-prefix=${folder}`, start]).catch((error) => {
    if (error.code !== WGET_SAW_BROKEN_LINKS) throw error
  })
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  return new Set(files.filter((file) => file.endsWith('.html')).map((file) => `/${file}`))
}

async function pagesByGleanery(scope, start: string, folder: string) {
  const server = await spawnServer(scope, { DATA: folder })
  const extract = [{ collection: 'pages', fields: { title: 'title' } }]
  await server.register({ name: 'manual', discover: { type: 'links', start }, extract })
  const { status, stoppedBecause, pages } = await server.crawl('manual')
  console.error({ status, stoppedBecause, pages })
  const records = await server.records('pages')
  return new Set(records.map(({ _meta }) => decodeURIComponent(new URL(_meta.url).pathname)))
}

await withScope(async (scope) => {
  const scratch = mkdtempSync(join(tmpdir(), 'gleanery-real-site-'))
  scope.teardown(() => rmSync(scratch, { recursive: true }))
  const site = Fastify({ forceCloseConnections: true }).register(fastifyStatic, {
    root: process.argv[2] ?? manualFolder(),
  })
  scope.teardown(() => site.close())
  const start = `${await site.listen({ host: '127.0.0.1', port: 0 })}/index.html`

  const wget = await pagesByWget(start, join(scratch, 'wget'))
  const gleanery = await pagesByGleanery(scope, start, join(scratch, 'data'))
  const rows = [
    { Crawler: 'wget', Pages: wget.size, 'Only here': [...wget].filter((page) => !gleanery.has(page)) },
    {
      Crawler: 'Gleanery',
      Pages: gleanery.size,
      'Only here': [...gleanery].filter((page) => !wget.has(page)),
    },
  ]
  printTable(rows)
  if (rows.some((row) => row['Only here'].length > 0)) process.exitCode = 1
})
