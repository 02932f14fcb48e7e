import t from 'tap'
import { stringify } from 'yaml'
import { compileTemplate } from '../../../src/extract/compile.ts'
import { learn } from '../../../src/induce/examples/learn.ts'
import { readTemplate } from '../../../src/template/read.ts'
import { chinese, english, vietnamese } from './descriptions.ts'

const url = 'https://inns.example/1'
const plain = (text) => ({ url, text, kind: 'text' as const })
const html = (text) => ({
  url,
  kind: 'html' as const,
  text: `<nav>Check-in is from 9:00 daily.</nav><div class="about"><p>${text.replace('. ', '.</p>\n<p>')}</p></div>`,
})

function readerOf(template) {
  const extractor = compileTemplate(readTemplate(stringify(template), 'yaml').value)
  return (page) => extractor.read(page).records[0]?.values
}

const typed = ({ checkIn, rooms, host }) => ({
  checkIn: `${checkIn}:00`,
  rooms: Number(rooms),
  host: host ?? null,
})

t.test('plain texts labelled by spans give a template with typed values', async (t) => {
  const { template, report } = learn({
    examples: english(30, 1).map(({ text, spans }) => ({ page: plain(text), spans })),
  })
  const read = readerOf(template)
  for (const { text, record } of english(10, 2)) t.strictSame({ ...read(plain(text)) }, typed(record))
  t.match(
    report.fields.find(({ field }) => field === 'checkIn'),
    { type: 'time', status: 'sure', method: /ranker/, f1: 1, rules: [/a value is likelier where/] },
  )
})

t.test("an element's text is labelled by values, as people would type them", async (t) => {
  const examples = english(30, 1).map(({ text, record }) => ({
    page: html(text),
    records: [{ ...record, rooms: Number(record.rooms), host: record.host?.toLowerCase() ?? null }],
  }))
  const read = readerOf(learn({ examples, css: '.about' }).template)
  for (const { text, record } of english(10, 2)) t.strictSame({ ...read(html(text)) }, typed(record))
})

t.test('a byte order mark, CRLF and other spacing change no value', async (t) => {
  const examples = english(30, 1).map(({ text, record }) => ({
    page: plain(text.replaceAll('. ', '.\n')),
    records: [record],
  }))
  const read = readerOf(learn({ examples }).template)
  for (const { text, record } of english(5, 2)) {
    t.strictSame({ ...read(plain(`\ufeff${text.replaceAll('. ', '. \r\n')}\r\n`)) }, typed(record))
  }
})

for (const method of ['auto', 'hmm', 'rapier', 'bwi', 'lp2'] as const) {
  t.test(`${method} reads Chinese, which has no spaces`, async (t) => {
    const examples = chinese(30, 1).map(({ text, record }) => ({ page: plain(text), records: [record] }))
    const read = readerOf(learn({ examples, method }).template)
    const text =
      '酒店位于重庆市中心，交通便利。退房时间为12:00之前。入住时间为15:30以后。距离火车站300米。共有客房128间。'
    t.strictSame({ ...read(plain(text)) }, { city: '重庆', checkIn: '15:30:00', rooms: 128 })
  })
}

t.test('Vietnamese reads the same composed or decomposed, with its own number format', async (t) => {
  const examples = vietnamese(30, 1).map(({ text, spans }) => ({ page: plain(text), spans }))
  const read = readerOf(learn({ examples, locale: 'vi' }).template)
  const text =
    'Bữa sáng thêm 90.000 đồng. Khách sạn nằm trên đường Võ Nguyên Giáp, gần biển. Giá phòng từ 1.250.000 đồng một đêm.'
  for (const form of ['NFC', 'NFD']) {
    t.strictSame({ ...read(plain(text.normalize(form))) }, { street: 'Võ Nguyên Giáp', price: 1_250_000 })
  }
})
