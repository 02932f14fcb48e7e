import t from 'tap'
import { namesFormerPrice } from '../../src/extract/former-price.ts'
import { fieldOf } from './support/read.ts'

t.test('a price is struck out by its element, its style or its class', async (t) => {
  for (const old of [
    '<del>$20</del>',
    '<i style="text-decoration: line-through">$20</i>',
    '<i class="a line-through">$20</i>',
  ])
    t.equal(fieldOf({ css: 'p', type: 'number' }, `<p>${old} $15</p>`), 15, old)
})

t.test('a former price is named by a whole word', async (t) => {
  const names = ['oldPrice', 'price_was', 'price--compare-at', 'listPrice', 'oldprice', 'RRP']
  t.same([...names, 'bold', 'sold', 'product-list', 'price'].filter(namesFormerPrice), names)
})
