import { readdirSync } from 'node:fs'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { needsCorpus } from '../support/corpus.ts'
import { crawlBank, replayBank } from '../support/rate-banks.ts'

/** How many rates each bank gives, and what one of them means. `npm run bench:rate-banks` checks every value. */
const EXPECTED = {
  banguat: [20, '2026-03-01 USD GTQ', 7.66476],
  bbk: [108, '1998-12-21 ATS DEM', 0.14214],
  bdp: [96, '1998-12-29 GBP PTE', 288.186],
  boa: [352, '2026-04-01 JPY DZD', 0.835474],
  boc: [115, '2026-03-12 JPY CAD', 0.00855],
  boe: [104, '2026-03-17 GBP JPY', 212.1937],
  boj: [38, '2026-03-02 EUR USD', 1.1716],
  boja: [240, '2026-03-02 AUD JMD', 110.56155],
  bota: [43, '2026-05-19 USD TZS', 2602.0545],
  brb: [38, '2026-05-20 XDR BIF', 4087.0963],
  cbe: [126, '2026-04-09 USD EGP', 53.14005],
  cbk: [11_529, '2024-01-05 KES UGX', 24.0657],
  cbsl: [165, '2025-05-19 BHD LKR', 792.6693],
  ecb: [638, '2026-02-17 EUR AUD', 1.6776],
  imf: [712, '2026-03-02 EUR USD', 1.1698],
  mas: [462, '2026-03-03 AUD SGD', 0.9047],
  mnb: [160, '2025-03-28 EUR HUF', 402.61],
  nbk: [117, '2026-04-01 AUD KZT', 328.01],
  nbp: [244, '2026-03-04 AFN PLN', 0.056626],
  nrb: [110, '2026-04-01 INR NPR', 1.60075],
  nrbt: [108, '2025-01-02 TOP AUD', 0.6651],
  rba: [14_896, '2023-01-03 AUD XDR', 0.5131],
  sbi: [128, '2026-03-24 CNY ISK', 18.052],
}

t.test('the shipped templates read the recorded responses of central banks', needsCorpus(), async (t) => {
  const app = await startApp(t)
  t.same(
    readdirSync(new URL('../../templates/rates', import.meta.url)).sort(),
    Object.keys(EXPECTED).map((bank) => `${bank}.yaml`),
  )
  for (const [bank, [count, which, rate]] of Object.entries(EXPECTED))
    await t.test(bank, async (t) => {
      const { crawl, records, faults } = await crawlBank(t, app, bank)
      t.same([faults, crawl.status, crawl.problems, records.length], [[], 'done', [], count])
      t.equal(records.find(({ day, base, quote }) => `${day} ${base} ${quote}` === which)?.rate, rate)
    })

  await t.test('an old .xls is refused with its cause', async (t) => {
    const { origin, realOrigin, pages } = await replayBank(t, 'bcbo')
    const { body } = await app.call('POST', '/v1/suggest', {
      pages: [{ url: pages[0].url.replace(realOrigin, origin) }],
    })
    t.match(body, { code: 'page_failed', detail: /\.xls\b/ })
  })
})
