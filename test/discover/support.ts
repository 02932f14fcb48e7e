import Value from 'typebox/value'
import { builtInModels } from '../../src/discover/models.ts'
import { fetcherFor } from '../fetch/support.ts'

export function issuesIn(discover) {
  const model = builtInModels.get(discover.type)
  Value.Assert(model.schema, discover)
  return model.check(discover).map(({ path, message }) => `${path}: ${message}`)
}

/** Runs a model's seeds as a crawl would. `harvest` says what each request gave. */
export async function discoverWith(
  t,
  discover,
  { template: more = {}, harvest = (_) => 'new', ...given } = {},
) {
  t.same(issuesIn(discover), [])
  const template = { name: 'test', discover, extract: [], ...more }
  const run = { requests: [], failures: [], stops: [], mostUnread: 0 }
  let read = 0
  const context = {
    template,
    createdAt: Date.parse('2027-02-27T20:00:00Z'),
    narrowed: {},
    notes: {},
    session: fetcherFor(t).openSession(template),
    async harvestOf(requests) {
      run.mostUnread = Math.max(run.mostUnread, run.requests.length - read)
      read += requests.length
      return requests.map(harvest)
    },
    reportFailure: async (url, cause) => void run.failures.push(`${url} ${cause}`),
    reportStop: (because, { complete }) => run.stops.push({ because, complete }),
    ...given,
  }
  for await (const batch of builtInModels.get(discover.type).open(discover).seeds(context))
    run.requests.push(...batch)
  return { ...run, ...context, urls: run.requests.map(({ url }) => url) }
}
