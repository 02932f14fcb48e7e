import t from 'tap'
import { parseSearch } from '../../src/query/search.ts'
import { seeded } from '../support/random.ts'
import { collectionOf } from '../support/records.ts'

const hotels = collectionOf('hotels', {
  city: 'string',
  stars: 'integer',
  open: 'boolean',
  since: 'date',
  seen: 'datetime',
  checkIn: 'time',
  tags: 'string[]',
  place: 'geo',
})
const parse = (request) => parseSearch(request, hotels, [hotels])
const nested = (depth) => Array.from({ length: depth }).reduce((where) => ({ and: [where] }), {})

t.test("text from a query string is read by the field's type", async (t) => {
  for (const [where, values] of [
    [{ stars: { eq: '4' } }, [4]],
    [{ stars: { in: '3, 4' } }, [3, 4]],
    [{ stars: { in: { 0: '3', 1: '4' } } }, [3, 4]],
    [{ city: '007' }, ['007']],
    [{ city: 'Ha\u0300' }, ['Hà']],
    [{ city: { in: 'Paris, TX' } }, ['Paris, TX', 'Paris', 'TX']],
    [{ city: ['Paris, TX'] }, ['Paris, TX']],
    [{ open: 'FALSE' }, [false]],
    [{ checkIn: '9:30' }, ['09:30:00']],
    [{ seen: '2027-03-04' }, ['2027-03-04T00:00:00.000Z']],
    [{ seen: '2027-03-04T14:05 08:00' }, ['2027-03-04T06:05:00.000Z']],
    ['{"stars": 5}', [5]],
  ])
    t.strictSame(parse({ where }).filter.values, values, JSON.stringify(where))
  t.has(parse({ where: { city: { eq: null } } }).filter, { kind: 'exists', value: false })
})

t.test('a bad query is refused with its place and cause', async (t) => {
  for (const [request, message] of [
    [{ where: { star: 4 } }, 'where.star: hotels has no field "star". Did you mean "stars"?'],
    [{ where: JSON.parse('{"__proto__": 4}') }, 'where.__proto__: hotels has no field'],
    [{ where: { stars: { gteq: 4 } } }, /^where.stars.gteq: .* Did you mean "gte"/],
    [{ where: { or: [{ stars: { in: [1, '1,000'] } }] } }, 'where.or[0].stars.in[1]: must be a number'],
    [{ where: { stars: '' } }, 'must be a number'],
    [{ where: { stars: { gt: null } } }, 'must be a number'],
    [{ where: { city: { gt: null } } }, 'must be text'],
    [{ where: { city: 'a\0' } }, 'NUL'],
    [{ where: { since: '2027-02-30' } }, 'must be a date'],
    [{ where: { place: { eq: 1 } } }, 'near'],
    [{ where: { parent: {} } }, 'no parent collection'],
    [{ where: { or: { stars: 1 } } }, 'must be a list'],
    [{ where: 'stars>4' }, 'must be JSON'],
    [{ where: nested(100_000) }, 'nested more than 8 deep'],
    [{ where: { or: Array(5000).fill({}) } }, 'limit of 100 conditions'],
    [{ where: { stars: Array(1001).fill(1) } }, 'the limit is 1000'],
    [{ sort: 'tags' }, 'is a list'],
    [{ sort: 'stars,-stars' }, 'twice'],
    [{ facets: 'place' }, 'cannot be counted'],
    [{ near: '91,0' }, 'near.lat: must be from -90 to 90'],
    [{ near: 'Paris' }, 'near: must be `lat,lng`'],
    [{ limit: 1001 }, 'limit: must be from 0 to 1000'],
    [{ offset: '1.5' }, 'offset: must be a whole number'],
    [{ q: 'a'.repeat(501) }, 'q: is longer'],
  ])
    t.throws(() => parse(request), { code: 'query_invalid', message })
})

t.test('whatever a request holds, it is read or refused', async (t) => {
  const random = seeded(3)
  const keys = [
    ...hotels.fields.map(({ name }) => name),
    'and',
    'or',
    'in',
    'eq',
    'gt',
    '_meta',
    'lat',
    'toString',
    '0',
  ]
  const leaves = [
    null,
    true,
    0,
    -1,
    1e308,
    '',
    'x',
    '1,2',
    '2027-13-01',
    '9999-12-31T23:59-12:00',
    '\ud800',
    'city',
  ]
  const junk = (depth) => {
    if (depth > 3 || random.chance(0.4)) return random.pick(leaves)
    const items = Array.from({ length: random.int(0, 2) }, () => junk(depth + 1))
    return random.chance(0.3) ? items : Object.fromEntries(items.map((item) => [random.pick(keys), item]))
  }
  const outcomes = new Set()
  for (let round = 0; round < 5000; round++) {
    try {
      parse({ [random.pick(['where', 'where', 'sort', 'facets', 'near', 'q', 'limit'])]: junk(0) })
      outcomes.add('read')
    } catch (error) {
      outcomes.add(error.code ?? error)
    }
  }
  t.same([...outcomes].sort(), ['query_invalid', 'read'])
})
