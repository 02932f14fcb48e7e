import t from 'tap'
import { BUY, cards, framed, jsonLd } from '../../extract/auto/support.ts'
import { pageOf, suggestChecked } from './support.ts'

const tent = framed(`<h1>Trail Tent</h1><p class="price">$79.00</p>${BUY}
  <dl><dt>Weight</dt><dd>2 kg</dd><dt>Sleeps</dt><dd>2</dd><dt>Colour</dt><dd>Green</dd></dl>${cards(8)}`)
const category = framed(`<h1>Tents</h1>${cards(8)}`)

t.test('suggest offers the product first, a hotel too, and neither for a list', async (t) => {
  const listKinds = (html: string) =>
    suggestChecked([pageOf(html)]).candidates.map(({ template }) => template.extract[0].auto)
  t.equal(listKinds(tent)[0], 'product')
  t.ok(listKinds(framed(`<h1>Aurora</h1>${jsonLd({ '@type': 'Hotel', name: 'Aurora' })}`)).includes('hotel'))
  t.same(listKinds(category).filter(Boolean), [])
})
