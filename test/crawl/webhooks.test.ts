import { text } from 'node:stream/consumers'
import { Webhook } from 'standardwebhooks'
import t from 'tap'
import { startApp } from '../support/app.ts'
import { eventually } from '../support/client.ts'
import { Mirror } from '../support/mirror.ts'
import { innPage, innPages, innTemplate, mutableSite, range } from '../support/mutable-site.ts'
import { serve } from '../support/site.ts'
import { onBothDatabases } from '../support/store.ts'

async function receiver(t) {
  const state = { status: 200, messages: [] }
  const { origin } = await serve(t, async (request, response) => {
    const body = await text(request)
    state.messages.push({ headers: request.headers, body, status: state.status, ...JSON.parse(body) })
    response.writeHead(state.status).end()
  })
  return Object.assign(state, { url: origin })
}

onBothDatabases(t, async (t, engine) => {
  const app = await startApp(t, { engine })

  t.test('a change into or out of `where` is told once, signed', async (t) => {
    const [site, hook] = [await mutableSite(t, innPages(3)), await receiver(t)]
    await app.register(innTemplate('cheap', site.origin, 3))
    await app.crawl('cheap')
    const subscription = {
      url: hook.url,
      events: ['records.changed'],
      collection: 'cheap_rooms',
      where: { price: { lt: 60 } },
    }
    const { id, secret } = await app.post('/v1/webhooks', subscription)
    site.pages['/inn/2'] = innPage(2, { rooms: { Single: 200, Twin: 40 } })
    await app.crawl('cheap')
    const [message] = await eventually(() => hook.messages.length > 0 && hook.messages)
    t.match(new Webhook(secret).verify(message.body, message.headers), { type: 'records.changed' })
    t.match(message.data.changes, [
      { kind: 'removed', reason: 'unmatched', fields: { type: 'Single', price: 200 } },
      { kind: 'changed', reason: null, fields: { type: 'Twin', price: 40 } },
    ])
    t.equal(message.data.changes.length, 2)
    t.same((await app.get(`/v1/changes?cursor=${message.data.next}`)).changes, [])
    t.notOk((await app.get(`/v1/webhooks/${id}`)).secret)
  })

  t.test('an alert tells only of the moves and kinds that it asks for, also after a rename', async (t) => {
    const [site, hook] = [await mutableSite(t, innPages(3)), await receiver(t)]
    await app.register(innTemplate('moved', site.origin, 3))
    await app.crawl('moved')
    const alert = { url: hook.url, events: ['records.changed'], collection: 'moved_rooms' }
    await app.post('/v1/webhooks', {
      ...alert,
      kinds: ['changed', 'added'],
      change: { price: { percent: { lte: -10 } } },
    })
    await app.call('PATCH', '/v1/collections/moved_rooms', { fields: { price: { rename: 'cost' } } })
    // From 52 and 82, and from 53 and 83.
    site.pages['/inn/2'] = innPage(2, { rooms: { Single: 46.8, Twin: 74 } })
    site.pages['/inn/3'] = innPage(3, { rooms: { Single: 70, Twin: 83, Suite: 99 } })
    await app.crawl('moved')
    const told = () =>
      hook.messages.flatMap(({ data }) => data.changes.map(({ kind, fields }) => `${kind} ${fields.cost}`))
    await eventually(() => told().length >= 2)
    t.same(told().sort(), ['added 99', 'changed 46.8'])

    for (const [wrong, detail] of [
      [{ change: { cots: {} } }, /change.cots: is not a field.*cost/],
      [{ change: { type: {} } }, /must be one number/],
      [{ change: { cost: {} }, kinds: ['added'] }, /must include "changed"/],
      [{ change: { cost: {} }, collection: undefined }, /needs a `collection`/],
      [{ kinds: ['added'], events: ['crawl.ended'] }, /needs the event records.changed/],
    ])
      t.match((await app.call('POST', '/v1/webhooks', { ...alert, ...wrong })).body, { status: 400, detail })
  })

  t.test('`where` and `change` are in the currency of the alert', async (t) => {
    const list = (prices) => prices.map((price, at) => `<li><b>${at}</b> <i>${price}</i>`).join('')
    const pages = { '/': list(['¥30000', '€200', '€100', '€120']), '/rate': '<b>2027-03-04</b><i>160</i>' }
    const [site, hook] = [await mutableSite(t, pages), await receiver(t)]
    const crawl = async (name, path, group) => {
      const discover = { type: 'links', start: [site.origin + path] }
      await app.register({ name, locale: 'ja', discover, extract: [{ collection: name, ...group }] })
      t.equal((await app.crawl(name)).status, 'done')
    }
    await crawl('yen', '/rate', {
      fields: { day: { css: 'b', type: 'date' }, rate: { css: 'i', type: 'number' } },
    })
    await app.call('PATCH', '/v1/collections/yen', {
      exchangeRates: { base: 'EUR', quote: 'JPY', rate: 'rate', date: 'day' },
    })
    const fields = {
      id: 'b',
      price: { css: 'i', type: 'number', currency: 'cur' },
      cur: { css: 'i', type: 'currency' },
    }
    await crawl('offers', '/', { each: 'li', key: ['id'], fields })
    await app.post('/v1/webhooks', {
      url: hook.url,
      events: ['records.changed'],
      collection: 'offers',
      currency: 'EUR',
      where: { price: { lt: 150 } },
      kinds: ['changed', 'removed'],
      change: { price: { amount: { lte: -10 } } },
    })
    site.pages['/'] = list(['¥20000', '€180', '€95', '€160'])
    await app.crawl('offers')
    const told = () =>
      hook.messages.flatMap(({ data }) => data.changes.map(({ kind, fields }) => `${kind} ${fields.price}`))
    await eventually(() => told().length >= 2)
    t.same(told().sort(), ['changed 20000', 'removed 160'])
  })

  t.test('a copy kept by a webhook equals the store, though messages fail and the key changes', async (t) => {
    const [site, hook] = [await mutableSite(t, innPages(60)), await receiver(t)]
    const template = innTemplate('copied', site.origin, 60)
    await app.register(template)
    await app.post('/v1/webhooks', { url: hook.url, events: ['records.changed'], template: 'copied' })
    hook.status = 503
    await app.crawl('copied')
    await eventually(() => hook.messages.length > 0)
    hook.status = 200
    template.extract[0].key = ['name']
    await app.register(template)
    const { next } = await app.get('/v1/changes?cursor=now')
    await eventually(() => hook.messages.some(({ data }) => data.next === next))

    const mirror = new Mirror({ template: 'copied' })
    const changes = hook.messages.filter(({ status }) => status === 200).flatMap(({ data }) => data.changes)
    mirror.apply(changes)
    t.strictSame(mirror.records(), await mirror.stored(app))
    t.ok(
      changes.every(({ seq }, index) => index === 0 || seq > changes[index - 1].seq),
      'in order',
    )
  })

  t.test('a broken template is told', async (t) => {
    const [site, hook] = [await mutableSite(t, innPages(6)), await receiver(t)]
    await app.register({ ...innTemplate('broken', site.origin, 6), repair: 'off' })
    await app.post('/v1/webhooks', { url: hook.url, events: ['template.broken'], template: 'broken' })
    await app.crawl('broken')
    for (const id of range(1, 6)) site.pages[`/inn/${id}`] = 'Checking your browser'
    await app.crawl('broken')
    await eventually(() => hook.messages.length > 0)
    t.match(hook.messages, [{ type: 'template.broken', data: { crawl: { status: 'held' } } }])
  })

  t.test('an address with a password, which would not be sent, is refused', async (t) => {
    const url = 'http://alerts:sesame@127.0.0.1/'
    const { status, body } = await app.call('POST', '/v1/webhooks', { url, events: ['crawl.ended'] })
    t.match({ status, ...body }, { status: 400, detail: /user or password/ })
  })

  t.test('a `where` that does not fit is refused at once', async (t) => {
    const { body } = await app.call('POST', '/v1/webhooks', {
      url: 'http://127.0.0.1/',
      events: ['records.changed'],
      collection: 'cheap',
      where: { prize: { lt: 1 } },
    })
    t.equal(body.code, 'query_invalid')
  })
})

t.test('a message is tried again under the same id, across a restart', async (t) => {
  const [site, hook, app] = [await mutableSite(t, innPages(1)), await receiver(t), await startApp(t)]
  hook.status = 503
  await app.register(innTemplate('inns', site.origin, 1))
  await app.post('/v1/webhooks', { url: hook.url, events: ['crawl.ended'] })
  await app.crawl('inns')
  await eventually(() => hook.messages.length > 0)
  await app.server.close()
  hook.status = 200
  await startApp(t, { dataFolder: app.settings.dataFolder })
  const delivered = await eventually(() => hook.messages.find(({ status }) => status === 200))
  t.equal(delivered.headers['webhook-id'], hook.messages[0].headers['webhook-id'])
  t.match(delivered.data.crawl, { status: 'done', records: { added: 3 } })
})

t.test('a host that is not allowed gets no message', async (t) => {
  const [hook, app] = [await receiver(t), await startApp(t, { allowHosts: [] })]
  await app.register(innTemplate('inns', hook.url, 1))
  const { id } = await app.post('/v1/webhooks', { url: hook.url, events: ['crawl.ended'] })
  await app.crawl('inns')
  t.match(
    await eventually(async () => (await app.get(`/v1/webhooks/${id}`)).deliveries.lastError),
    /GLEANERY_ALLOW_HOSTS/,
  )
  t.same(hook.messages, [])
})
