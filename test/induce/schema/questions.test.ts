import t from 'tap'
import { applyAnswer } from '../../../src/induce/trial/answer.ts'
import { learnFrom } from '../examples/support.ts'
import { best, nameOf, pageOf, recordsOf, suggestChecked } from '../suggest/support.ts'

const tableOf = (values: string[], lang: string | undefined, rest = '') =>
  `<html${lang ? ` lang="${lang}"` : ''}><table><tr><th>Name<th>Value${values.map((value, n) => `<tr><td>${nameOf(n)}<td>${value}`).join('')}</table>${rest}`

const DATES = ['01/03/2027', '08/03/2027', '11/03/2027']
const POINTS = ['1.250', '2.400', '3.125']

t.test('a value with two readings is typed only where something decides', async (t) => {
  const cases = [
    ['plain English', DATES, 'en', '', undefined],
    ['no language', DATES, undefined, '', undefined],
    ['British English', DATES, 'en-GB', '', '2027-03-01'],
    ['American English', DATES, 'en-US', '', '2027-01-03'],
    ["a theme's American English, beside pounds", DATES, 'en-US', '<p>From £5</p>', undefined],
    ['dotted dates in American English', ['05.08.2022', '06.08.2022', '07.08.2022'], 'en-US', '', undefined],
    ['French', DATES, 'fr', '', '2027-03-01'],
    ['another date on the page', DATES, 'en', '<footer>Updated 25/02/2027</footer>', '2027-03-01'],
    ['points in German', POINTS, 'de', '', 1250],
    ['points in plain English', POINTS, 'en', '', undefined],
    ['points in prices', POINTS.map((each) => `€${each}`), 'en-US', '', undefined],
    ['points beside a whole number', [...POINTS, '950'], 'en', '', 1250],
    ['points beside another fraction', [...POINTS, '0.5'], 'en', '', 1.25],
    ['another price on the page', POINTS, 'en', '<p>Delivery 4,95 €</p>', 1250],
    ['commas in English', ['1,250', '2,400', '3,125'], 'en', '', 1250],
    ['commas in no language', ['1,250', '2,400', '3,125'], undefined, '', undefined],
  ] as const
  for (const [name, values, lang, rest, value] of cases) {
    const { records, questions = [] } = best(tableOf([...values], lang, rest), 'table')
    t.same([records[0].value, questions.length], value === undefined ? [values[0], 1] : [value, 0], name)
  }
})

t.test('each option of a question gives its reading', async (t) => {
  const feed = JSON.stringify(['05.08.2022', '06.08.2022', '07.08.2022'].map((value, id) => ({ id, value })))
  const pages = [
    [pageOf(feed, '/feed', 'json'), { 'day-first': '2022-08-05', 'month-first': '2022-05-08' }],
    [
      pageOf(
        tableOf(
          DATES.map((day) => `${day} 14:05`),
          'en',
        ),
      ),
      { 'day-first': '2027-03-01T14:05:00.000Z', 'month-first': '2027-01-03T14:05:00.000Z' },
    ],
    [
      pageOf(
        tableOf(
          POINTS.map((each) => `€${each}`),
          'en',
        ),
      ),
      { point: 1.25, comma: 1250 },
    ],
  ] as const
  for (const [page, readings] of pages) {
    const { template, questions } = best(page)
    for (const [id, value] of Object.entries(readings))
      t.equal(recordsOf(applyAnswer(template, questions[0], [id]), page)[0].value, value)
    t.throws(() => applyAnswer(template, questions[0], ['neither']), { message: /must be one of: \S+, \S+$/ })
  }
})

t.test("a user's typed example or locale decides, but a value as it is shown does not", async (t) => {
  const learnDates = (values: string[], options?) =>
    learnFrom([[tableOf(DATES, 'en'), ...values.map((value, n) => ({ name: nameOf(n), value }))]], options)
  const first = ({ read }) => read(tableOf(DATES, 'en'))[0].value
  t.equal(first(learnDates(['2027-03-01', '2027-03-08'])), '2027-03-01')
  t.equal(first(learnDates(DATES.slice(0, 2), { locale: 'en-GB' })), '2027-03-01')
  const shown = learnDates(DATES.slice(0, 2))
  t.match(
    [first(shown), shown.questions, shown.report.fields[1].type],
    [DATES[0], [{ field: 'value' }], 'string'],
  )
})

t.test('the first page of a longer list gets no key that later pages could repeat', async (t) => {
  const levels = ['12', '15', '19', '23']
  const pager = '<div><b>1</b> <a href="?page=2">2</a> <a href="?page=3">3</a></div>'
  t.same(best(tableOf(levels, 'en'), 'table').group.key, ['name'])
  const { template, group, questions } = best(tableOf(levels, 'en', pager), 'table')
  t.same([group.key, template.discover.next], [undefined, { counter: 'page', from: 1 }])
  t.same(applyAnswer(template, questions[0], ['yes']).extract[0].key, ['name'])
})

t.test('the results of a search give its form, with the search in each record', async (t) => {
  const form = '<form><select name="town"><option value="1">Oslo<option value="2">Riga</select></form>'
  const { template, group } = best(
    pageOf(tableOf(['12', '15', '19'], 'en', form), '/find?town=2&sort=new&page=2'),
    'table',
  )
  t.match(template.discover, {
    type: 'form',
    params: { town: { select: /town/ }, sort: 'new', page: undefined },
  })
  t.match(group, {
    key: undefined,
    fields: { town: { param: 'town' }, townName: { map: { 1: 'Oslo', 2: 'Riga' } } },
  })
})

t.test('a search form that is given with no results says what is needed', async (t) => {
  const form = '<form><select name="town"><option>Oslo<option>Riga</select><button>Search</button></form>'
  t.match(suggestChecked([pageOf(form)]).message, /is a search form/)
})
