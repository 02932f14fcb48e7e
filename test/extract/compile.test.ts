import t from 'tap'
import { extract, extractorOf, recordsOf } from './support/read.ts'

t.test('every faulty selector, expression and path is reported with its place', async (t) => {
  const groups = [
    { each: 'li[', fields: { a: { css: 'b', regex: '(' }, b: ['i', { css: 'u', omit: ':nope' }] } },
    { json: '$[', detail: { link: 'a >', fields: { c: { json: '$..' } } } },
  ]
  const error = t.throws(() => extractorOf(groups, { discover: { type: 'links', next: '##' } }))
  t.equal(error.code, 'template_invalid')
  t.same(
    error.issues.map(({ path }) => path),
    [
      'extract[0].each',
      'extract[0].fields.a.regex',
      'extract[0].fields.b[1].omit',
      'extract[1].json',
      'extract[1].detail.link',
      'extract[1].detail.fields.c.json',
      'discover.next',
    ],
  )
})

t.test('a date format that cannot give a date is refused', async (t) => {
  t.throws(() => extractorOf({ fields: { day: { css: 'b', type: 'date', format: 'dd/mm/yyyy' } } }), {
    message: /day\.format: .*the format has no month/,
  })
})

t.test('an XML reply is read with CSS, and one that is cut short fails', async (t) => {
  const group = { each: 'Valute', fields: { id: { attr: 'ID' }, name: 'Name', title: 'title' } }
  const text =
    '<?xml version="1.0"?><Rates><Valute ID="R1"><Name>A &amp; B</Name><title>T</title></Valute></Rates>'
  t.same(recordsOf(group, text, { kind: 'xml' }), [{ id: 'R1', name: 'A & B', title: 'T' }])
  t.throws(() => extract(group, text.slice(0, -8), { kind: 'xml' }), {
    code: 'page_failed',
    message: /ends before <\/Rates>/,
  })
})

t.test('a byte-order mark changes nothing', async (t) => {
  t.same(recordsOf({ fields: { title: 'head title' } }, '\ufeff<title>Inn</title>'), [{ title: 'Inn' }])
})

t.test('deep pages are read, and absurd ones fail with the cause', async (t) => {
  const group = { fields: { text: 'body' } }
  t.same(recordsOf(group, `${'<div>'.repeat(1500)}deep`), [{ text: 'deep' }])
  t.throws(() => extract(group, '<div>'.repeat(100_000)), { code: 'page_failed', message: /nested/ })
  t.throws(() => extract(group, '<a>'.repeat(100_000), { kind: 'xml' }), {
    code: 'page_failed',
    message: /nested/,
  })
  const reopened = `<p>${Array.from({ length: 500 }, (_, n) => `<b id=${n}>`).join('')}${'<p>x'.repeat(5000)}`
  t.throws(() => extract(group, reopened), { code: 'page_failed', message: /formatting/ })
})
