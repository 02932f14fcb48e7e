import t from 'tap'
import { seeded } from '../support/random.ts'
import { check, refusal } from './support.ts'

const discover = { type: 'sequence', url: 'https://inns.example/{id}', params: { id: { from: 1, to: 5 } } }
const inns = { collection: 'inns', fields: { name: 'h1' } }
const base = { name: 'inns', locale: 'en', discover, extract: [inns] }
const withGroup = (group) => ({ extract: [{ ...inns, ...group }] })
const withField = (price) => withGroup({ fields: { name: 'h1', price } })

function refuses(name, rows) {
  t.test(name, async (t) => {
    for (const [change, message] of rows)
      t.match(
        refusal(() => check({ ...base, ...change })),
        message,
        message,
      )
  })
}

t.test('a good template comes back unchanged', async (t) =>
  t.strictSame(check({ $schema: 'x', ...base }), base),
)

t.test('letter case is free, and a value takes the kind that its place wants', async (t) => {
  const typed = {
    Name: 7,
    locale: 'en',
    fetch: { MaxPages: '20', render: 'true' },
    discover: { ...discover, type: 'Sequence' },
    extract: { collection: 'inns', key: 'Stars', fields: { Stars: { CSS: 'b', type: 'Integer' } } },
  }
  t.strictSame(check(typed), {
    name: '7',
    locale: 'en',
    fetch: { maxPages: 20, render: true },
    discover,
    extract: [{ collection: 'inns', key: ['Stars'], fields: { Stars: { css: 'b', type: 'integer' } } }],
  })
})

refuses('an unknown property names the nearest known one', [
  [{ shedule: 'x' }, 'shedule: unknown property "shedule"; did you mean "schedule"?'],
  [{ fetch: { delay: 5 } }, 'did you mean "delayMs"?'],
  [
    withField(['b', { css: 'i', tpye: 'number' }]),
    'extract[0].fields.price[1].tpye: unknown property "tpye"; did you mean "type"?',
  ],
  [withField({ xpath: '//b' }), 'choose from css, attr'],
  [withField({ css: 'b', type: 'numbr' }), 'did you mean "number"?'],
  [{ discover: { type: 'link' } }, 'did you mean "links"?'],
])

t.test('of a union, only the branch that was meant is reported', async (t) => {
  const form = { type: 'form', url: 'https://a.example', params: { day: { fromDate: 'today', dayz: 7 } } }
  t.equal(
    refusal(() => check({ ...base, discover: form })),
    'discover.params.day.dayz: unknown property "dayz"; did you mean "days"?',
  )
})

refuses('a wrong kind, a missing part or a broken bound is named', [
  [{ discover: undefined }, 'discover: is required'],
  [{ extract: [] }, 'extract: must not be empty'],
  [{ fetch: { concurrency: 0 } }, 'fetch.concurrency: must be >= 1'],
  [{ fetch: { concurrency: 'many' } }, 'fetch.concurrency: must be a whole number'],
  [withField(null), 'price: must be text or an object or a list, but is empty'],
  [withField({ join: { code: null } }), 'quote a text that starts with [ or {'],
])

refuses('names must suit GraphQL and addresses', [
  [{ name: '../x' }, 'name: "../x" must start with'],
  [withGroup({ collection: 'crawls' }), 'is reserved'],
  [withGroup({ collection: 'my-inns' }), 'must start with an ASCII letter'],
  [withGroup({ fields: { 价格: 'b' } }), '`label` takes any text'],
  [withGroup({ fields: JSON.parse('{"__proto__": "b"}') }), '"__proto__" must start'],
  [withGroup({ regex: '(?<or>x)' }), 'extract[0].regex: "or" is reserved'],
])

refuses('locale, time zone and schedule must be real', [
  [{ locale: undefined, ...withField({ css: 'b', type: 'date' }) }, 'locale: is required, since "price"'],
  [{ locale: 'en_US' }, 'write it like en-US'],
  [{ locale: 'english' }, 'not a known locale'],
  [{ timezone: 'Mars/Base' }, 'not a known time zone'],
  [{ schedule: 'daily' }, 'is not a cron expression'],
  [{ schedule: '0 3 30 2 *' }, 'never comes'],
])

refuses('a rule has one source, and refers to what exists', [
  [withField({ css: 'b', param: 'id' }), 'price.param: cannot go with `css`'],
  [withField({ type: 'number' }), 'needs a source'],
  [withField({ json: '^.name' }), 'steps out of the record'],
  [withField({ column: 'Price' }), "needs the group's `table`"],
  [withField({ param: 'ids' }), 'did you mean "id"?'],
  [withField({ join: '{nme}/RUB' }), 'price.join: "nme" is not a field'],
  [withField({ from: 'parent.name' }), '"parent.name" is not a field'],
  [withField({ css: 'b', type: 'number', divideBy: 'name' }), '"name" must be one number'],
  [
    withField([
      { css: 'b', type: 'number' },
      { css: 'i', type: 'url' },
    ]),
    'price[1].type: is url here',
  ],
  [withGroup({ fields: { a: { from: 'b' }, b: { join: '{a}' } } }), 'depends on itself: a → b → a'],
])

refuses('groups agree with each other', [
  [withGroup({ key: ['id'] }), 'key[0]: "id" is not a field'],
  [withGroup({ key: ['tel'], detail: { link: 'a', fields: { tel: 'b' } } }), 'comes from the detail page'],
  [withGroup({ detail: { link: 'a', fields: { name: 'b' } } }), 'is a field of the list page too'],
  [withGroup({ each: 'li', regex: 'x' }), 'in one way'],
  [withGroup({ until: 'hr' }), 'needs `each`'],
  [
    { extract: [{ ...inns, collection: 'rooms', parent: 'inns' }, inns] },
    'not the collection of an earlier group',
  ],
  [
    { extract: [inns, { ...inns, fields: { name: { css: 'b', type: 'url' } } }] },
    'is url here, but string in an earlier group',
  ],
])

t.test('all faults are reported at once', async (t) => {
  const message = refusal(() =>
    check({ ...base, name: 'a b', fetch: { x: 1 }, ...withGroup({ key: ['id'] }) }),
  )
  t.match(message, /^fetch\.x: .*; name: .*; extract\[0\]\.key\[0\]: /)
})

t.test('a damaged template is refused, or accepted in a form that checks again', async (t) => {
  const random = seeded(3)
  const junk = [null, undefined, 0, -1.5, '', 'x', true, [], [null], [[]], {}, { css: 1 }, 'constructor']
  const rich = {
    ...base,
    schedule: '0 3 * * *',
    timezone: 'UTC',
    extract: [
      inns,
      {
        collection: 'rooms',
        parent: 'inns',
        each: 'li',
        key: ['a'],
        fields: { a: [{ from: 'parent.name' }] },
        detail: { link: 'a', fields: { b: 'b' } },
      },
    ],
  }
  const damage = (value) => {
    if (typeof value !== 'object' || random.chance(0.15)) return random.pick(junk)
    const key = random.pick(Object.keys(value))
    if (!Array.isArray(value) && random.chance(0.1))
      return { ...value, [key]: undefined, [`${key}s`]: value[key] }
    return Object.assign(structuredClone(value), { [key]: damage(value[key]) })
  }
  const accepted = Array.from({ length: 2000 }, () => damage(rich))
    .filter((value) => refusal(() => check(value)) === 'accepted')
    .map(check)
  t.ok(accepted.length > 0 && accepted.length < 1000)
  t.strictSame(accepted.map(check), accepted)
})
