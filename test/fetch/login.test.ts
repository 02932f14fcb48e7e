import t from 'tap'
import {
  fetcherFor,
  redirect,
  sessionAt,
  setSecret,
  sharedInMemory,
  siteOf,
  textOf,
  times,
} from './support.ts'

const PASSWORD = 'pa55 &word'
const FORM = `<form action=/search><input name=q></form><form method=post action=/session>
  <input type=hidden name=csrf value=t1><input name=user><input type=PASSWORD name=pass></form>`

/** A site whose sessions last for some pages, and which turns others away by `refuse`. */
async function membersSite(t, { lasts = Infinity, refuse = redirect('/login?next=1'), ...more } = {}) {
  const state = { logins: 0, attempts: 0, left: 0 }
  const site = await siteOf(t, {
    '/robots.txt': 'User-agent: *\nDisallow: /session',
    '/login': (response) => response.writeHead(200, { 'set-cookie': 'csrf=t1' }).end(FORM),
    '/session': (response, { body, headers }) => {
      state.attempts++
      if (body !== 'csrf=t1&user=anna&pass=pa55%20%26word' || headers.cookie !== 'csrf=t1')
        return response.end(FORM)
      state.left = lasts
      redirect('/welcome', 303, { 'set-cookie': `id=${++state.logins}` })(response)
    },
    '/welcome': 'welcome',
    '*': (response, { headers, url }) =>
      headers.cookie?.endsWith(`id=${state.logins}`) && state.left-- > 0
        ? response.end(url)
        : refuse(response),
    ...more,
  })
  const login = {
    url: `${site.origin}/login`,
    fields: { user: 'anna', pass: setSecret(t, 'PASS', PASSWORD) },
  }
  return { ...site, state, login }
}

const paths = Array.from({ length: 20 }, (_, index) => `/${index}`)

t.test('one login, with the hidden fields of its form, serves all pages', async (t) => {
  const { origin, login, state } = await membersSite(t)
  const { get } = sessionAt(t, origin, { login })
  t.same((await Promise.all(paths.map((path) => get(path)))).map(textOf), paths)
  t.equal(textOf(await get('/account/logout')), 'skipped: It would end the login session')
  t.equal(textOf(await get('/login?next=2')), 'skipped: It is the login page')
  t.equal(state.attempts, 1)
})

for (const [sign, refuse, more] of [
  ['a redirect to the login page', undefined],
  ['401', (response) => response.writeHead(401).end()],
  ['the login form in place of the page', (response) => response.end(FORM)],
  ["the template's text", (response) => response.end('Members see more'), { loggedOut: 'Members see' }],
]) {
  t.test(`an expired session, shown by ${sign}, is renewed and no page is lost`, async (t) => {
    const { origin, login, state } = await membersSite(t, { lasts: 6, refuse })
    const { get } = sessionAt(t, origin, { login: { ...login, ...more } })
    t.same((await Promise.all(paths.map((path) => get(path)))).map(textOf), paths)
    t.equal(state.logins, 4)
  })
}

t.test('a wrong password is tried once, and fails every page without showing itself', async (t) => {
  const { origin, login, state } = await membersSite(t)
  setSecret(t, 'PASS', 'wrong-1234')
  const { get } = sessionAt(t, origin, { login })
  const causes = new Set((await times(10, () => get('/1'))).map(textOf))
  t.same(causes, new Set(['failed: The login failed: the site did not accept the fields']))
  t.equal(state.attempts, 1)
})

t.test('pages that are forbidden to this member fail without a login for each', async (t) => {
  const { origin, login, state } = await membersSite(t, {
    '/admin': (response) => response.writeHead(403).end(),
  })
  const { get } = sessionAt(t, origin, { login })
  for (const path of paths) {
    t.same([textOf(await get('/admin')), textOf(await get(path))], ['failed: HTTP 403 Forbidden', path])
  }
  t.ok(state.logins <= 3, `${state.logins} logins`)
})

t.test('a form that posts to an origin which the template does not name gets nothing', async (t) => {
  const other = await siteOf(t, {})
  const { origin, login } = await membersSite(t, { '/login': FORM.replace('/session', other.origin) })
  t.match(textOf(await sessionAt(t, origin, { login }).get('/1')), /^failed: .*its form goes to http/)
  t.same(other.requests, [])
})

t.test('an API takes the fields directly, and may answer with a token', async (t) => {
  const site = await siteOf(t, {
    '/token': (response, { body }) => response.end(JSON.stringify({ data: { jwt: JSON.parse(body).user } })),
    '/direct': (response, { method, body }) =>
      response.writeHead(method === 'POST' ? 204 : 405, { 'set-cookie': body }).end(),
    '/': (response, { headers }) => response.end(headers.authorization ?? headers.cookie),
  })
  const seenWith = async (path, more = {}) => {
    const login = { url: site.origin + path, fields: { user: 'anna' }, ...more }
    return textOf(await sessionAt(t, site.origin, { login }).get('/'))
  }
  t.equal(await seenWith('/token', { json: true, token: '$.data.jwt' }), 'Bearer anna')
  t.match(await seenWith('/token', { json: true, token: '$.jwt' }), /^failed: .*no token at \$\.jwt/)
  t.equal(await seenWith('/direct'), 'user=anna')
})

t.test('the workers of a cluster share one login, and each renewal', async (t) => {
  const { origin, login, state } = await membersSite(t, { lasts: 12 })
  const shared = sharedInMemory()
  const workers = [1, 2, 3].map(() => sessionAt(t, origin, { login }, fetcherFor(t, { shared }), 7))
  t.same((await Promise.all(paths.map((path, index) => workers[index % 3].get(path)))).map(textOf), paths)
  t.equal(state.logins, 2)
})
