import t from 'tap'
import { compileTemplate, learn, suggest } from '../../../src/index.ts'

const url = 'https://inns.example/'
const names = ['Aurora', 'Belvedere', 'Cipresso', 'Dolomiti', 'Etna', 'Fontana']
const list = (prices) =>
  `<html lang=en-GB><ul>${prices.map((price, at) => `<li class=inn><h3>Hotel ${names[at]}</h3><b class=price>${price}</b>`).join('')}</ul>`

function writeTemplates(prices) {
  const page = { url, kind: 'html', text: list(prices) }
  const records = [0, 1].map((at) => ({ name: `Hotel ${names[at]}`, price: prices[at] }))
  return [
    suggest([page]).candidates[0].template,
    learn({ examples: [{ page, records }], pages: [] }).template,
  ]
}
const read = (template, prices) =>
  Object.values(compileTemplate(template).extract(list(prices), { url }).records)[0]

t.test('prices in one currency get its code, and one in another is then not read', async (t) => {
  for (const template of writeTemplates(['£90', '£85.50', '£120', '£77', '£64', '£101'])) {
    t.match(template.extract[0].fields.price, { type: 'number', currency: 'GBP' })
    t.same(
      read(template, ['£5', '€6', '7']).map(({ price }) => price),
      [5, null, 7],
    )
  }
})

t.test('prices in several currencies get a field for them', async (t) => {
  const prices = ['£90', '€85.50', '£120', '€77', '£64', '€101']
  for (const template of writeTemplates(prices)) {
    t.match(template.extract[0].fields.price, { currency: 'currency' })
    t.match(read(template, prices), [
      { price: 90, currency: 'GBP' },
      { price: 85.5, currency: 'EUR' },
    ])
  }
})

t.test('a number with no currency is not money', async (t) => {
  for (const template of writeTemplates(['9.5', '8.1', '7.2', '7.7', '6.4', '9.1']))
    t.notMatch(JSON.stringify(template), /currency/)
})
