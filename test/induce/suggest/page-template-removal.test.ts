import t from 'tap'
import { best, MENU, nameOf, pageOf, recordsOf, wordOf } from './support.ts'

function inn(n, { phone = true } = {}) {
  return `${MENU}<h1>${nameOf(n)}</h1><p class="address">${n + 1} ${wordOf(n)} lane</p>
    <div><span>Owner</span> <span>Ms ${wordOf(n + 3)}</span></div>
    ${phone ? `<p>Phone: 555 01${n}0</p>` : ''}<p>Rooms: ${n + 20}</p><p><b>Country:</b> Norway</p>
    <p>Book with us and pay at the door.</p><footer>Page made in ${n}.2 seconds</footer>`
}

t.test('what differs between pages is data, named by the labels beside it', async (t) => {
  const { kind, records } = best([inn(0), inn(1), inn(2)])
  t.equal(kind, 'detail')
  t.strictSame(records, [
    {
      title: nameOf(0),
      address: '1 amber lane',
      owner: 'Ms delta',
      phone: '555 0100',
      rooms: 20,
      country: 'Norway',
    },
  ])
})

t.test('the template reads an unseen page that lacks a field', async (t) => {
  const { template } = best([inn(0), inn(1), inn(2)])
  t.match(recordsOf(template, pageOf(inn(7, { phone: false }))), [
    { title: nameOf(7), phone: null, rooms: 27 },
  ])
})

t.test('the template looks for pages whose addresses are like those given', async (t) => {
  const pattern = new RegExp(best([inn(0), inn(1)]).template.discover.match[0])
  t.match('https://www.acme.example/inns/97.html', pattern)
  t.notMatch('https://www.acme.example/about.html', pattern)
})

t.test('one page gives its labelled values', async (t) => {
  t.match(best(inn(0), 'detail').records, [{ title: nameOf(0), rooms: 20, country: 'Norway' }])
})

t.test('a page given twice is not taken for the template', async (t) => {
  t.match(best([inn(0), inn(0)], 'detail').records, [{ title: nameOf(0), rooms: 20 }])
})
