import t from 'tap'
import { bytesOf, needsCorpus } from '../../support/corpus.ts'
import { readFile } from './support.ts'

const rate = { cell: 'value', type: 'number', map: { NA: null }, required: true }
const unpivot = (header, type = 'date') => ({
  table: { headers: [header], unpivot: true },
  fields: { key: { column: 0, type }, header: { cell: 'header' }, rate },
})
const column = (headers, name) => ({
  table: { headers },
  fields: { key: { column: 0 }, rate: { column: name, type: 'number' } },
})

/** The count and the sum of each file's rates, as openpyxl, pdfplumber and Python's csv module read them. */
const files = [
  ['boa/1', column([], 1), 'en', 352, '32212.607'],
  ['cbe/1', column(['Date'], 'Sell'), 'en', 126, '6828.241'],
  ['nrbt/0', unpivot('AUD'), 'en', 324, '1876.038'],
  ['brb/1', column(['Vendeur'], 'Vendeur'), 'fr', 19, '35154.643'],
  ['rba/0', unpivot('Units'), 'en', 15704, '22800657.725'],
  ['boe/0', unpivot('DATE'), 'en', 104, '12282.851'],
  ['imf/0', unpivot('Currency', 'string'), 'en', 734, '65153.750'],
  ['mas/1', column(['End of Period'], 'S$ Per Unit of Euro'), 'en', 22, '32.551'],
]

t.test("central banks' files give the numbers that other readers find in them", needsCorpus(), async (t) => {
  for (const [file, group, locale, count, sum] of files) {
    const { rows, problems } = await readFile(bytesOf('rate-banks', `${file}.gz`), group, { locale })
    const total = rows.reduce((total, row) => total + row.at(-1), 0)
    t.same([rows.length, total.toFixed(3), problems], [count, sum, []], file)
  }
})
