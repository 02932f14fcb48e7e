import t from 'tap'
import { extract } from '../support/read.ts'

/** The values of a column, and the texts that were problems. */
function readColumn(type: string, texts: string[], locale = 'en-US') {
  const { records, problems } = extract(
    { each: 'li', fields: { name: 'b', value: { css: 'i', type, locale } } },
    texts.map((text, index) => `<li><b>Row ${index}</b><i>${text}</i></li>`).join(''),
  )
  return [records.map(({ values }) => values.value), problems.map(({ raw }) => raw)]
}

t.test(
  'a date that contradicts the locale makes the ambiguous ones problems, whichever is first',
  async (t) => {
    for (const type of ['date', 'datetime'])
      for (const texts of [
        ['01/03/2027', '13/03/2027'],
        ['13/03/2027', '01/03/2027'],
      ])
        t.same(readColumn(type, texts), [[null, null], texts])
  },
)

t.test('dates with one reading outlive a contradiction', async (t) => {
  t.same(readColumn('date', ['03/03/2027', '2027-01-02', '1 March 2027', '13/03/2027']), [
    ['2027-03-03', '2027-01-02', '2027-03-01', null],
    ['13/03/2027'],
  ])
})

t.test("a decimal mark that is not the locale's makes the ambiguous numbers problems", async (t) => {
  t.same(readColumn('number', ['1.085 €', '12,50 €', '1,085', '7', '1.200,50']), [
    [null, 12.5, null, 7, 1200.5],
    ['1.085 €', '1,085'],
  ])
  t.same(readColumn('number', ['12.50', '1.085'], 'de'), [[12.5, null], ['1.085']])
})

t.test('a column that agrees with its locale is read whole', async (t) => {
  t.same(readColumn('date', ['01/03/2027', '13/03/2027'], 'en-GB'), [['2027-03-01', '2027-03-13'], []])
  t.same(readColumn('number', ['1.085', '12,50', '1.234.567'], 'de'), [[1085, 12.5, 1234567], []])
  t.same(readColumn('number', ['1,085', '12.50', '12,34,567']), [[1085, 12.5, 1234567], []])
})

t.test("one field's contradiction leaves the other fields alone", async (t) => {
  const fields = { rating: { css: 'b', type: 'number' }, price: { css: 'i', type: 'number' } }
  const { records } = extract({ fields }, '<b>4,5</b><i>$1,085</i>')
  t.same(records[0].values, { rating: 4.5, price: 1085 })
})
