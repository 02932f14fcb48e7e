import qs from 'qs'
import { eventually, keys } from '../../test/support/client.ts'
import { spawnServer } from '../../test/support/command.ts'
import { percentile, printTable } from '../support/report.ts'
import { storeOfHotels } from './hotels.ts'

const RECORDS = Number(process.env.RECORDS ?? 1_000_000)
const PAGE_SIZE = 100
const LAST_PAGE = RECORDS / 1000
const REPEATS = 31

const QUERIES = {
  'stars ≥ 4, by price': { where: { stars: { gte: 4 } }, sort: 'price' },
  'price < 500, by -stars,name': { where: { price: { lt: 500 } }, sort: '-stars,name' },
}
const GRAPHQL = `query($where: hotels_Where, $sort: String, $limit: Int, $cursor: String) {
  hotelsRecords(where: $where, sort: $sort, limit: $limit, cursor: $cursor) {
    total next records { _id name address city stars price } } }`

async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

async function medianMs(work) {
  const times = []
  while (times.length < REPEATS) times.push(await timed(work))
  return percentile(times, 0.5)
}

export async function paging(scope) {
  const { origin } = await spawnServer(scope, await storeOfHotels(RECORDS))
  // Not the tests' client, whose check of each answer would be timed too.
  async function call(path: string, body?) {
    const headers = { authorization: `Bearer ${keys.admin}`, 'content-type': 'application/json' }
    const response = await fetch(origin + path, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    })
    const answer = JSON.parse(await response.text())
    const page = answer.data?.hotelsRecords ?? answer
    if (page.records?.length !== PAGE_SIZE) throw new Error(JSON.stringify(answer).slice(0, 500))
    return page
  }

  const rows = []
  for (const [name, query] of Object.entries(QUERIES)) {
    const ways = {
      REST(cursor?) {
        const parameters = { ...query, limit: PAGE_SIZE, ...(cursor && { cursor }) }
        return call(`/v1/collections/hotels/records?${qs.stringify(parameters)}`)
      },
      GraphQL: (cursor?) =>
        call('/graphql', { query: GRAPHQL, variables: { ...query, limit: PAGE_SIZE, cursor } }),
    }
    const firstMs = await timed(ways.REST)
    const settledMs = await timed(() =>
      eventually(async () => (await timed(ways.REST)) < firstMs / 10, 'the index', 600),
    )
    let cursor
    for (let page = 1; page < LAST_PAGE; page++) cursor = (await ways.REST(cursor)).next

    for (const [way, read] of Object.entries(ways)) {
      const [first, last] = [await medianMs(read), await medianMs(() => read(cursor))]
      rows.push({
        Query: name,
        Through: way,
        'Page 1 ms': first,
        [`Page ${LAST_PAGE} ms`]: last,
        Ratio: last / first,
        ...(way === 'REST' && { 'First ever ms': firstMs, 'Indexed after ms': settledMs }),
      })
    }
  }
  printTable(rows)
}
