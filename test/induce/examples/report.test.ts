import t from 'tap'
import { learn } from '../../../src/induce/examples/learn.ts'
import { learnFrom, pageOf } from './support.ts'

const page = '<h1>Hotel Aurora</h1><div class="notes"><p>Quiet</p><p>Oslo</p><p>Open</p></div>'

t.test('the report names a value that is not on its page, and the text nearest to it', async (t) => {
  const { report, fields } = learnFrom([[page, { name: 'Hotel Aurora', brand: 'Hotel Auroa' }]])
  t.strictSame(report.notFound, [
    { example: 0, record: 0, field: 'brand', value: 'Hotel Auroa', nearest: 'Hotel Aurora' },
  ])
  t.strictSame(
    report.fields.map(({ status }) => status),
    ['sure', 'missing'],
  )
  t.strictSame(Object.keys(fields), ['name'])
})

t.test('a rule that goes by position, or finds nothing on another page, is unsure', async (t) => {
  const { report } = learnFrom([[page, { name: 'Hotel Aurora', city: 'Oslo' }]], { pages: ['<p>Closed</p>'] })
  t.match(report.fields, [
    { status: 'unsure', reasons: [/nothing in 1 of 1 unlabelled pages/] },
    { status: 'unsure', reasons: [/by position/] },
  ])
  t.match(report.warnings, [/No record was found on .*10\.html/])
})

t.test('examples that contradict each other are reported', async (t) => {
  const [first, second] = ['Aurora', 'Swan'].map((name) => `<h1>${name}</h1><p>Oslo</p>`)
  const { report } = learnFrom([
    [first, { name: 'Aurora' }],
    [second, { name: 'Swan' }],
    [second, { name: 'Oslo' }],
  ])
  t.match(report.fields[0], {
    status: 'unsure',
    examples: { given: 3, reproduced: 2 },
    reasons: [/For "Oslo" of example 2 it gives "Swan"/],
  })
})

t.test('examples that teach nothing are refused with the cause and the place', async (t) => {
  const refusal = (path, message) => ({ code: 'examples_invalid', issues: [{ path, message }] })
  const examples = [{ page: pageOf(page), records: [{ name: 'Hotel Aurora' }] }]
  t.throws(
    () => learnFrom([[page, { name: 'Swan' }]]),
    refusal('examples[0].records[0].name', /"Swan" is not on the page/),
  )
  t.throws(() => learnFrom([[page]]), refusal('examples', /no value is given/))
  t.throws(() => learn({ examples, locale: 'en_US!' }), refusal('locale', /not a locale/))
  t.throws(() => learn({ examples, css: 'p[' }), refusal('css', /./))
  t.throws(
    () => learn({ examples, pages: Array(60).fill(pageOf(page)) }),
    refusal('examples', /more than 50 pages/),
  )
  t.throws(() => learnFrom([[page, { name: 'Hotel Aurora' }, { name: 'Open' }]]), {
    code: 'examples_invalid',
    message: /no rule gives them/,
  })
})
