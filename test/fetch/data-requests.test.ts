import t from 'tap'
import { classifyResponse } from '../../src/fetch/render/data-requests.ts'

const classify = (data) =>
  classifyResponse({ status: 200, headers: {}, body: Buffer.from(JSON.stringify(data)) })

t.test("a page's data request fails if it gives an outage notice with status 200", async (t) => {
  t.match(classify({ error: 'Rate limit exceeded' }), { cause: /Rate limit/ })
  t.match(classify({ ok: false, error: { code: 'INTERNAL_ERROR' } }), { cause: /INTERNAL_ERROR/ })
})

t.test('the end of a list, and data with such words, are no failure', async (t) => {
  for (const data of [
    { success: false },
    { error: 'No more posts' },
    { items: null, quota: 9 },
    { html: '<li>Busy Bee' },
  ])
    t.equal(classify(data), 'ok')
})
