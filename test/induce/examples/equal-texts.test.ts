import t from 'tap'
import { learn } from '../../../src/induce/examples/learn.ts'
import { applyAnswer } from '../../../src/induce/trial/answer.ts'
import { nameOf, times } from '../suggest/support.ts'
import { learnFrom, pageOf, rowsOf } from './support.ts'

type Write = (first: unknown, second: unknown) => string

/** Ways to show two values. */
const PAIRS: Record<string, Write> = {
  'rows of a table': (a, b) => `<table><tr><th>Bedrooms<td>${a}<tr><th>Bathrooms<td>${b}</table>`,
  'a list of terms': (a, b) => `<dl><dt>Bedrooms<dd>${a}<dt>Bathrooms<dd>${b}</dl>`,
  'named elements': (a, b) => `<p><span class="beds">${a}</span> <span class="baths">${b}</span></p>`,
  'like elements with units': (a, b) =>
    `<ul><li><b class="n">${a}</b> beds<li><b class="n">${b}</b> baths</ul>`,
  'one line': (a, b) => `<p>Bedrooms: <b>${a}</b>, Bathrooms: <b>${b}</b></p>`,
  'nameless elements': (a, b) => `<p><i>${a}</i> / <i>${b}</i></p>`,
}
const VALUES = ':is(td, dd, span, b, i)'

for (const [name, write] of Object.entries(PAIRS)) {
  const page: Write = (a, b) => `<h1>Villa</h1>${write(a, b)}`

  t.test(`of two equal values in ${name}, the one that is named is read`, async (t) => {
    for (const [position, wanted] of [3, 7].entries()) {
      const css = `${VALUES}:eq(${position})`
      const { read, report } = learnFrom([[page(2, 2), { value: { value: '2', css } }]])
      t.same(read(page(3, 7)), [{ value: wanted }])
      t.notMatch(report.fields[0].reasons.join(), /also|css/)
    }
  })

  t.test(
    `two equal values in ${name} make the field unsure, until an example tells them apart`,
    async (t) => {
      for (const pages of [[], [page(3, 7)]]) {
        const { report } = learnFrom([[page(2, 2), { value: 2 }]], { pages })
        t.match(report.fields[0], { status: 'unsure' })
        t.match(report.fields[0].reasons.join(), /are also/)
      }
      const { report, read } = learnFrom([
        [page(2, 2), { value: 2 }],
        [page(4, 1), { value: 1 }],
      ])
      t.notMatch(report.fields[0].reasons.join(), /also/)
      t.same(read(page(3, 7)), [{ value: 7 }])
    },
  )
}

t.test('elements are named in the records of a list, also where no element wraps a record', async (t) => {
  const prices = (n: number) => `<p class="list">$${20 + n}</p><p class="ours">$${n < 2 ? 20 + n : n}</p>`
  for (const item of [
    (n: number) => `<div class="item"><h3>${nameOf(n)}</h3>${prices(n)}</div>`,
    (n: number) => `<h3>${nameOf(n)}</h3>${prices(n)}`,
  ]) {
    const page = `<main>${times(5, item)}</main>`
    const example = (n: number, position: number) => ({
      name: nameOf(n),
      price: { value: `$${20 + n}`, css: `p:eq(${n * 2 + position})` },
    })
    for (const [position, wanted] of [24, 4].entries()) {
      const { read, report } = learnFrom([[page, example(0, position), example(1, position)]])
      t.equal(read(page)[4].price, wanted)
      t.equal(report.fields[1].status, 'sure')
    }
    const unnamed = learnFrom([[page, { name: nameOf(0), price: '$20' }, { name: nameOf(1), price: '$21' }]])
    t.equal(unnamed.report.fields[1].status, 'unsure')
  }
})

t.test("a field's name settles which label is meant, and a title's copies are no rivals", async (t) => {
  const page = `<p class="trail">Villa Rosa</p><h1>Villa Rosa</h1>${PAIRS['a list of terms'](2, 2)}`
  const { report, fields } = learnFrom([[page, { name: 'Villa Rosa', bathrooms: 2 }]])
  t.match([fields.bathrooms].flat()[0], { afterLabel: 'Bathrooms' })
  t.same(
    report.fields.map(({ status }) => status),
    ['sure', 'sure'],
  )
})

t.test(
  'a selector that is not valid is refused, and one that misses the value makes the field unsure',
  async (t) => {
    const learnAt = (css: string) =>
      learnFrom([['<h1>Villa</h1><p class="beds">2</p>', { beds: { value: 2, css } }]])
    t.throws(() => learnAt('p['), {
      code: 'examples_invalid',
      message: /examples\[0\]\.records\[0\]\.beds\.css/,
    })
    for (const css of ['h1', '.none'])
      t.match(learnAt(css).report.fields[0], { status: 'unsure', reasons: [/does not have/] })
  },
)

t.test('a question offers each of the places, and its answer keeps the type', async (t) => {
  const page = (list: number, ours: number) =>
    pageOf(`<h1>Kettle</h1><dl><dt>List price<dd>£${list}<dt>Our price<dd>£${ours}</dl>`)
  const { template, questions } = learn({ examples: [{ page: page(20, 20), records: [{ price: '£20' }] }] })
  t.match(questions, [{ field: 'price', options: { length: 2 } }])
  const read = (words: string) => {
    const { id } = questions[0].options.find(({ label }) => label.includes(words))
    return rowsOf(applyAnswer(template, questions[0], [id]), page(30, 25))
  }
  t.same([read('List price'), read('Our price')], [[{ price: 30 }], [{ price: 25 }]])
})
