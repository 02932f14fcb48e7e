import t from 'tap'
import { startApp } from '../../support/app.ts'
import { cards, lamps, pagesOf, serveSite, table } from './support.ts'

const app = await startApp(t)
const fields = { name: '.name', price: { css: '.price', type: 'number' } }
const templateOf = (discover, group = {}) => ({
  name: 'lamps',
  locale: 'en-US',
  discover,
  extract: [{ collection: 'lamps', each: '.item', key: ['name'], fields, ...group }],
})
const onePage = (url, more = {}) => ({ type: 'links', start: [url], maxDepth: 0, ...more })
const tryOut = (template) => app.post('/v1/trial', { template })

t.test('a trial follows the pager, and says whether that was all', async (t) => {
  const { origin } = await serveSite(t, ({ params }) =>
    cards(pagesOf[Number(params.get('page') ?? 1) - 1] ?? []),
  )
  t.match(await tryOut(templateOf(onePage(origin, { next: { counter: 'page' } }))), {
    complete: true,
    problems: { length: 0 },
    collections: [{ records: 57, fields: [{ filled: 57 }, { filled: 57 }] }],
  })
  const numbered = { type: 'sequence', url: `${origin}/?page={n}`, params: { n: { from: 1, to: 30 } } }
  t.match(await tryOut(templateOf(numbered)), { complete: false, pages: { length: 8 } })
})

t.test('it reaches the matching pages through links, and names what fails', async (t) => {
  const { origin } = await serveSite(t, ({ path }) => {
    if (path === '/') return '<a href="/about">About</a><a href="/all">All</a>'
    if (path === '/all') return [1, 2, 3].map((n) => `<a href="/lamp/${n}">Lamp</a>`).join('')
    if (path === '/lamp/1' || path === '/lamp/2') return cards([{ name: 'Twin', price: Number(path.at(-1)) }])
    return path === '/about' ? 'We sell lamps' : undefined
  })
  const trial = await tryOut(templateOf({ type: 'links', start: [origin], match: ['/lamp/'] }))
  t.same(
    trial.pages.map(({ rows, cause }) => cause ?? rows),
    [1, 1, 'There is no such page'],
  )
  t.match(trial.problems, [{ message: /same key/, url: `${origin}/lamp/2` }])
})

t.test('it reads some detail pages, with their children', async (t) => {
  const rows = lamps(20)
  const { origin } = await serveSite(t, ({ path }) => {
    if (path === '/')
      return rows
        .map(({ name }, n) => `<p class="item"><a class="name" href="/lamp/${n}">${name}</a>`)
        .join('')
    return /^\/lamp\/[1-9]/.test(path) ? '<h1>40</h1><li><b>Small</b><li><b>Large</b>' : undefined
  })
  const detail = {
    link: 'a',
    fields: { watts: { css: 'h1', type: 'number' }, maker: '.maker' },
    extract: [{ collection: 'sizes', each: 'li', key: ['size'], fields: { size: 'b' } }],
  }
  const trial = await tryOut(templateOf(onePage(`${origin}/`), { fields: { name: '.name' }, detail }))
  t.same(trial.collections, [
    {
      collection: 'lamps',
      records: 20,
      fields: [
        { field: 'name', filled: 20, tried: 20 },
        { field: 'watts', filled: 7, tried: 7 },
        { field: 'maker', filled: 0, tried: 7 },
      ],
    },
    { collection: 'sizes', records: 14, fields: [{ field: 'size', filled: 14, tried: 14 }] },
  ])
  t.match(trial.pages, [{ rows: 20 }, { url: `${origin}/lamp/0`, cause: /detail page.*404/ }])
})

t.test('`learn` adds fields to a template', async (t) => {
  const rows = lamps(6)
  const item = ({ name, price }, n) =>
    `<li class="item"><a href="/lamp/${n}" class="name">${name}</a><span class="price">$${price}</span><i>0${n + 1}/03/2027</i><b>${n % 2 ? 'Oak' : 'Steel'}</b></li>`
  const section = (title, from) =>
    `<h2>${title}</h2><ul>${rows
      .slice(from, from + 3)
      .map((row, n) => item(row, from + n))
      .join('')}</ul>`
  const { origin } = await serveSite(t, ({ path }) => {
    if (path === '/robots.txt') return undefined
    const n = Number(path.split('/')[2])
    if (path === '/') return section('Indoor', 0) + section('Garden', 3)
    return `<h1>${rows[n].name}</h1><dl><dt>Watts</dt><dd>${20 + n}</dd></dl>${table([
      { Size: 'Small', Stock: n + 1 },
      { Size: 'Large', Stock: n + 11 },
    ])}`
  })
  const template = templateOf(onePage(`${origin}/`))
  const learn = (path, records, more = {}) =>
    app.post('/v1/learn', { template, examples: [{ url: origin + path, records }], ...more })
  const read = async (learned) => (await app.post('/v1/preview', { template: learned.template })).records

  t.test('from one value of its list, or a heading above it', async (t) => {
    const learned = await learn('/', [{ material: 'Oak' }])
    t.same({ ...learned.template.extract[0], fields }, template.extract[0])
    t.same((await read(learned)).lamps.map(({ material }) => material).slice(0, 3), ['Steel', 'Oak', 'Steel'])
    const headed = await learn('/', [{ use: { value: 'Garden', css: 'h2:nth-of-type(2)' } }])
    t.same((await read(headed)).lamps.map(({ use }) => use).slice(2, 4), ['Indoor', 'Garden'])
  })

  t.test('with a question where the pages leave the reading open', async (t) => {
    const { questions } = await learn('/', [{ since: '01/03/2027' }])
    t.match(questions, [{ field: 'since', options: [{ patch: [{ path: '/extract/0/fields/since' }] }] }])
  })

  t.test("from the records' own pages, as fields or as children", async (t) => {
    const detail = { detail: 'a.name', pages: [{ url: `${origin}/lamp/4` }] }
    t.match((await read(await learn('/lamp/0', [{ watts: '20' }], detail))).lamps[5], { watts: 25 })
    const sizes = [
      { size: 'Small', stock: '1' },
      { size: 'Large', stock: '11' },
    ]
    const { lamps_rows: children } = await read(await learn('/lamp/0', sizes, detail))
    t.match([children.length, children.at(-1)], [12, { size: 'Large', stock: 16, _parent: String }])
  })

  t.test('but not on a page where it finds no record', async (t) => {
    await t.rejects(learn('/lamp/0', [{ watts: '20' }]), /finds no record on this page/)
  })
})
