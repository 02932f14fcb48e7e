// Readers of the change feed keep copies while a site, its template and the store itself change at random.
import t from 'tap'
import { Mirror, restorableApp } from '../support/mirror.ts'
import { mutableSite, range } from '../support/mutable-site.ts'
import { seeded } from '../support/random.ts'
import { onBothDatabases } from '../support/store.ts'

const SEEDS = Number(process.env.GLEANERY_TEST_SEEDS ?? 2)
const STEPS = 30

function createWorld(random, site, app, name: string) {
  const inns = range(1, 6).map(() => ({ open: true, city: 'Oslo', stars: 3, prices: [50, 150, 90] }))
  const fields = { code: { param: 'id' }, name: 'h1', city: '.city', stars: '.stars', street: '.street' }
  const first = {
    name,
    locale: 'en-US',
    repair: 'off',
    discover: {
      type: 'sequence',
      url: `${site.origin}/inn/{id}`,
      params: { id: { from: 1, to: inns.length } },
    },
    extract: [
      { collection: name, key: ['code'], fields },
      {
        collection: `${name}_rooms`,
        parent: name,
        each: 'tr',
        key: ['type'],
        fields: { type: '.type', price: { css: '.price', type: 'number' } },
      },
    ],
  }

  function changeSite() {
    for (const [index, inn] of inns.entries()) {
      if (random.chance(0.15)) inn.open = !inn.open
      if (random.chance(0.3)) inn.city = random.pick(['Oslo', 'Paris'])
      if (random.chance(0.3)) inn.stars = random.pick([2, 3, 10])
      if (random.chance(0.4)) inn.prices = range(1, random.int(1, 3)).map(() => random.pick([50, 90, 150]))
      const rows = inn.prices.map(
        (price, room) => `<tr><td class="type">${index}${room}<td class="price">${price}`,
      )
      // Names and codes are the same numbers in another order, so that a new key hands ids from record to record.
      const page = `<h1>${inns.length - index}</h1><p class="city">${inn.city}<p class="stars">${inn.stars}
        <p class="street">Lane ${index}</p><table>${rows.join('')}</table>`
      site.pages[`/inn/${index + 1}`] = inn.open || index === 0 ? page : 404
    }
  }

  /** A refusal is as good a step as any, since it must change nothing. */
  async function attempt(method: string, path: string, body?) {
    const { status, text } = await app.client.call(method, path, body)
    if (status >= 500) throw new Error(`${method} ${path}: ${text}`)
  }
  async function edit(change: (groups, template) => unknown) {
    const { status, body } = await app.client.call('GET', `/v1/templates/${name}`)
    const template = status === 200 ? body : structuredClone(first)
    change(template.extract, template)
    await attempt('PUT', `/v1/templates/${name}`, template)
  }
  const patch = (fields) => attempt('PATCH', `/v1/collections/${name}`, { fields, force: true })
  const toggle = (object, key: string, value) =>
    key in object ? delete object[key] : Object.assign(object, { [key]: value })

  async function crawl() {
    changeSite()
    await edit(() => {})
    const { status, body } = await app.client.call('POST', '/v1/crawls', { template: name })
    if (status === 404) return
    if ((await app.client.ended(body.id)).status === 'held')
      await attempt('POST', `/v1/crawls/${body.id}/accept`)
  }

  const edits = {
    rekey: () => edit(([inn]) => Object.assign(inn, { key: random.pick([['code'], ['name'], undefined]) })),
    rekeyRooms: () => edit(([, rooms]) => rooms && toggle(rooms, 'key', ['type'])),
    retypeKey: () => patch({ code: { type: random.pick(['integer', 'string']) } }),
    retypeStars: () => patch({ stars: { type: random.pick(['integer', 'string']) } }),
    retypeStreet: () => patch({ street: { type: random.pick(['boolean', 'string']) } }),
    renameField: () => patch(random.pick([{ street: { rename: 'road' } }, { road: { rename: 'street' } }])),
    dropField: () => patch({ street: null }),
    toggleField: () => edit(([inn]) => toggle(inn.fields, 'street', '.street')),
    toggleGroup: () => edit((groups) => (groups.length > 1 ? groups.pop() : groups.push(first.extract[1]))),
    toggleParent: () => edit(([, rooms]) => rooms && toggle(rooms, 'parent', name)),
    renameCollection: () =>
      edit(
        ([, rooms]) =>
          rooms && Object.assign(rooms, { collection: `${name}_${random.pick(['rooms', 'beds'])}` }),
      ),
    rollBack: () => attempt('POST', `/v1/templates/${name}/rollback`, { version: random.int(1, 5) }),
    delete: () => attempt('DELETE', `/v1/templates/${name}?records=${random.chance(0.5)}`),
  }
  return { crawl, edits }
}

onBothDatabases(t, async (t, engine) => {
  const site = await mutableSite(t)
  const app = await restorableApp(t, engine)

  for (const seed of range(1, SEEDS).map((seed) => (engine === 'sqlite' ? seed : -seed - 1))) {
    t.test(`every mirror equals the store, with seed ${seed}`, async (t) => {
      const random = seeded(seed)
      const name = `inns${String(seed).replace('-', '_')}`
      const { crawl, edits } = createWorld(random, site, app, name)
      const rooms = `${name}_rooms`
      const mirrors = [
        { template: name },
        { collection: rooms },
        { collection: name, where: { city: 'Oslo' } },
        { collection: name, where: { stars: { gt: '2' } } },
        { collection: rooms, where: { price: { lt: 100 } } },
        { collection: rooms, where: { price: { lt: 100 }, parent: { city: 'Oslo' } } },
        { collection: rooms, where: { or: [{ price: 50 }, { parent: { stars: { gt: '2' } } }] } },
      ].map((scope) => new Mirror(scope))
      const steps: string[] = []
      async function compare(mirror: Mirror) {
        // A `where` that no longer fits the collection is refused, and the mirror waits until it does.
        if (await mirror.follow(app.client, random.int(3, 40)))
          t.strictSame(mirror.records(), await mirror.stored(app.client), JSON.stringify(mirror.scope), {
            steps,
          })
      }

      await crawl()
      let backup = await app.backUp()
      for (const step of range(1, STEPS)) {
        const action =
          step % 14 === 0
            ? 'restore'
            : random.chance(0.4)
              ? 'crawl'
              : random.pick([...Object.keys(edits), 'backUp'])
        steps.push(action)
        if (action === 'backUp') backup = await app.backUp()
        else await { ...edits, crawl, restore: () => app.restore(backup) }[action]()
        for (const mirror of mirrors) {
          const roll = random.next()
          if (roll < 0.25) await compare(mirror)
          else if (roll < 0.45) await mirror.readPage(app.client, random.int(1, 8))
        }
      }
      for (const mirror of mirrors) await compare(mirror)
    })
  }

  t.test(
    'a cursor from after a backup is refused once that is restored, however far it has written since',
    async (t) => {
      const { crawl } = createWorld(seeded(0), site, app, 'restored')
      const now = async () => (await app.client.get('/v1/changes?cursor=now')).next
      const statusWith = async (cursor) =>
        (await app.client.call('GET', `/v1/changes?cursor=${cursor}`)).status
      await crawl()
      const [before, backup] = [await now(), await app.backUp()]
      await crawl()
      const abandoned = await now()
      await app.restore(backup)
      t.equal(await statusWith(abandoned), 400)
      while (Number.parseInt(await now(), 10) <= Number.parseInt(abandoned, 10)) await crawl()
      t.match(
        (await app.client.call('GET', `/v1/changes?cursor=${abandoned}`)).body.detail,
        /after a restore/,
      )
      t.equal(await statusWith(Number.parseInt(abandoned, 10)), 400, 'also without its proof')
      t.equal(await statusWith(before), 200)
    },
  )
})
