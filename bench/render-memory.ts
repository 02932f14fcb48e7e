// Renders 500 pages and samples memory, then kills the server mid-crawl and looks for browsers. Linux only.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { eventually } from '../test/support/client.ts'
import { spawnServer } from '../test/support/command.ts'
import { serve } from '../test/support/site.ts'
import { treeOf } from './support/processes.ts'
import { percentile, printTable, withScope } from './support/report.ts'

const PAGES = Number(process.argv[2] ?? 500)
const STAGES = 5
const PAGE = `<body><script>fetch('/data' + location.pathname).then((reply) => reply.json()).then((rooms) => {
  document.body.innerHTML = '<h1>' + location.pathname + '</h1>' + rooms.map((room) => '<p>' + room).join('') })</script>`
const DATA = JSON.stringify(Array.from({ length: 500 }, (_, index) => `Room ${index}`))

/** Proportional set size, which counts once what the browser's processes share. */
function megabytesOf(pid: number) {
  return Number(/^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0) / 1024
}

function sample(pid: number) {
  try {
    const [server, ...browser] = treeOf(pid).map(megabytesOf)
    return [{ server, browser: browser.reduce((sum, size) => sum + size, 0) }]
  } catch {
    // A process ended while it was being measured.
    return []
  }
}

function isRunning(pid: number) {
  return existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
}

await withScope(async (scope) => {
  const folder = mkdtempSync(join(tmpdir(), 'gleanery-render-'))
  scope.teardown(() => rmSync(folder, { recursive: true }))
  const site = await serve(scope, ({ url }, response) => response.end(url?.startsWith('/data') ? DATA : PAGE))
  const rendered = () => site.requests.filter((path) => path.startsWith('/data')).length
  const server = await spawnServer(scope, { DATA: folder })
  const pid = server.child.pid as number
  await server.register({
    name: 'drawn',
    fetch: { render: { waitFor: 'h1' } },
    discover: { type: 'sequence', url: `${site.origin}/{id}`, params: { id: { from: 1, to: PAGES } } },
    extract: [{ collection: 'drawn', fields: { name: 'h1' } }],
  })

  const samples = []
  const timer = setInterval(
    () => samples.push(...sample(pid).map((sizes) => ({ ...sizes, at: rendered() }))),
    500,
  )
  const { id } = await server.post('/v1/crawls', { template: 'drawn' })
  await eventually(() => rendered() >= PAGES, 'the last page', 3600).finally(() => clearInterval(timer))
  const { status, pages, records } = await server.ended(id)
  console.log({ status, pages, records })
  const stage = PAGES / STAGES
  printTable(
    Array.from({ length: STAGES }, (_, index) => {
      const within = samples.filter(({ at }) => Math.ceil(at / stage) === index + 1)
      const median = (part: string) =>
        percentile(
          within.map((sizes) => sizes[part]),
          0.5,
        )
      return {
        'Up to page': (index + 1) * stage,
        'Server, MB': median('server'),
        'Browser, MB': median('browser'),
      }
    }),
  )

  await server.post('/v1/crawls', { template: 'drawn' })
  await eventually(() => rendered() >= PAGES + 5, 'the second crawl')
  const [, ...browser] = treeOf(pid)
  await server.stop('SIGKILL')
  await eventually(() => !browser.some(isRunning), 'the browser to exit', 20)
  console.log(`After kill -9, none of the browser's ${browser.length} processes is left.`)
})
