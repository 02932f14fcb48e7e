// Runs a workload with Crawlee. Arguments: the workload's file, the file for its records, and Crawlee's folder.
import { createWriteStream, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

const [workloadFile, recordsFile, folder] = process.argv.slice(2)
const { CheerioCrawler, Configuration, log } = createRequire(join(folder, 'index.js'))('@crawlee/cheerio')
const { parts, connections } = JSON.parse(readFileSync(workloadFile, 'utf8'))
const records = createWriteStream(recordsFile)
const queued = new Set(parts.flatMap(({ urls }) => urls))
let pages = 0

function read(find, fields) {
  const textOf = (matches) => (matches.length > 0 ? matches.first().text() : null)
  return Object.fromEntries(Object.entries(fields).map(([name, css]) => [name, textOf(find(css))]))
}

async function requestHandler({ $, request: { url, userData }, addRequests }) {
  const { fields, rows, match = '', follow } = parts[userData.part]
  pages++
  if (url.match(match)) {
    const children =
      rows &&
      $(rows.each)
        .toArray()
        .map((row) => read((css) => $(row).find(css), rows.fields))
    records.write(`${JSON.stringify({ url, values: read($, fields), rows: children })}\n`)
  }
  if (!follow) return
  const links = $('a[href]')
    .toArray()
    .map(({ attribs }) => new URL(attribs.href, url).href)
  const fresh = links.filter((link) => !queued.has(link) && link.match(follow) && queued.add(link))
  await addRequests(fresh.map((link) => ({ url: link, userData })))
}

log.setLevel(log.LEVELS.ERROR)
const options = {
  requestHandler,
  minConcurrency: connections,
  maxConcurrency: connections,
  useSessionPool: false,
  persistCookiesPerSession: false,
}
const crawler = new CheerioCrawler(options, new Configuration({ persistStorage: false }))
const began = { time: performance.now(), cpu: process.cpuUsage() }
await crawler.addRequests(
  parts.flatMap(({ urls }, part) => urls.map((url) => ({ url, userData: { part } }))),
  { batchSize: queued.size },
)
await crawler.run()
await new Promise((resolve) => records.end(resolve))
const { user, system } = process.cpuUsage(began.cpu)
const seconds = (performance.now() - began.time) / 1000
console.log(
  JSON.stringify({
    pages,
    seconds,
    cpuSeconds: (user + system) / 1e6,
    peakMb: process.resourceUsage().maxRSS / 1024,
  }),
)
