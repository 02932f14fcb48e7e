import { chunk, range } from 'es-toolkit'
import t from 'tap'
import { airports, listFlights } from '../../../src/demo/sites/flights.ts'
import { startSampleSites } from '../../../src/demo/sites/server.ts'
import { applyAnswer } from '../../../src/induce/trial/answer.ts'
import { startApp } from '../../support/app.ts'
import {
  cards,
  checkFirstTry,
  crawlProposed,
  lamps,
  nameOf,
  page,
  pagesOf,
  select,
  serveSite,
  table,
} from './support.ts'

const app = await startApp(t)
const all = pagesOf.flat()

const numbers = (current: number, href: (n: number) => string, shown = range(1, 6)) =>
  `<div class="pager">${shown.map((n) => (n === current ? `<b>${n}</b>` : `<a href="${href(n)}">${n}</a>`)).join(' ')}</div>`
const around = (current: number) => range(Math.max(1, current - 1), Math.min(5, current + 1) + 1)

/** A list in which `read` gives the number of the page that is asked for, from 1. */
const list = (read, pager) => (request) => {
  const current = read(request)
  return pagesOf[current - 1] && cards(pagesOf[current - 1]) + pager(current)
}
const byParam = ({ path, params }) => (path === '/list' ? Number(params.get('page') ?? 1) : 0)
const token = (n: number) => Buffer.from(`after lamp ${n}`).toString('base64url')
const byToken = (value) => (value ? Number(Buffer.from(value, 'base64url').toString().split(' ')[2]) : 1)

const LISTS = {
  'numbers only': ['/list', list(byParam, (n) => numbers(n, (to) => `?page=${to}`))],
  'a window of numbers, from page 3': [
    '/list?page=3',
    list(byParam, (n) => numbers(n, (to) => `?page=${to}`, around(n))),
  ],
  'a next link, from the last page': [
    '/list?page=5',
    list(byParam, (n) => (n < 5 ? `<a href="?page=${n + 1}">Next</a>` : '')),
  ],
  'an arrow that leads to the last page': [
    '/list',
    list(byParam, (n) =>
      numbers(n, (to) => `?page=${to}`, around(n)).replace('</div>', ' <a href="?page=5">»</a></div>'),
    ),
  ],
  'pages that count from 0': [
    '/list',
    list(
      ({ params }) => Number(params.get('page') ?? 0) + 1,
      (n) => numbers(n, (to) => `?page=${to - 1}`),
    ),
  ],
  offsets: [
    '/list?o=24',
    list(
      ({ params }) => Number(params.get('o')) / 12 + 1,
      (n) => numbers(n, (to) => `?o=${to * 12 - 12}`),
    ),
  ],
  'numbers in the path': [
    '/list/page/2/',
    list(
      ({ path }) => Number(/^\/list\/page\/(\d)\/$/.exec(path)?.[1]),
      (n) => numbers(n, (to) => `/list/page/${to}/`),
    ),
  ],
  'a first page with no number': [
    '/index_3.html',
    list(
      ({ path }) => (path === '/index.html' ? 1 : Number(/^\/index_([2-9])\.html$/.exec(path)?.[1])),
      (n) => numbers(n, (to) => `/index${to > 1 ? `_${to}` : ''}.html`, around(n)),
    ),
  ],
  'a first page with no number, and no mark on the current one': [
    '/index.html',
    list(
      ({ path }) => (path === '/index.html' ? 1 : Number(/^\/index_([2-9])\.html$/.exec(path)?.[1])),
      () => numbers(0, (to) => `/index${to > 1 ? `_${to}` : ''}.html`),
    ),
  ],
  'cursors, from the middle': [
    `/list?c=${token(3)}`,
    list(
      ({ params }) => byToken(params.get('c')),
      (n) =>
        `${n > 1 ? `<a href="?c=${token(n - 1)}">Newer</a>` : ''} ${n < 5 ? `<a href="?c=${token(n + 1)}">Older lamps</a>` : ''}`,
    ),
  ],
  'a button that holds its URL': [
    '/list',
    list(
      ({ params }) => Number(params.get('part') ?? 1),
      (n) => (n < 5 ? `<button type="button" data-url="/list?part=${n + 1}">Load more</button>` : ''),
    ),
  ],
  'a submit button': [
    '/list',
    list(
      ({ params }) => Number(params.get('to') ?? 1),
      (n) =>
        n < 5
          ? `<form method="post"><input type="hidden" name="to" value="${n + 1}"><input type="submit" value="Next"></form>`
          : '',
    ),
  ],
  'links in a language that is not known': [
    '/list?n=3',
    list(
      ({ params }) => Number(params.get('n') ?? 1),
      (n) =>
        `<div class="pagination">${n > 1 ? `<a href="?n=${n - 1}">Edellinen</a>` : ''} ${n < 5 ? `<a href="?n=${n + 1}">Seuraava</a>` : ''}</div>`,
    ),
  ],
  'an API that only says that it was cut off': [
    '/api',
    ({ params }) => {
      const from = Number(params.get('resultOffset'))
      return { lamps: all.slice(from, from + 12), exceededTransferLimit: from + 12 < 57 }
    },
  ],
  'no pager at all': ['/list', list(byParam, () => '')],
  'an API with a cursor': [
    '/api',
    ({ params }) => {
      const n = byToken(params.get('pageToken'))
      return { lamps: pagesOf[n - 1], nextPageToken: n < 5 ? token(n + 1) : null }
    },
  ],
  'an API with an offset, from the middle': [
    '/api?limit=12&offset=24',
    ({ params }) => ({ total: 57, lamps: all.slice(Number(params.get('offset'))).slice(0, 12) }),
  ],
  'an API whose pages count from 0': [
    '/api',
    ({ params }) => ({ lamps: pagesOf[Number(params.get('page'))] ?? [] }),
  ],
  'an API with a Link header': [
    '/api',
    ({ params, response }) => {
      const n = Number(params.get('at') ?? 1)
      if (n < 5) response.setHeader('link', `</api?at=${n + 1}>; rel="next"`)
      return pagesOf[n - 1]
    },
  ],
}

t.test('a list is read from its first page to its last', async (t) => {
  for (const [name, [entry, respond]] of Object.entries(LISTS))
    await t.test(name, async (t) => {
      const { origin } = await serveSite(t, respond)
      const { questions, trial } = await checkFirstTry(t, app, origin + entry, all)
      t.match({ questions, ...trial }, { questions: undefined, rows: 57, complete: true })
    })
})

t.test('a list in parts by letter, by year or by day is read in all of them', async (t) => {
  const PARTS = {
    letter: ['A', 'B', 'C', 'D', 'E'],
    year: ['2019', '2020', '2021', '2022', '2023'],
    day: range(1, 6).map((day) => `2027-03-0${day}`),
  }
  for (const labels of Object.values(PARTS)) {
    const paths = labels.map((label) => `/lamps/${label.toLowerCase()}.html`)
    const index = `<p>${paths.map((path, at) => `<a href="${path}">${labels[at]}</a>`).join(' ')}</p>`
    const { origin } = await serveSite(t, ({ path }) =>
      paths.includes(path)
        ? index + cards(pagesOf[paths.indexOf(path)])
        : path === '/'
          ? 'Welcome'
          : undefined,
    )
    await checkFirstTry(t, app, origin + paths[2], all)
  }
})

t.test('a list that says it is longer than can be reached is asked about', async (t) => {
  const { origin } = await serveSite(t, () => `<p>Showing 1–12 of 57</p>${cards(pagesOf[0])}`)
  const [{ questions }] = (await app.post('/v1/suggest', { pages: [{ url: origin }] })).candidates
  t.match(questions[0], { field: '_paging', text: /has 57 rows, but only 12/ })
})

t.test('a trial obeys robots.txt and its budget, and leaves alone a site whose page was given', async (t) => {
  const endless = ({ path, params, response }) => {
    if (path === '/robots.txt') return response.end('User-agent: *\nDisallow: /closed?page=')
    const n = Number(params.get('page') ?? 1)
    return `${cards(lamps(12, n * 12))}<a href="?page=${n + 1}">Next</a>`
  }
  const { origin, requests } = await serveSite(t, endless)
  const suggest = async (page, trial?) =>
    (await app.post('/v1/suggest', { pages: [page], trial })).candidates[0]
  const given = { url: `${origin}/open`, html: page(`${cards(lamps(12, 12))}<a href="?page=2">Next</a>`) }
  t.same([(await suggest(given)).trial, requests], [undefined, []])
  t.equal((await suggest({ url: given.url }, false)).trial, undefined)
  t.match((await suggest(given, true)).trial, { complete: false, requests: 13 })

  const closed = await suggest({ url: `${origin}/closed` })
  t.match(closed, { template: { discover: { next: /Next/ } }, trial: { stoppedBecause: /robots\.txt/ } })
  t.same(
    requests.filter((path) => path.startsWith('/closed?')),
    [],
  )
  t.match((await app.call('POST', '/v1/suggest', { pages: [{ html: given.html }], trial: true })).body, {
    detail: /needs the `url`/,
  })
})

const STATIONS = 'Alder Bourne Calder Derwent Esk Frome Glen Humber Irwell Kennet'.split(' ')
const readings = (days: string[]) =>
  days.flatMap((date, day) => STATIONS.map((name, at) => ({ name, date, level: 20 + at * 7 + day })))
const serveReadings = (t, days: string[]) =>
  serveSite(t, ({ params }) => {
    const n = Number(params.get('page') ?? 1)
    const rows = chunk(readings(days), 10)[n - 1]
    return rows && table(rows) + (n < days.length ? `<a rel="next" href="?page=${n + 1}">Next</a>` : '')
  })

t.test('later pages correct the key and the order of day and month', async (t) => {
  const { origin } = await serveReadings(t, ['01/03/2027', '08/03/2027', '15/03/2027', '22/03/2027'])
  const rows = readings(['2027-03-01', '2027-03-08', '2027-03-15', '2027-03-22'])
  const { group, questions, trial } = await checkFirstTry(t, app, origin, rows)
  t.same([group.key, questions], [['name', 'date'], undefined])
  t.match(trial.corrections, ['The key is name, date', /^date is read as date/])

  const records = readings(['01/03/2027']).slice(0, 2)
  const learned = await app.post('/v1/learn', { examples: [{ url: `${origin}/?page=1`, records }] })
  const crawl = await crawlProposed(app, learned.template)
  t.same(
    crawl.records.map(({ date }) => date).sort(),
    rows.map(({ date }) => date),
  )
})

t.test('rows that look alike are all stored', async (t) => {
  for (const twins of [
    [27, 33, 37],
    [14, 35],
  ]) {
    const rows = lamps(40).map((row, n) => (twins.includes(n) ? { name: 'Unnamed lamp', price: 5.5 } : row))
    const { origin } = await serveSite(t, ({ params }) => {
      const n = Number(params.get('page') ?? 1)
      const shown = chunk(rows, 10)[n - 1]
      return shown && cards(shown) + (n < 4 ? `<a rel="next" href="?page=${n + 1}">Next</a>` : '')
    })
    await checkFirstTry(t, app, origin, rows)
  }
})

t.test('a date that no page decides stays text until its question is answered', async (t) => {
  const { origin } = await serveReadings(t, ['01/03/2027', '08/03/2027'])
  const { template, questions } = await checkFirstTry(t, app, origin, readings(['01/03/2027', '08/03/2027']))
  const { records } = await crawlProposed(app, applyAnswer(template, questions[0], ['day-first']))
  t.same(new Set(records.map(({ date }) => date)), new Set(['2027-03-01', '2027-03-08']))
})

t.test("the demo's flight search gives every flight, from its form or from one of its results", async (t) => {
  const sites = await startSampleSites()
  t.teardown(() => sites.close())
  const days = [1, 2, 3].map((offset) =>
    new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10),
  )
  const rows = days.flatMap((date) =>
    airports.flatMap((origin) =>
      airports.flatMap((destination) =>
        listFlights({ origin, destination, date }).map(({ number, price }) => ({
          number,
          price,
          date,
          from: origin.code,
          to: destination.code,
        })),
      ),
    ),
  )
  t.equal(rows.length, 294)
  for (const path of ['/flights/', `/flights/search?origin=HAN&destination=SIN&date=${days[0]}`]) {
    const { template, group, questions } = await checkFirstTry(t, app, sites.origin + path, rows)
    t.match(template.discover, { type: 'form', url: /\/flights\/$/, distinct: ['origin', 'destination'] })
    t.same(
      [group.key, questions.map(({ field }) => field)],
      [['number', 'origin', 'destination', 'date'], ['date']],
    )
  }
})

const REGIONS = ['North', 'South', 'East']
const inRegion = (region) => (REGIONS.includes(region) ? lamps(19, REGIONS.indexOf(region) * 19) : [])
const regional = REGIONS.flatMap((region) => inRegion(region).map((row) => ({ ...row, region })))

t.test('a search form is asked for everything', async (t) => {
  const ANY = '<option value="">Any</option>'
  const form = (first = '', method = 'get') =>
    `<form action="/find" method="${method}">${select('region', REGIONS, first)}${select('by', ['Relevance', 'Name'])}<button>Search</button></form>`
  let kept = ''
  const FORMS = {
    'a choice that must be made': [
      regional,
      ({ path, params }) =>
        path === '/'
          ? form('<option value="0">Please choose</option>')
          : cards(inRegion(params.get('region'))),
    ],
    'a choice that may be left open, but that the rows do not show': [
      regional,
      ({ path, params }) =>
        path === '/' ? form(ANY) : cards(params.get('region') ? inRegion(params.get('region')) : all),
    ],
    'a limit on the results of an open search': [
      regional,
      ({ path, params }) =>
        path === '/'
          ? form(ANY)
          : cards(params.get('region') ? inRegion(params.get('region')) : all.slice(0, 20)),
    ],
    'rows that only an open choice gives': [
      lamps(60),
      ({ path, params }) =>
        path === '/' ? form(ANY) : cards(params.get('region') ? inRegion(params.get('region')) : lamps(60)),
    ],
    'a choice that changes nothing': [
      regional,
      ({ path, params }) =>
        path === '/'
          ? form().replace('<button', `${select('index', ['Main', 'Mirror'])}<button`)
          : cards(inRegion(params.get('region'))),
    ],
    'a period': [
      all,
      ({ path, params }) =>
        path === '/'
          ? '<form action="/find"><input type="date" name="from" min="2020-01-01" value="2020-06-01"><input type="date" name="to" value="2020-07-01"><button>Show</button></form>'
          : cards(params.get('from') === '2020-01-01' ? all : pagesOf[0]),
    ],
    'a list that shows only the first choice': [
      regional,
      ({ params }) => form() + cards(inRegion(params.get('region') ?? 'North')),
    ],
    'a list that the form only narrows': [
      all,
      ({ params }) => form(ANY) + cards(params.get('region') ? inRegion(params.get('region')) : all),
    ],
    'a search that is kept in the session': [
      regional,
      ({ path, params }) => {
        if (path === '/') return form('', 'post')
        kept = params.get('region') ?? kept
        const n = Number(params.get('n') ?? 1)
        return (
          cards(chunk(inRegion(kept), 8)[n - 1] ?? []) + (n < 3 ? `<a href="/more?n=${n + 1}">Next</a>` : '')
        )
      },
    ],
    'radio buttons, and results with numbered pages': [
      regional,
      ({ path, params }) => {
        if (path === '/')
          return `<form action="/find">${REGIONS.map((region) => `<label><input type="radio" name="region" value="${region}"> ${region}</label>`).join('')}<button>Go</button></form>`
        const [region, n] = [params.get('region'), Number(params.get('pg') ?? 1)]
        const rows = chunk(inRegion(region), 8)[n - 1] ?? []
        return cards(rows) + (rows[0] ? numbers(n, (to) => `/find?region=${region}&pg=${to}`, [1, 2, 3]) : '')
      },
    ],
  }
  for (const [name, [rows, respond]] of Object.entries(FORMS))
    await t.test(name, async (t) => {
      const { origin } = await serveSite(t, (request) =>
        /^\/(?:find|more)?$/.test(request.path) ? respond(request) : undefined,
      )
      await checkFirstTry(t, app, origin, rows)
    })
})

t.test('what to type into a form is asked', async (t) => {
  const { origin } = await serveSite(t, ({ path, params }) =>
    path === '/'
      ? '<form action="/find"><label>Region <input name="q" placeholder="e.g. North"></label><button>Search</button></form>'
      : cards(inRegion(params.get('q'))),
  )
  const { template, questions } = await checkFirstTry(t, app, origin, regional.slice(0, 19))
  t.match(questions[0], { field: 'q', text: /"Region".*only "North"/ })
  t.equal((await crawlProposed(app, applyAnswer(template, questions[0], REGIONS))).records.length, 57)
})

t.test('a form that changes something is never submitted', async (t) => {
  const forms = [
    `<form method="post" action="/a">${select('size', REGIONS)}<button>Continue</button></form>`,
    `<form action="/b">${select('size', REGIONS)}<button>Add to cart</button></form>`,
    `<form method="post" action="/search">${select('topic', REGIONS)}<textarea name="text"></textarea><button>Go</button></form>`,
  ]
  const { origin, requests } = await serveSite(t, () => forms.join(''))
  await app.post('/v1/suggest', { pages: [{ url: origin }] })
  t.same(requests, ['/robots.txt', '/'])
})

const describeLamp = (n: number) =>
  `<h1>${nameOf(n)}</h1><dl><dt>Price</dt><dd>$${(10.5 + n).toFixed(2)}</dd><dt>Maker</dt><dd>${nameOf(n * 3).replace('lamp', 'works')}</dd><dt>Watts</dt><dd>${20 + n}</dd></dl>`
const detailed = (ids: number[]) => ids.map((n) => ({ ...lamps(1, n)[0], watts: 20 + n }))

t.test('one page of a numbered series gives all the others', async (t) => {
  const ids = range(40).filter((n) => n % 7 !== 3 && (n < 12 || n > 25))
  for (const [base, missing] of [
    [1, undefined],
    [5200, '<h1>Sorry</h1><p>That lamp is gone.</p>'],
  ] as const) {
    const { origin } = await serveSite(t, ({ path }) => {
      const n = Number(/^\/lamp\/(\d+)\.html$/.exec(path)?.[1]) - base
      return ids.includes(n) ? describeLamp(n) : missing
    })
    const { template } = await checkFirstTry(t, app, `${origin}/lamp/${base + 34}.html`, detailed(ids))
    t.equal(template.discover.type, 'sequence')
  }
})

t.test('pages with names for URLs are found through the list above them', async (t) => {
  const paths = range(20).map((n) => `/lamps/${nameOf(n).toLowerCase().replaceAll(' ', '-')}`)
  const { origin } = await serveSite(t, ({ path }) => {
    if (path === '/') return 'Welcome'
    if (path === '/lamps/') return paths.map((each) => `<a href="${each}">See</a>`).join(' ')
    return paths.includes(path) ? describeLamp(paths.indexOf(path)) : undefined
  })
  await checkFirstTry(t, app, origin + paths[7], detailed(range(20)))
})

t.test("a price list on each record's page has its labels as the key", async (t) => {
  const { origin } = await serveSite(t, ({ path }) => {
    const n = Number(/^\/lamp\/(\d+)$/.exec(path)?.[1])
    const hire = ['Weekend', 'Midweek', 'Full week'].map((Period, at) => ({
      Period,
      Price: `$${30 + n + 9 * at}.50`,
    }))
    if (n >= 0) return describeLamp(n) + table(hire)
    return cards(lamps(14).map((row, at) => ({ ...row, name: `<a href="/lamp/${at}">${row.name}</a>` })))
  })
  const { group, registered } = await checkFirstTry(t, app, origin, detailed(range(14)))
  t.same(group.detail.extract[0].key, ['period'])
  t.match(await app.post('/v1/trial', { template: registered }), { details: { read: 8, linked: 14 } })
})

t.test("a list's records are completed from their own pages", async (t) => {
  const { origin } = await serveSite(t, ({ path }) => {
    const n = Number(/^\/lamp\/(\d+)$/.exec(path)?.[1])
    if (n >= 0)
      return (
        describeLamp(n) +
        table(
          range(3).map((size) => ({
            Shade: `${nameOf(n + size)} shade`,
            Width: 30 + n + size,
            Stock: n * size,
          })),
        )
      )
    return cards(lamps(14).map((row, at) => ({ ...row, name: `<a href="/lamp/${at}">${row.name}</a>` })))
  })
  const { group, registered } = await checkFirstTry(t, app, origin, detailed(range(14)))
  t.same(Object.keys(group.detail.fields), ['maker', 'watts'], 'what the list has is not read twice')
  t.equal((await app.records(registered.extract[0].detail.extract[0].collection)).length, 42)
  t.notOk(group.detail.extract[0].key, 'names that differ from page to page may repeat on one')

  const records = detailed([0, 1])
  const { template, report } = await app.post('/v1/learn', { examples: [{ url: origin, records }] })
  t.same([report.notFound, report.fields.map(({ status }) => status)], [[], ['sure', 'sure', 'sure']])
  const learned = await crawlProposed(app, template)
  t.same(learned.records.map(({ watts }) => watts).sort(), range(20, 34))
})

t.test('a search form above its results does not name their fields', async (t) => {
  const form = `<form><label>Town ${select('town', ['Leeds', 'York'])}</label><label>Kind ${select('kind', ['Desk', 'Wall'])}</label><button>Search</button></form>`
  const items = lamps(4).map(
    ({ name, price }, n) =>
      `<li><b>${name}</b> <span class="maker">Maker ${'ABCD'[n]}</span> <em>$${price}</em></li>`,
  )
  const { candidates } = await app.post('/v1/suggest', {
    pages: [{ html: `${form}<ul>${items.join('')}</ul>` }],
  })
  t.match(Object.keys(candidates[0].records[0]), [String, 'maker', 'price'])
})
