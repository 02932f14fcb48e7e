// biome-ignore-all lint/suspicious/noTemplateCurlyInString: templates name secrets this way
import t from 'tap'
import { checkFetchOptions } from '../../src/fetch/check.ts'

t.test('sound options have no issues', async (t) => {
  const fetch = {
    charset: 'GB2312',
    proxy: '${GLEANERY_SECRET_PROXY}',
    headers: { Authorization: 'Bearer ${GLEANERY_SECRET_KEY}', 'X-City': '北京' },
    render: { waitFor: 'table tr' },
    login: { url: 'https://site.example/login', fields: { pin: 1234 } },
  }
  t.same(checkFetchOptions({ fetch }), [])
})

t.test('each fault is named with its place', async (t) => {
  for (const [fetch, path, message] of [
    [{ charset: 'klingon' }, 'charset', /not an encoding/],
    [{ proxy: 'socks5://proxy.example' }, 'proxy', /http or https/],
    [{ headers: { key: '${GLEANERY_ADMIN_KEY}' } }, 'headers.key', /only variables named GLEANERY_SECRET_/],
    [{ headers: { a: 'b\r\nHost: c' } }, 'headers.a', /Invalid character/],
    [{ headers: { 'Content-Length': '1' } }, 'headers.Content-Length', /crawler itself/],
    [{ cookies: { a: '1; b=2' } }, 'cookies.a', /one cookie/],
    [{ render: 'tr[' }, 'render', /./],
    [{ login: { url: '/login', fields: {} } }, 'login.url', /absolute/],
    [{ login: { url: 'http://site.example', fields: { a: '${HOME}' } } }, 'login.fields.a', /HOME/],
  ]) {
    t.match(checkFetchOptions({ fetch }), [{ path: `fetch.${path}`, message }])
  }
})

t.test('a mistake in a browser action names its place', async (t) => {
  const check = (action) =>
    checkFetchOptions({ fetch: { render: { actions: [{ wait: 1 }, action] } } }, ['city'])
  for (const action of [
    { fill: '#city', value: '{city}' },
    { press: 'Shift+Tab' },
    { scroll: 'bottom', repeat: 3 },
  ])
    t.same(check(action), [])
  for (const [action, message] of [
    [{ optional: true }, /needs one of click/],
    [{ click: 'a', fill: 'input' }, /has both/],
    [{ select: 'select' }, /needs a `value`/],
    [{ click: 'a', value: 'x' }, /takes no `value`/],
    [{ fill: 'input', value: 'x', repeat: true }, /can be repeated/],
    [{ fill: 'input', value: '{town}' }, /\{town\} is not a parameter; there are: city/],
    [{ click: 'a[' }, /./],
  ])
    t.match(check(action), [{ path: 'fetch.render.actions[1]', message }])
})
