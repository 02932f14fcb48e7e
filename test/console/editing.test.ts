import t from 'tap'
import {
  withCollectionName,
  withFieldName,
  withoutField,
  withProperties,
  withType,
} from '../../src/console/editor/edit-fields.ts'
import { guessDiscovery } from '../../src/console/editor/guess-discovery.ts'
import { suggestFieldName } from '../../src/console/picker/examples.ts'

const plain = (value) => JSON.parse(JSON.stringify(value))

const template = {
  name: 'rates',
  discover: { type: 'links' },
  extract: [
    {
      collection: 'banks',
      key: ['code', 'unit'],
      fields: { code: '.code', unit: ['.unit', { css: 'i', type: 'integer' }], pair: { join: '{code}/EUR' } },
    },
    {
      collection: 'rates',
      parent: 'banks',
      fields: { bank: { from: 'parent.code' }, code: { from: 'bank' } },
    },
  ],
}

t.test('a renamed field keeps its place, its part in the key and the rules that read it', async (t) => {
  const [banks, rates] = plain(withFieldName(template, 0, 'code', 'iso')).extract
  t.same(Object.keys(banks.fields), ['iso', 'unit', 'pair'])
  t.same([banks.key, banks.fields.iso, banks.fields.pair], [['iso', 'unit'], '.code', { join: '{iso}/EUR' }])
  t.same(rates.fields, { bank: { from: 'parent.iso' }, code: { from: 'bank' } })
})

t.test('a renamed collection keeps its children', async (t) => {
  t.match(withCollectionName(template, 'banks', 'houses').extract, [
    { collection: 'houses' },
    { parent: 'houses' },
  ])
})

t.test('a new type replaces that of every alternative', async (t) => {
  const { fields } = plain(withProperties(template.extract[0], 'unit', { type: 'number' }))
  t.same(fields.unit, [{ css: '.unit', type: 'number' }, 'i'])
})

t.test("a date's format outlives a change to another kind of moment, and no other", async (t) => {
  const group = { collection: 'days', fields: { day: { css: 'b', type: 'datetime', format: 'dd/MM/yyyy' } } }
  t.same(plain(withType(group, 'day', 'date')).fields.day, { css: 'b', type: 'date', format: 'dd/MM/yyyy' })
  t.equal(withType(group, 'day', 'string').fields.day, 'b')
})

t.test('a picked value is named by its whole label, as a suggested field is', async (t) => {
  t.same(
    ['Maßkrug', 'Łódź', '—'].map((label) => suggestFieldName(label, [])),
    ['masskrug', 'lodz', 'value'],
  )
})

t.test('dropping a part of the key leaves no weaker key, which could merge records', async (t) => {
  t.equal(withoutField(template.extract[0], 'unit').key, undefined)
  t.same(withoutField(template.extract[0], 'pair').key, ['code', 'unit'])
})

t.test("the counter is the address's last number, and never a port or an escape", async (t) => {
  const guess = (address) => plain(guessDiscovery('sequence', address))
  t.match(guess('http://a.example:8080/2027/inn-0042%20b'), {
    url: 'http://a.example:8080/2027/inn-{id}%20b',
    params: { id: { from: 1, pad: 4 } },
  })
  t.match(guess('http://a.example:8080/list'), {
    url: 'http://a.example:8080/list',
    params: { page: { from: 1 } },
  })
  t.equal(guess('https://a.example/show?id=7').url, 'https://a.example/show?id={id}')
})
