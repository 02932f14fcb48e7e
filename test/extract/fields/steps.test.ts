import t from 'tap'
import { compileTemplate } from '../../../src/index.ts'
import { describeFields } from '../../../src/template/fields.ts'
import { rewriteGroup } from '../../../src/template/rewrite-fields.ts'
import { extractorOf, fieldOf, pageUrl, readField, recordsOf } from '../support/read.ts'

const template = (fields, rest = {}) => ({
  name: 'site',
  locale: 'en-US',
  discover: { type: 'links', start: pageUrl },
  extract: [{ collection: 'items', fields }],
  ...rest,
})
const read = (rule, text) => fieldOf({ css: 'p', ...rule }, `<p>${text}</p>`)
const problemOf = (rule, text) => readField({ css: 'p', ...rule }, `<p>${text}</p>`).problems[0]?.message

t.test('replace', async (t) => {
  t.equal(read({ replace: { regex: '-' } }, 'a-b-c'), 'abc')
  t.equal(read({ replace: { regex: '(?i)(?<n>\\d+) usd', with: '$$$<n>' } }, '5 USD'), '$5')
  t.equal(
    read(
      {
        replace: [
          { regex: 'a', with: 'b' },
          { regex: 'b', with: ' ' },
        ],
      },
      'xabya',
    ),
    'x y',
  )
  t.equal(
    read({ regex: '\\S+$', replace: { regex: '!' }, map: { no: 'none' } }, 'say no!'),
    'none',
    'between regex and map',
  )
  t.equal(read({ replace: { regex: '^', with: 'x' } }, ''), null, 'a missing value stays missing')
  t.equal(read({ replace: { regex: '.*' }, default: 'none' }, 'gone'), 'none')
  t.same(read({ list: true, replace: { regex: '\\D' }, type: 'integer' }, 'a1</p><p>b</p><p>c3'), [
    1,
    null,
    3,
  ])
  t.equal(
    fieldOf({ css: 'img', type: 'url', replace: { regex: '_s', with: '_l' } }, '<img src="/a_s.jpg">'),
    'https://hotels.example/a_l.jpg',
  )
  t.match(problemOf({ type: 'number', replace: { regex: '€' } }, '12<br>500€'), /markup sets apart/)

  const german = extractorOf(
    { fields: { rate: { json: 'rate', type: 'number', replace: { regex: '-' } } } },
    { locale: 'de' },
  )
  t.equal(
    german.read({ url: pageUrl, kind: 'json', text: '{"rate": -1.085}' }).records[0].values.rate,
    1.085,
    'a JSON number keeps its point',
  )
})

t.test('multiplyBy is decimal', async (t) => {
  t.equal(read({ type: 'number', multiplyBy: 100 }, '1.1'), 110)
  t.equal(read({ type: 'number', multiplyBy: 0.01 }, '1,999'), 19.99)
  t.ok(Object.is(read({ type: 'number', multiplyBy: -1 }, '0'), 0))
  t.equal(read({ type: 'integer', multiplyBy: 1000 }, '1.5'), 1500)
  t.match(problemOf({ type: 'integer', multiplyBy: 10 }, '1.55'), /not a whole number/)
  t.match(problemOf({ type: 'number', multiplyBy: 1e300 }, '1e300'), /too large/)
  const fields = {
    total: { css: 'p', type: 'number', multiplyBy: 'count', divideBy: 'per' },
    count: { css: 'b', type: 'integer' },
    per: { value: 3, type: 'integer' },
  }
  t.equal(recordsOf({ fields }, '<p>0.1</p><b>6</b>')[0].total, 0.2)
  t.equal(recordsOf({ fields: { ...fields, name: 'p' } }, '<p>0.1</p>')[0].total, null)
  t.match(rewriteGroup({ collection: 'items', fields }, new Map([['count', 'n']])).fields.total, {
    multiplyBy: 'n',
  })
})

t.test('a value outside min and max is null and a problem', async (t) => {
  const stars = { type: 'integer', min: 0, max: 5 }
  t.same(read({ ...stars, list: true }, '-1</p><p>0</p><p>5</p><p>6'), [null, 0, 5, null])
  t.equal(problemOf(stars, '6 stars'), 'The text gives 6, which is above the `max` of 5')
  t.equal(read({ ...stars, default: 1 }, '6'), null, 'no default hides it')
  t.equal(read({ type: 'number', multiplyBy: 0.01, max: 5 }, '450'), 4.5, 'after scaling')
  t.equal(fieldOf([{ css: 'a', ...stars }, 'b', 'i'], '<a>9</a><b>8</b><i>4</i>'), 4, 'for all rules')
  t.same(read({ type: 'date', min: '2000-01-01', list: true }, '1/1/1970</p><p>1/1/2000'), [
    null,
    '2000-01-01',
  ])
  t.same(read({ type: 'time', max: '9:30', list: true }, '9:30 am</p><p>10 am'), ['09:30:00', null])

  const tokyo = extractorOf(
    { fields: { at: { css: 'p', type: 'datetime', min: '2027-03-04', list: true } } },
    { timezone: 'Asia/Tokyo' },
  )
  const { records } = tokyo.read({
    url: pageUrl,
    kind: 'html',
    text: '<p>2027-03-03 23:59<p>2027-03-04 00:00',
  })
  t.same(records[0].values.at, [null, '2027-03-03T15:00:00.000Z'], "in the template's zone")
})

t.test("the crawl's date and time", async (t) => {
  const fields = {
    name: 'p',
    day: { crawl: 'date' },
    at: { crawl: 'time' },
    clock: { crawl: 'time', type: 'time' },
    year: { crawl: 'date', regex: '^\\d+', type: 'integer' },
    shown: [{ css: 'time', format: 'dd.MM.yyyy' }, { crawl: 'date' }],
  }
  const page = {
    url: pageUrl,
    kind: 'html',
    text: '<p>Inn',
    crawledAt: Date.parse('2026-12-31T18:30:00Z'),
  } as const
  for (const locale of ['en-US', 'de', 'th', 'fa'])
    t.same(
      extractorOf({ fields }, { locale, timezone: 'Asia/Tokyo' }).read(page).records[0].values,
      {
        name: 'Inn',
        day: '2027-01-01',
        at: '2026-12-31T18:30:00.000Z',
        clock: '03:30:00',
        year: 2027,
        shown: '2027-01-01',
      },
      locale,
    )
  t.same(
    extractorOf({ fields }).read({ ...page, text: '<b>Not found</b>' }).records,
    [],
    'is no evidence of a record',
  )

  const before = Date.now()
  const plain = compileTemplate(template({ name: 'p', at: { crawl: 'time' } }, { locale: undefined }))
  const at = Date.parse(plain.extract('<p>Inn', { url: pageUrl }).records.items[0].at)
  t.ok(before <= at && at <= Date.now(), 'is the present outside a crawl, and needs no locale')

  const tracked = (group, day = {}) =>
    describeFields({
      collection: 'items',
      each: 'li',
      fields: { day: { crawl: 'date', ...day }, copy: { from: 'day' } },
      ...group,
    }).map(({ track }) => track)
  t.same(tracked({}), [false, false])
  t.same(tracked({}, { track: true }), [true, false])
  t.same(tracked({ key: ['day'] }), [true, false])
  t.same(tracked({ accumulate: true }), [true, true])
})

t.test('JSON, YAML and XML say the same', async (t) => {
  const json = template({
    day: { crawl: 'date' },
    name: { css: 'h1', replace: [{ regex: '_', with: ' ' }, { regex: '!' }] },
    price: { css: 'p', type: 'number', multiplyBy: 0.001, min: -5, max: 100 },
  })
  const yaml = `name: site
locale: en-US
discover: { type: links, start: ${pageUrl} }
extract:
  - collection: items
    fields:
      day: { crawl: date }
      name: { css: h1, replace: [{ regex: _, with: ' ' }, { regex: '!' }] }
      price: { css: p, type: number, multiplyBy: 1e-3, min: -5.0, max: 100 }`
  const xml = `<template><key>site</key><locale>en-US</locale><type>links</type><link>${pageUrl}</link>
<props><group><type>1</type><table>items</table>
  <prop field="day" crawl="date"/>
  <prop field="name" css="h1"><replace><regex>_</regex><with> </with></replace><replace regex="!" with=""/></prop>
  <prop field="price" css="p" type="number" multiplyBy="0.001" min="-5"><max>100</max></prop>
</group></props></template>`
  for (const source of [JSON.stringify(json), yaml, xml])
    t.strictSame(compileTemplate(source).template.extract, json.extract)
})

for (const [rule, message] of [
  [{ crawl: 'day' }, /crawl.*"day" is not known/],
  [{ crawl: 'date', css: 'p' }, /cannot go with `css`/],
  [{ crawl: 'date', format: 'dd.MM.yyyy' }, /cannot go with `crawl`/],
  [{ css: 'p', replace: { regex: '(' } }, /replace\.regex/],
  [{ css: 'p', replace: [{ regex: '(a)', with: '$2' }] }, /replace\[0\]\.with.*no group \$2/],
  [{ css: 'p', replace: { regex: '(a)', with: '$<b>' } }, /no group \$<b>/],
  [{ css: 'p', replace: { regex: '(a)', with: '\\1' } }, /write \$1/],
  [{ css: 'p', multiplyBy: 2 }, /needs the type number or integer/],
  [{ css: 'p', type: 'number', multiplyBy: 'nam' }, /did you mean "name"/],
  [{ css: 'p', type: 'number', multiplyBy: 'name' }, /must be one number/],
  [{ css: 'p', type: 'number', multiplyBy: 'field' }, /depends on itself/],
  [{ css: 'p', min: 1 }, /needs a number, date or time type/],
  [{ css: 'p', type: 'date', min: 'yesterday' }, /must be a date such as/],
  [{ css: 'p', type: 'number', min: '1,000' }, /must be a number such as/],
  [{ css: 'p', type: 'number', min: 2, max: 1 }, /is below `min`/],
] as const)
  t.test(`refuses ${JSON.stringify(rule)}`, async (t) => {
    t.throws(() => compileTemplate(template({ name: 'h1', field: rule })), message)
  })
