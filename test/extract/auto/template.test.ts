import { readFileSync } from 'node:fs'
import t from 'tap'
import { withFieldName, withoutField } from '../../../src/console/editor/edit-fields.ts'
import { describeFields } from '../../../src/template/fields.ts'
import { rewriteGroup } from '../../../src/template/rewrite-fields.ts'
import { check, load, refusal } from '../../template/support.ts'
import { extract, recordsOf } from '../support/read.ts'
import { BUY, cards, framed } from './support.ts'

const tent =
  framed(`<h1>Trail Tent</h1><p class="price">$79.00</p><p>SKU: TT-200</p>${BUY}<i class="trade">60.00</i>
  <dl><dt>Weight</dt><dd>2 kg</dd><dt>Sleeps</dt><dd>2</dd><dt>Colour</dt><dd>Green</dd></dl>${cards(8)}`)
const category = framed(`<h1>Tents</h1>${cards(8)}`)
const checkGroup = (group) =>
  check({
    name: 'watch',
    locale: 'en',
    discover: { type: 'links', start: 'https://shop.example/' },
    extract: [{ collection: 'items', ...group }],
  })

t.test('the example template needs no fields and no locale, and its price is money', async (t) => {
  const [group] = load(readFileSync('templates/price-watch.yaml')).extract
  t.same(group, { collection: 'watched_products', auto: 'product' })
  t.match(describeFields(group)[1], { name: 'price', type: 'number', currency: 'currency' })
})

t.test('mistakes are refused with their place', async (t) => {
  for (const [group, message] of [
    [{ auto: 'products' }, /extract\[0\]\.auto.*product/],
    [{ auto: 'product', each: 'li' }, /auto.*cannot go with `each`/],
    [{ auto: 'product', key: ['code'] }, /key\[0\].*not a field/],
    [{ auto: 'product', fields: { cost: { auto: 'product.prise' } } }, /cost\.auto.*product\.price/],
    [{ auto: 'product', fields: { cost: { auto: 'product.price', css: 'b' } } }, /cannot go with `css`/],
    [{ each: 'li', fields: { cost: { auto: 'product.price' } } }, /cost\.auto.*not a row of a list/],
    [{ auto: 'product', detail: { link: 'a', fields: { sku: 'b' } } }, /sku.*field of the list page too/],
  ])
    t.match(
      refusal(() => checkGroup(group)),
      message,
    )
})

t.test('fields add to the built-in ones, override them and fall back on them', async (t) => {
  const fields = {
    price: '.trade',
    sku: ['.part', { auto: 'product.sku' }],
    currency: { value: 'CAD' },
    title: { join: '{name} ({sku})' },
  }
  const [group] = checkGroup({ auto: 'product', fields }).extract
  t.match(recordsOf(group, tent), [
    { name: 'Trail Tent', price: 60, currency: 'CAD', sku: 'TT-200', title: 'Trail Tent (TT-200)' },
  ])
  t.equal(
    recordsOf({ auto: 'product', fields: { price: { css: '.trade', type: 'string' } } }, tent)[0].price,
    '60.00',
  )
})

t.test('another kind of page gives a reason and no record, whatever the added fields find', async (t) => {
  const group = { auto: 'product', fields: { heading: 'h1' } }
  for (const page of [extract(group, category), extract(group, '{"price": 5}', { kind: 'json' })]) {
    t.same(page.records, [])
    t.match(page.problems, [{ message: 'The page is not about one product' }])
  }
})

t.test('a built-in field stays renamed or dropped', async (t) => {
  const names = new Map([
    ['currency', 'cur'],
    ['gtin', null],
  ])
  const [group] = checkGroup(rewriteGroup({ collection: 'items', auto: 'product' }, names)).extract
  const [record] = recordsOf(group, tent)
  t.same(Object.keys(record), ['name', 'price', 'cur', 'sku', 'brand', 'availability', 'image'])
  t.match(record, { price: 79, cur: 'USD' })
  t.same(recordsOf(group, category), [])
})

t.test("the console's editor renames and drops built-in fields too", async (t) => {
  const [renamed] = withFieldName(checkGroup({ auto: 'product' }), 0, 'price', 'cost').extract
  const [record] = recordsOf(withoutField(renamed, 'gtin'), tent)
  t.same(Object.keys(record), ['name', 'cost', 'currency', 'sku', 'brand', 'availability', 'image'])
  t.equal(record.cost, 79)
})
