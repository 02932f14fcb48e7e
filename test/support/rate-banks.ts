// Replays the recorded responses of corpus `rate-banks` to the templates in templates/rates/.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { bytesOf, truthOf } from './corpus.ts'
import { serve } from './site.ts'

const mas = (name: string) => `ctl00$ContentPlaceHolder1$${name}DropDownList`

/** For each bank, the crawl's `params` that ask for the days that were recorded. */
export const recordedParams = {
  banguat: { start: '2026-03-01', end: '2026-03-20' },
  bbk: { startPeriod: '1998-12-21' },
  bdp: { obs_since: '1998-12-28' },
  boa: {},
  boc: { start_date: '2026-03-12' },
  boe: { Datefrom: '2026-03-17', Dateto: '2026-03-20' },
  boj: { startDate: '2026-03-01', endDate: '2026-03-31' },
  boja: {},
  bota: { dateFrom: '2026-05-19', dateTo: '2026-05-19' },
  brb: {},
  cbe: { start: '2026-04-01', end: '2026-04-09' },
  cbk: {},
  cbsl: { start: '2025-05-15', end: '2025-05-19' },
  ecb: { startPeriod: '2026-02-17' },
  imf: { SelectDate: '2026-03-31' },
  mas: Object.fromEntries(
    ['StartYear', 'StartMonth', 'EndYear', 'EndMonth'].map((name) => [mas(name), '2026-03-01']),
  ),
  mnb: { start: '2025-03-24', end: '2025-03-28' },
  nbk: { fdate: ['2026-04-01', '2026-04-02', '2026-04-03'] },
  nbp: { start: '2026-03-01', end: '2026-03-05' },
  nrb: { from: '2026-04-01', to: '2026-04-05' },
  nrbt: {},
  rba: {},
  sbi: { DagsFra: '2026-03-24', DagsTil: '2026-03-28' },
}

const listPairs = (query: string) => [...new URLSearchParams(query)].map((pair) => pair.join('=')).sort()
const squeeze = (xml: string) => xml.replace(/\s+/g, ' ').replaceAll('> <', '><').trim()

function assertSameRequest(recorded, headers, body: string) {
  assert.equal(headers.soapaction, recorded.soapAction ?? undefined)
  assert.equal(headers['content-type']?.split(';')[0], recorded.requestType?.split(';')[0])
  if (recorded.requestType?.includes('xml')) return assert.equal(squeeze(body), squeeze(recorded.requestBody))
  // A form sends its other fields too, as a browser does.
  const sent = listPairs(body)
  assert.deepEqual(
    listPairs(recorded.requestBody ?? '').filter((pair) => !sent.includes(pair)),
    [],
  )
}

/** Serves one bank on loopback. `faults` collects the requests that differ from those recorded. */
export async function replayBank(t, bank: string) {
  const pages = truthOf('rate-banks').pages.filter(({ site }) => site === bank)
  const realOrigin = new URL(pages[0].url).origin
  const faults: string[] = []
  const { origin } = await serve(t, async (request, response) => {
    const asked = new URL(request.url ?? '', realOrigin)
    if (asked.pathname === '/robots.txt') return response.writeHead(404).end()
    const body = Buffer.concat(await request.toArray()).toString()
    try {
      const recorded = pages.find(({ method, url }) => {
        const { pathname, search } = new URL(url)
        return (
          `${[method, pathname, listPairs(search)]}` ===
          `${[request.method, asked.pathname, listPairs(asked.search)]}`
        )
      })
      assert.ok(recorded, 'it was not recorded')
      assertSameRequest(recorded, request.headers, body)
      const bytes = bytesOf('rate-banks', recorded.file).toString('latin1')
      const isText = /html|json/.test(recorded.contentType)
      response.writeHead(200, { 'content-type': recorded.contentType })
      response.end(isText ? bytes.replaceAll(realOrigin, origin) : bytes, 'latin1')
    } catch (error) {
      faults.push(`${request.method} ${request.url}: ${error.message}`)
      response.writeHead(400).end()
    }
  })
  return { origin, realOrigin, faults, pages }
}

/** Crawls one bank with its shipped template, and gives the crawl, its records and the faults of its requests. */
export async function crawlBank(t, app, bank: string) {
  const { origin, realOrigin, faults } = await replayBank(t, bank)
  const text = readFileSync(new URL(`../../templates/rates/${bank}.yaml`, import.meta.url), 'utf8')
  const template = parse(text.replaceAll(new RegExp(`(?<=(?:url|start): )${realOrigin}`, 'g'), origin))
  // Only two of the days that this bank's page links to were recorded.
  if (bank === 'brb') template.discover.follow = ['2[01]-05-2026\\.pdf$']
  await app.register(template)
  const crawl = await app.crawl(template.name, recordedParams[bank])
  const records = await app.records('rates', `where[_meta.template]=${template.name}`)
  return { crawl, records, faults }
}
