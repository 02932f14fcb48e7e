import { load } from 'cheerio'
import t from 'tap'
import { createFetcher } from '../../src/fetch/fetcher.ts'
import { findChromium } from '../../src/fetch/render/chromium.ts'
import { needs } from '../support/corpus.ts'
import { range } from '../support/mutable-site.ts'
import { html, redirect, setSecret, siteOf, textOf } from './support.ts'

t.setTimeout(280_000)

const items = (from, to) => range(from, to).map((id) => `Item ${id}`)
const rows = (from, to) =>
  items(from, to)
    .map((name) => `<li class=item style="height:40px">${name}</li>`)
    .join('')
const part =
  (total) =>
  (response, { query }) => {
    const from = Number(query.get('from'))
    response.end(from > total ? '' : rows(from, Math.min(total, from + 11)))
  }
const loadMore = (after) => `<ul>${rows(1, 12)}</ul><button class=more>Load more</button><script>
  const [list, button] = [document.querySelector('ul'), document.querySelector('button')]
  async function more() {
    const response = await fetch('/part?from=' + (list.children.length + 1))
    const text = response.ok ? await response.text() : ''
    list.insertAdjacentHTML('beforeend', text)
    ${after}
  }</script>`
const withButton = (after = '') => `${loadMore(after)}<script>button.onclick = more</script>`

t.test('browser actions', needs(findChromium() !== undefined, 'Chromium'), async (t) => {
  const fetcher = createFetcher({ allowHosts: ['127.0.0.1'] })
  t.teardown(() => fetcher.close())
  // While one session is open, the others share its browser.
  fetcher.openSession({ fetch: { render: true } })
  t.jobs = 3

  async function open(t, routes, actions, { fetch = {}, render = {}, group = { each: '.item' } } = {}) {
    const site = await siteOf(t, routes)
    const session = fetcher.openSession({
      fetch: { render: { actions, ...render }, ...fetch },
      discover: { type: 'links', start: [site.origin] },
      extract: [{ collection: 'items', ...group }],
    })
    t.teardown(() => session.close())
    const get = (path = '/', via = 'seed', params = {}) =>
      session.fetch({ url: site.origin + path, params }, undefined, via)
    async function read(...args) {
      const text = textOf(await get(...args))
      const $ = load(text)
      return text.startsWith('failed') ? text : [...$('.item')].map((row) => $(row).text())
    }
    return { get, read }
  }
  const more = [{ click: 'button.more', repeat: true }]

  for (const [ending, after] of Object.entries({
    'is gone': 'if (list.children.length === 40) button.remove()',
    'is disabled': 'button.disabled = list.children.length === 40',
    'adds nothing': '',
    'is hidden for a while after each click': `button.hidden = true
      if (list.children.length < 40) setTimeout(() => { button.hidden = false }, 300)`,
  }))
    t.test(`a button is clicked until it ${ending}`, async (t) => {
      const { read } = await open(t, { '/': withButton(after), '/part': part(40) }, more)
      t.same(await read(), items(1, 40))
    })

  t.test('a number bounds the repeats, and a short list needs no button', async (t) => {
    const routes = { '/': withButton(), '/part': part(1e6), '/short': `<ul>${rows(1, 2)}</ul>` }
    const { read } = await open(t, routes, [{ click: 'button:contains("Load more"):first', repeat: 2 }])
    t.same(await read(), items(1, 36))
    t.same(await read('/short'), items(1, 2))
  })

  t.test('a selector that misses the button fails the page', async (t) => {
    const { read } = await open(t, { '/': withButton() }, [{ click: '.mor', repeat: true }])
    t.match(await read(), /matches nothing, though the page has a button "Load more"/)
  })

  t.test('a part that is slow to come is awaited', async (t) => {
    const slow = (response, request) => setTimeout(part(24), 3500, response, request)
    const { read } = await open(t, { '/': withButton('button.remove()'), '/part': slow }, more)
    t.same(await read(), items(1, 24))
  })

  for (const status of [403, 404, 500])
    t.test(`a part that fails with ${status} fails the page, and names the action`, async (t) => {
      const failing = (response, request) =>
        request.query.get('from') === '25' ? response.writeHead(status).end() : part(60)(response, request)
      const { read } = await open(t, { '/': withButton(), '/part': failing }, more, { fetch: { retries: 0 } })
      t.match(
        await read(),
        new RegExp(`actions\\[0\\] \\(click "button.more"\\) failed.*from=25: HTTP ${status}`),
      )
    })

  t.test('an absent element fails the page, unless the action is optional', async (t) => {
    const actions = [{ click: '#accept', optional: true }, { click: '#absent' }]
    const { read } = await open(t, { '/': rows(1, 1) }, actions, { fetch: { timeoutMs: 10_000 } })
    t.match(
      await read(),
      /actions\[1\] \(click "#absent"\) failed. Timed out: no visible and enabled element/,
    )
    t.same(
      await read('/', 'detail'),
      items(1, 1),
      'a detail page gets only the actions that may find nothing',
    )
  })

  const scroll = [{ scroll: 'bottom', repeat: true }]
  t.test('a list that grows as it scrolls is read to its end', async (t) => {
    const page = `${loadMore('busy = false')}<script>let busy = false
      onscroll = () => {
        if (!busy && innerHeight + scrollY >= document.body.offsetHeight - 5) { busy = true; more() }
      }</script>`
    const { read } = await open(t, { '/': page, '/part': part(60) }, scroll)
    t.same(await read(), items(1, 60))
  })

  for (const [manner, draw] of Object.entries({
    'makes new elements': `inner.innerHTML = ids.map((id) =>
      '<div class=item style="position:absolute;top:' + (id - 1) * 40 + 'px">Item ' + id + '</div>').join('')`,
    'uses its elements again': `for (const id of ids) {
      const row = inner.children[id % 12] ; row.className = 'item'
      row.style = 'position:absolute;top:' + (id - 1) * 40 + 'px'; row.textContent = 'Item ' + id }`,
  }))
    t.test(`the rows of a box that drops them and ${manner} are all kept`, async (t) => {
      const page = `<div id=box style="height:400px;overflow:auto">
        <div id=inner style="height:3200px;position:relative">${'<div></div>'.repeat(12)}</div></div><script>
        function draw() {
          const first = Math.floor(box.scrollTop / 40) + 1
          const ids = Array.from({ length: 12 }, (_, index) => first + index).filter((id) => id <= 80)
          ${draw}
        }
        box.onscroll = () => setTimeout(draw, 20); draw()</script>`
      const { read } = await open(t, { '/': page }, scroll)
      t.same((await read()).sort(), items(1, 80).sort())
    })

  for (const [ending, last] of Object.entries({
    'an empty page': 'page + 1',
    'its first page': '(page + 1) % 3',
  }))
    t.test(`a pager that replaces a table's rows and ends on ${ending} gives each row once`, async (t) => {
      const page = `<div id=box></div><button class=more>Next</button><script>let page = 0
        function draw() {
          box.innerHTML = page > 2 ? 'No results' : '<table><tr><th>Name</th></tr>' +
            [1, 2].map((row) => '<tr class=item><td>Item ' + (2 * page + row) + '</td></tr>').join('') + '</table>'
        }
        document.querySelector('button').onclick = () => { page = ${last}; draw() }; draw()</script>`
      const { read } = await open(t, { '/': page }, more, { group: { table: { headers: ['name'] } } })
      t.same((await read()).sort(), items(1, 6))
    })

  t.test('searches are typed in with their parameters, and do not mix in the session', async (t) => {
    let search = ''
    const routes = {
      '/': `<p class=item>Featured</p><form method=post action=/search><input id=city name=city>
        <select id=size name=size><option value=1>Single<option value=2>Double</select></form>`,
      '/search': (response, { body }) => {
        search = body
        setTimeout(redirect('/results', 303), 200, response)
      },
      '/results': (response) => response.writeHead(200, html).end(`<p class="item found">${search}</p>`),
    }
    const actions = [
      { select: '#size', value: 'Double' },
      { fill: '#city', value: '{city}' },
      { press: 'Enter' },
    ]
    const { get, read } = await open(t, routes, actions, { render: { waitFor: '.found' } })
    t.same(await Promise.all(['Oslo', 'Rome'].map((city) => read('/', 'seed', { city }))), [
      ['city=Oslo&size=2'],
      ['city=Rome&size=2'],
    ])
    t.match(await get('/results', 'next'), { outcome: 'page' }, 'a next page is not searched again')
    t.equal((await get('/', 'seed', { city: 'Bern' })).redirected, undefined)
    t.match(await read(), /No value was given for the parameter "city"/)
  })

  t.test('a secret is typed in, and is not in the page that is read', async (t) => {
    const secret = setSecret(t, 'CODE', 'k3y-0f-the-h0use')
    const page = `<input oninput="out.textContent = this.value.length + ' ' + this.value"><p class=item id=out></p>`
    const { read } = await open(t, { '/': page }, [{ fill: 'input', value: secret }])
    t.same(await read(), [`16 ${secret}`])
  })

  t.test('open shadow roots are written out, in rows that were dropped too', async (t) => {
    const page = `<div id=list></div><button class=more>Next</button><script>let id = 0
      function draw() {
        list.innerHTML = '<x-card class=card></x-card>'
        list.firstChild.attachShadow({ mode: 'open' }).innerHTML = '<b>Item ' + ++id + '</b>'
        if (id === 3) document.querySelector('button').remove()
      }
      document.querySelector('button').onclick = draw; draw()</script>`
    const { get } = await open(t, { '/': page }, more, { group: { each: '.card' } })
    t.same(
      [...textOf(await get()).matchAll(/<template shadowrootmode="open"><b>(Item \d)/g)].map(
        ([, name]) => name,
      ),
      items(1, 3),
    )
  })
})
