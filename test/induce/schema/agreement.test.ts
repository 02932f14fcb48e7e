import t from 'tap'
import { learn } from '../../../src/induce/examples/learn.ts'
import { describeFields } from '../../../src/template/fields.ts'
import { best, pageOf, recordsOf } from '../suggest/support.ts'

const NAMES = ['Amber Court', 'Birch Hall', 'Cedar Lodge', 'Delta Inn', 'Ember House']

function tablePage(headers: string[], rows: unknown[][], lang = 'en') {
  const row = (tag: string, cells: unknown[]) => `<tr>${cells.map((cell) => `<${tag}>${cell}`).join('')}`
  return pageOf(
    `<html lang="${lang}"><table>${row('th', headers)}${rows.map((cells) => row('td', cells)).join('')}</table>`,
  )
}

/** The templates for one table: suggested, and learned from its first two rows, as text and as `typed` gives them. */
function induce(headers: string[], rows: unknown[][], lang?: string, typed?: unknown[][]) {
  const page = tablePage(headers, rows, lang)
  const learnFrom = (examples: unknown[][]) => {
    const records = examples
      .slice(0, 2)
      .map((cells) => Object.fromEntries(headers.map((header, x) => [header, cells[x]])))
    return learn({ examples: [{ page, records }] }).template
  }
  return [
    best(page, 'table').template,
    learnFrom(rows.map((cells) => cells.map(String))),
    learnFrom(typed ?? rows),
  ]
}

const typesOf = (template) => describeFields(template.extract[0]).map(({ type }) => type)

t.test(
  'a measure that is whole today still reads a fraction tomorrow, and a count is an integer',
  async (t) => {
    const measures = ['Fee', 'Fare', 'Square feet', 'Toll', 'Gebühr', 'Rent per year', 'Average reviews']
    const headers = ['Name', ...measures, 'Reviews', 'Room count']
    const rows = NAMES.map((name, y) => [name, ...headers.slice(1).map((_, x) => 11 + x * 10 + y)])
    const later = tablePage(headers, [['Fjord Rooms', ...measures.map(() => '12.50'), 3, 4]])
    for (const template of induce(headers, rows)) {
      t.same(typesOf(template), ['string', ...measures.map(() => 'number'), 'integer', 'integer'])
      t.same(Object.values(recordsOf(template, later)[0]), ['Fjord Rooms', ...measures.map(() => 12.5), 3, 4])
    }
  },
)

t.test("numbers that contradict the page's language set the locale of the ambiguous ones too", async (t) => {
  const rows = NAMES.map((name, y) => [name, `1.08${y},50`, `2.40${y}`])
  const typed = NAMES.map((name, y) => [name, 1080.5 + y, 2400 + y])
  const headers = ['Name', 'Buy', 'Sell']
  for (const template of induce(headers, rows, 'en', typed))
    t.same(recordsOf(template, tablePage(headers, rows)).map(Object.values), typed)
})

t.test('the same records get the same key', async (t) => {
  const keysFor = (headers: string[]) =>
    induce(
      headers,
      NAMES.map((name, y) => [name, `Town ${'abcde'[y]}`, 10 + y]),
    ).map(({ extract }) => extract[0].key?.join().toLowerCase())
  t.same(keysFor(['Name', 'Town', 'Fee']), ['name', 'name', 'name'])
  t.same(keysFor(['Owner', 'Town', 'Fee']), [undefined, undefined, undefined])
})
