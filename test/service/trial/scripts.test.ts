import t from 'tap'
import { startApp } from '../../support/app.ts'
import { needsChromium } from '../../support/browser.ts'
import { card, cards, checkFirstTry, crawlProposed, pagesOf, select, serveSite } from './support.ts'

const options = needsChromium()
const app = await startApp(t)
const parts = pagesOf.slice(0, 3)
const rows = parts.flat()

/** A page that draws the lamps which `ask` gets, and more at each click. */
const shell = (ask: string) => `<ul class="items" id="out"></ul><button id="more">Show more</button><script>
let last = {}
async function load() {
  last = await (await ${ask}).json()
  out.insertAdjacentHTML('beforeend', last.lamps.map(${card}).join(''))
  more.hidden = !last.mark
}
more.onclick = load
load()</script>`
const part = (n: number) => ({ lamps: parts[n], mark: parts[n + 1] && `m${n + 1}` })

t.test('a list that a script draws is read from its API', options, async (t) => {
  const { origin } = await serveSite(t, ({ path, body }) =>
    path === '/api'
      ? part(Number(JSON.parse(body).query.since?.slice(1) ?? 0))
      : shell(
          `fetch('/api', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ query: { since: last.mark ?? null } }) })`,
        ),
  )
  const { template } = await checkFirstTry(t, app, origin, rows)
  t.match(template, {
    fetch: undefined,
    discover: { url: `${origin}/api`, next: { json: '$.mark', sendAs: 'since' } },
  })

  const learned = await app.post('/v1/learn', { examples: [{ url: origin, records: rows.slice(0, 2) }] })
  t.equal((await crawlProposed(app, learned.template)).records.length, rows.length)
})

t.test("an API that needs the page's token is left to the browser", options, async (t) => {
  const { origin } = await serveSite(t, ({ path, params, request }) => {
    if (path !== '/api')
      return shell(`fetch('/api?n=' + (last.mark ?? 'm0'), { headers: { 'x-token': 'abc' } })`)
    return request.headers['x-token'] ? part(Number(params.get('n').slice(1))) : undefined
  })
  const { template } = await checkFirstTry(t, app, origin, rows)
  t.match(template.fetch.render.actions, [{ click: '#more', repeat: true }])
})

const withButton = (button: string) => `${cards(parts[0])}${button}<script>
const rest = ${JSON.stringify(parts.slice(1).map((lamps) => lamps.map(card).join('')))}
b.onclick = () => {
  fetch('/pressed')
  document.querySelector('.items').insertAdjacentHTML('beforeend', rest.shift())
  b.hidden = !rest.length
}</script>`

for (const [name, button] of Object.entries({
  'other words than "more"': '<button id="b">Show me others</button>',
  'its place under the list':
    '<p>12 valaisinta</p><div><button id="b">Lisää tuotteita</button></div><button>Print</button>',
}))
  t.test(`a button is known by ${name}`, options, async (t) => {
    const { origin } = await serveSite(t, () => withButton(button))
    await checkFirstTry(t, app, origin, rows)
  })

t.test('an unknown button is not pressed in an account, but asked about', async (t) => {
  const paths = []
  const { origin } = await serveSite(t, ({ path }) => {
    paths.push(path)
    return withButton('<button id="b">Lisää tuotteita</button>')
  })
  const { candidates } = await app.post('/v1/suggest', {
    pages: [{ url: origin }],
    fetch: { cookies: { member: 'a1b2c3d4' } },
  })
  t.match(
    candidates[0].questions.find(({ field }) => field === '_paging'),
    { text: /label is unknown/, options: [{ id: 'browser' }] },
  )
  t.notOk(paths.includes('/pressed'))
})

t.test('a list that grows as it is scrolled is scrolled', options, async (t) => {
  const script = `let n = 0
new IntersectionObserver(async ([{ isIntersecting }]) => {
  if (isIntersecting && n < 2) document.querySelector('.items').insertAdjacentHTML('beforeend', (await (await fetch('/part?n=' + ++n)).json()).html)
}).observe(end)`
  const { origin } = await serveSite(t, ({ path, params }) =>
    path === '/part'
      ? { html: parts[params.get('n')].map(card).join('') }
      : `<style>.item { height: 200px }</style>${cards(parts[0])}<div id="end">·</div><script>${script}</script>`,
  )
  await checkFirstTry(t, app, origin, rows)
})

t.test('a form that a script handles is filled in by the browser', options, async (t) => {
  const regions = ['North', 'South', 'East']
  const form = `<form id="find">${select('region', regions)}<button>Search</button></form><ul class="items" id="out"></ul><script>
document.forms[0].onsubmit = async (event) => {
  event.preventDefault()
  out.innerHTML = (await (await fetch('/api?in=' + event.target.region.value)).json()).lamps.map(${card}).join('')
}</script>`
  const { origin } = await serveSite(t, ({ path, params }) =>
    path === '/api' ? part(regions.indexOf(params.get('in'))) : form,
  )
  await checkFirstTry(
    t,
    app,
    origin,
    parts.flatMap((own, at) => own.map((row) => ({ ...row, region: regions[at] }))),
  )
})
