// Takes one site through its crawls, with ordinary change before each and a fault in some.
import { type clientOf, keys } from '../../test/support/client.ts'
import { seeded } from '../../test/support/random.ts'
import { serve } from '../../test/support/site.ts'
import { chooseFault, type Fault } from './faults.ts'
import { createJudge, type Finding } from './judge.ts'
import { kinds } from './kinds.ts'
import { type Cleanup, openSite, type Values } from './site.ts'
import { changes } from './stock.ts'

export type Run = { kind: string; seed: number; crawls: number }
export type Outcome = {
  kind: string
  seed: number
  number: number
  events: string
  status: string
  reason?: string
  wasFaulty: boolean
  findings: Finding[]
  /** The store lacks a record or a current value of the site. */
  isBehind: boolean
  /** The store has a record that the site no longer has. */
  hasLeftovers: boolean
  firstRequests: number
  extraRequests: number
  /** For a replay: the server's account of the crawl, and the site's of its requests. */
  trace: object
}
type Client = ReturnType<typeof clientOf>

const FAULT_CHANCE = 0.35
const CHANGES = [
  ...Object.keys(changes),
  ...['prices move', 'prices move', 'a few come and go', 'a few come and go', 'new stock arrives'],
] as (keyof typeof changes)[]

async function crawlToEnd(client: Client, template: string) {
  const { id } = await client.post('/v1/crawls', { template })
  const headers = { authorization: `Bearer ${keys.admin}` }
  await (await fetch(`${client.origin}/v1/crawls/${id}/events`, { headers })).text()
  return client.ended(id)
}

export async function simulate(
  cleanup: Cleanup,
  client: Client,
  { kind, seed, crawls }: Run,
): Promise<Outcome[]> {
  const random = seeded(
    [...kind].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 1_000_003, seed),
  )
  const name = `${kind.replaceAll('-', '_')}_${seed}`
  const site = await openSite(cleanup, name, kinds[kind], random, seed)
  const other = await serve(cleanup, (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/html' })
      .end('<html><h1>We will be back soon</h1></html>'),
  )
  const isKeyed = kinds[kind].key !== undefined
  const judge = createJudge(isKeyed)
  const outcomes: Outcome[] = []
  let fault: Fault | undefined
  let registered = ''

  for (let number = 1; number <= crawls; number++) {
    const change = number === 1 ? 'nothing' : random.pick(CHANGES)
    changes[change](site.stock, random)
    if (number > 1 && random.chance(0.5)) site.stock.today++
    site.publish()
    // The site recovers for at least one crawl after each fault.
    if (fault) fault = ++fault.step < (fault.crawls ?? 1) ? fault : undefined
    else if (number > 1 && random.chance(FAULT_CHANCE)) {
      fault = chooseFault({
        style: site.style,
        pages: site.pages(),
        random,
        otherOrigin: other.origin,
        isKeyed,
      })
    }
    const sales =
      number > 1 && !fault && random.chance(0.12) && site.pages().some(({ next }) => next)
        ? random.int(1, 5)
        : 0

    const template = site.template()
    if (JSON.stringify(template) !== registered) await client.register(template)
    registered = JSON.stringify(template)
    const truthAtStart = site.truth()
    const visit = site.startVisit(fault, sales)
    const crawl = await crawlToEnd(client, name)
    const { wasFaulty, firstRequests, extraRequests } = visit
    if (crawl.status === 'held' && !wasFaulty) await client.post(`/v1/crawls/${crawl.id}/accept`)

    const stored: Values[] = []
    for (const { collection } of template.extract) {
      for (const { _id, _parent, _meta, ...values } of await client.records(collection)) stored.push(values)
    }
    const faultName = wasFaulty && `FAULT ${fault?.name}${fault?.crawls ? `, step ${fault.step + 1}` : ''}`
    outcomes.push({
      kind,
      seed,
      number,
      events: [change, sales && `${sales} sold during the crawl`, faultName].filter(Boolean).join('; '),
      status: crawl.status,
      reason: crawl.stoppedBecause,
      wasFaulty,
      firstRequests,
      extraRequests,
      ...judge({ truthAtStart, truth: site.truth(), stored, wasFaulty, stillAnswers: site.stillAnswers }),
      trace: { style: site.style, gone: site.gone, template, crawl, requests: visit.log.join(', ') },
    })
  }
  return outcomes
}
