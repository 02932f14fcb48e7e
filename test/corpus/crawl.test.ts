import { existsSync, readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { decodeHTML } from 'entities'
import t from 'tap'
import { readTemplate } from '../../src/template/read.ts'
import { startApp } from '../support/app.ts'
import { bytesOf, corpusFolder, needsCorpus, truthOf } from '../support/corpus.ts'
import { needsMeili } from '../support/meili.ts'
import { serve } from '../support/site.ts'

const contentTypes = {
  '.html': 'text/html',
  '.xml': 'text/xml',
  '.json': 'application/json',
  '.txt': 'text/plain',
}

const templateAt = (path) => readTemplate(readFileSync(new URL(path, import.meta.url))).value
const pagesOf = (set, site?) => truthOf(set).pages.filter((page) => !site || page.site === site)
const pick = (record, names) => Object.fromEntries(names.map((name) => [name, record[name]]))
/** Order is free, so rows are compared as sorted JSON. */
const sorted = (rows) => rows.map((row) => JSON.stringify(row)).sort()
const numberIn = (label, decimalMark = '.') =>
  Number(
    /\d[\d.,]*/
      .exec(label)[0]
      .replaceAll(decimalMark === '.' ? ',' : '.', '')
      .replace(',', '.'),
  )

t.setTimeout(300_000)

t.test(
  'real pages are crawled, and their labelled values come back from Meilisearch',
  { skip: needsCorpus().skip || needsMeili().skip, timeout: 300_000 },
  async (t) => {
    const app = await startApp(t, { meili: true })
    const { origin } = await serve(t, ({ url }, response) => {
      if (!existsSync(join(corpusFolder, `${url}.gz`))) return response.writeHead(404).end()
      response.writeHead(200, { 'content-type': contentTypes[extname(url)] }).end(bytesOf('.', `${url}.gz`))
    })
    const addressOf = (set, { file }) => `${origin}/${set}/${file.replace(/\.gz$/, '')}`

    async function crawl(t, template) {
      await app.register(template)
      const { status, problems, records } = await app.crawl(template.name)
      t.same(
        { status, problems, rejected: records.rejected },
        { status: 'done', problems: [], rejected: 0 },
        `${template.name} is crawled cleanly`,
      )
    }

    /** Crawls with a template of this folder, and gives it back. */
    async function crawlSite(t, site) {
      const template = JSON.parse(
        JSON.stringify(templateAt(`templates/${site}.yaml`)).replace('http://corpus.example', origin),
      )
      await crawl(t, template)
      return template
    }

    /** A template's records as REST finds them, once GraphQL has given the same. */
    async function search(t, template, group = 0) {
      const { collection, fields } = template.extract[group]
      const names = ['_id', ...Object.keys(fields)]
      const where = { _meta: { template: { eq: template.name } } }
      const rest = await app.post(`/v1/collections/${collection}/search`, { where, limit: 1000 })
      const { found } = await app.graphql(
        `query ($where: ${collection}_Where) { found: ${collection}(where: $where, limit: 1000) { engine records { ${names} } } }`,
        { where },
      )
      t.same([rest.engine, found.engine], ['meilisearch', 'meilisearch'])
      t.same(
        sorted(found.records),
        sorted(rest.records.map((record) => pick(record, names))),
        'GraphQL agrees with REST',
      )
      return rest.records
    }

    async function checkDetailPages(t, set, site, expectedOf) {
      const records = await search(t, await crawlSite(t, site))
      const pages = pagesOf(set, site)
      t.equal(records.length, pages.length)
      const expected = pages.map(({ fields }) => expectedOf(fields))
      const found = pages.map((page, index) =>
        pick(
          records.find(({ _meta }) => _meta.url === addressOf(set, page)),
          Object.keys(expected[index]),
        ),
      )
      t.strictSame(found, expected, site)
    }

    await t.test('lodging: three sites feed one collection', async (t) => {
      await checkDetailPages(t, 'lodging', 'booking', ({ title, address }) => ({
        title: title[0],
        address: address[0],
      }))
      for (const site of ['bookaflat', 'lodgis'])
        await checkDetailPages(t, 'lodging', site, ({ address, surface, price }) => ({
          address: address[0],
          surface: numberIn(surface[0]),
          price: numberIn(price[0]),
          currency: 'EUR',
        }))
      const { records } = await app.get('/v1/collections/lodgings/search?q=diputacio barcelna')
      t.same(
        records.map(({ title }) => title),
        pagesOf('lodging', 'booking')[1].fields.title,
      )
    })

    await t.test('swde: books by an open-ended sequence, and cars', async (t) => {
      const tidy = (label) =>
        label === undefined
          ? null
          : decodeHTML(label)
              .replace(/\s+/g, ' ')
              .replace(/^[:| ]+|[:| ]+$/g, '')
      await checkDetailPages(t, 'swde', 'book-booksamillion', ({ author, ...others }) => ({
        author: author.length ? author.map(tidy) : null,
        ...Object.fromEntries(Object.entries(others).map(([name, [label]]) => [name, tidy(label)])),
      }))
      await checkDetailPages(t, 'swde', 'auto-aol', ({ model, price, fuel_economy }) => ({
        model: tidy(model[0]),
        price: numberIn(price[0]),
        fuel_economy: tidy(fuel_economy[0]),
      }))
    })

    await t.test('flights: trips with their segments', async (t) => {
      const names = ['flight', 'fromCity', 'toCity', 'date', 'departure', 'arrival']
      const tripOf = ({ miles, segments }) => [
        miles.toSorted(),
        sorted(segments.map((segment) => pick(segment, names))),
      ]
      for (const { site, records } of pagesOf('flights')) {
        await search(t, await crawlSite(t, site), 1)
        const { trips } = await app.graphql(
          `{ trips(where: {_meta: {template: {eq: "${site}"}}}) { records { miles segments { ${names} } } } }`,
        )
        const labelled = JSON.parse(JSON.stringify(records).replace(/"(\d\d:\d\d)"/g, '"$1:00"'))
        t.same(sorted(trips.records.map(tripOf)), sorted(labelled.map(tripOf)), site)
      }
    })

    await t.test('rate-pages: tables found by their headers', async (t) => {
      for (const {
        site,
        rows: [headers, ...rows],
      } of pagesOf('rate-pages')) {
        const template = await crawlSite(t, site)
        const { fields } = template.extract[0]
        const decimalMark = template.locale === 'en' ? '.' : ','
        const expected = rows.map((row) =>
          Object.values(fields).map(({ column, type }) => {
            const label = row[headers.indexOf(column)]
            if (label === 'ND') return null
            return type === 'number' || type === 'integer' ? numberIn(label, decimalMark) : label
          }),
        )
        const records = await search(t, template)
        t.same(
          sorted(records.map((record) => Object.keys(fields).map((name) => record[name]))),
          sorted(expected),
          site,
        )
      }
    })

    await t.test('rate-vietcombank: nested JSON', async (t) => {
      const [{ records: labelled }] = pagesOf('rate-vietcombank')
      const records = await search(t, await crawlSite(t, 'vietcombank'), 1)
      const rowOf = (record) => pick(record, ['day', 'code', 'name', 'cash', 'transfer', 'sell'])
      t.same(sorted(records.map(rowOf)), sorted(labelled.map(rowOf)))
    })

    await t.test('rate-feeds: the bundled feed templates', async (t) => {
      for (const page of pagesOf('rate-feeds')) {
        const { schedule, ...template } = templateAt(`../../templates/feeds/${page.site}.yaml`)
        const start = addressOf('rate-feeds', page)
        await crawl(t, { ...template, discover: { ...template.discover, start } })
        const records = (await search(t, template)).filter(({ _meta }) => _meta.url === start)
        const rates = Object.fromEntries(records.map(({ pair, rate }) => [pair, rate]))
        t.strictSame(pick(rates, Object.keys(page.rates)), page.rates, page.file)
      }
    })
  },
)
