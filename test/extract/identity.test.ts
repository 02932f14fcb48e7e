import t from 'tap'
import { compileIdentity } from '../../src/extract/identity.ts'

const template = { name: 'inns', discover: { type: 'form' }, extract: [] }
const origin = (params = {}) => ({ requestKey: 'page', params, occurrences: new Map() })

t.test('a key identifies a record within its parent, and a null key gives no id', async (t) => {
  const identify = compileIdentity(template, { collection: 'rooms', key: ['type'], fields: { type: 'td' } })
  const id = identify({ type: 'Twin', price: 1 }, undefined, origin())
  t.equal(identify({ type: 'Twin', price: 2 }, undefined, origin({ day: 2 })), id)
  t.not(identify({ type: 'Twin' }, 'parent', origin()), id)
  t.equal(identify({ type: null }, undefined, origin()), undefined)
})

t.test('equal records without a key stay apart by occurrence and form parameters', async (t) => {
  const identify = compileIdentity(template, { collection: 'rooms', each: 'tr', fields: { type: 'td' } })
  const page = origin({ day: 1 })
  const ids = [page, page, origin({ day: 2 })].map((from) => identify({ type: 'Twin' }, undefined, from))
  t.equal(new Set(ids).size, 3)
  t.equal(identify({ type: 'Twin' }, undefined, origin({ day: 1 })), ids[0])
})
