import t from 'tap'
import { parseDocument } from '../../../src/document/document.ts'
import { OpenPage } from '../../../src/extract/open-page.ts'
import { toFieldName } from '../../../src/induce/labels/names.ts'
import { inferKey } from '../../../src/induce/schema/key.ts'
import { detectLocale } from '../../../src/induce/schema/locale.ts'
import { findNextLink } from '../../../src/induce/selectors/next-link.ts'

t.test('labels in any language give ASCII names, or none', async (t) => {
  t.same(['Giá bán (VND)', 'Đơn vị', '#', '2027', '酒店名称', 'Цена 1'].map(toFieldName), [
    'giaBanVnd',
    'donVi',
    'number',
    'n2027',
    'hotelName',
    undefined,
  ])
})

t.test('a key is filled, distinct and unlikely to change', async (t) => {
  const rows = (write) => [0, 1, 2, 3].map(write)
  t.same(inferKey(rows((n) => ({ rank: n, name: `Inn ${n}`, url: `https://a.example/${n}` }))), ['url'])
  t.same(inferKey(rows((n) => ({ name: `Inn ${n}`, url: n ? `https://a.example/${n}` : null }))), ['name'])
  const routes = (count) =>
    Array.from({ length: count }, (_, n) => ({ from: `city ${n % 2}`, to: `town ${n >> 1}` }))
  t.same(inferKey(routes(30)), ['from', 'to'])
  t.equal(inferKey(routes(4)), undefined, 'a few texts differ by chance')
  t.same(inferKey(rows((n) => ({ pitch: `field ${n}`, fee: n }))), ['pitch'])
  t.equal(inferKey(rows((n) => ({ price: n, beds: n }))), undefined)
})

t.test("a declared language yields only to a theme's English over another script", async (t) => {
  const declaring = (lang, text) =>
    new OpenPage({ url: '', kind: 'html', text: `<html lang="${lang}">${text}` })
  const chinese = '北京国际饭店位于长安街上交通便利'
  t.equal(detectLocale(declaring('de_DE', chinese)), 'de-DE')
  t.equal(detectLocale(declaring('en', chinese)), 'zh')
  t.equal(detectLocale(declaring('en-US', `${'A list of hotels. '.repeat(9)}${chinese}`)), 'en-US')
  t.equal(detectLocale(declaring('{{lang}}', '')), 'en')
})

t.test('the next link is selected by what stays the same from page to page', async (t) => {
  const nextIn = (html) => findNextLink(parseDocument(html))
  t.equal(nextIn('<a href="?p=2">2</a><a rel="next" href="?p=2">›</a>'), 'a[rel~="next"]')
  t.equal(nextIn('<li class="next"><a href="?p=2">more</a>'), 'li.next > a')
  t.equal(nextIn('<a href="?p=2">下一页 »</a>'), 'a:contains("下一页")')
  t.equal(
    nextIn('<a href="/story">Next year will be dry</a><a class="carousel-next" href="/slide">go</a>'),
    undefined,
  )
})
