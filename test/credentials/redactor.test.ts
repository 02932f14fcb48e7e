import t from 'tap'
import { Redactor, strictRedactor } from '../../src/credentials/redactor.ts'
import { RecordRedactor } from '../../src/fetch/auth/record-redactor.ts'
import { findInCookie, findInTemplate } from '../../src/fetch/auth/template-credentials.ts'
import { fetcherFor, redirect, siteOf } from '../fetch/support.ts'
import { seeded } from '../support/random.ts'

const ID = '9f8e7d6c5b4a39281706f5e4'
const site = 'https://shop.example'
const redactorFor = (template) => new RecordRedactor({ ...template, extract: [] }, findInTemplate(template))

t.test('a URL loses the credentials that it has on any site, and stays a URL', async (t) => {
  const cases = [
    ['https://anna:p%40ss@shop.example/a@b', `${site}/a@b`],
    [`/a;jsessionid=${ID}.node1?x=1`, '/a?x=1'],
    [`/a;JSESSIONID=1;v=2/b`, '/a;v=2/b'],
    ['/(S(lit3py55t21z5v55vlm25s55))/a.aspx', '/a.aspx'],
    ['/app/(X(1)S(lit3py55t21z5v55vlm25s55)F(Ab-c_d))/a', '/app/a'],
    [`/a?PHPSESSID=${ID}&p=2`, '/a?p=2'],
    ['/a?p=2&api_key=k&q=1', '/a?p=2&q=1'],
    ['/a?apiKey=k&user%5Bpassword%5D=x&flag#top', '/a?flag#top'],
    [`id=1&sid=${ID}`, 'id=1'],
    [`PHPSESSID=${ID}&id=1`, 'PHPSESSID=REDACTED&id=1'],
    [`go('/a?id=1&PHPSESSID=${ID}')`, "go('/a?id=1')"],
    ['ftp://anna:pw@files.example/a', 'ftp://files.example/a'],
    ['//anna:pw@shop.example/a', '//shop.example/a'],
    ['https:\\/\\/anna:pw@shop.example\\/a', 'https:\\/\\/shop.example\\/a'],
    [`"\\/a?p=1\\u0026sid=${ID}\\u0026q=2"`, '"\\/a?p=1\\u0026q=2"'],
    [`"\\/a?api_key=k\\/k\\u0026q=2"`, '"\\/a?q=2"'],
    [`"\\/a;jsessionid=${ID}\\/b"`, '"\\/a\\/b"'],
    ['/a?CFID=1&CFTOKEN=2', '/a'],
    [`/a?sid=${ID}#b`, '/a#b'],
    ['/a#access_token=t&state=1', '/a#state=1'],
    ['/go?to=%2Fa%3Fapi_key%3Dk%26p%3D2', '/go?to=%2Fa%3Fp%3D2'],
    ['/go?to=https%3A%2F%2Fu%3Ap%40h%2F', '/go?to=https%3A%2F%2Fh%2F'],
    [`See (${site}/a?api_key=k). Or <a href="/b?p=1&amp;pwd=x">`, `See (${site}/a). Or <a href="/b?p=1">`],
  ]
  for (const [url, expected] of cases) t.equal(new Redactor().redact(url), expected)
})

t.test('what names a page stays, and so do ordinary words', async (t) => {
  const template = {
    discover: {
      type: 'form',
      url: `${site}/?token=ETH`,
      params: { key: ['a1b2c3d4e5f6', 'f6e5d4c3b2a1'], sid: 12 },
    },
    fetch: {
      login: { url: site, fields: { user: 'anna.berg', password: 'blue' } },
      cookies: { currency: 'EUR' },
    },
  }
  for (const text of [
    `${site}/a?key=blue&sid=12&token=ETH&session=morning&passengers=2&keyword=pass`,
    `${site}/a?key=a1b2c3d4e5f6&pageToken=${ID}&id=${ID}&currency=EUR`,
    `${site}/a?token=0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48&sid=summer-sale-2027-shoes`,
    `https://images.example/a.jpg?alt=media&token=${ID}`,
    `${site}/@anna/Python_(language)/(new)/?to=%2Fb%3fc&state=REDACTED&api_key=`,
    `${site}/?api_key=\${GLEANERY_SECRET_KEY}`,
    'ssh://git@code.example/a//b:c@d',
    'Ask anna.berg@shop.example for the blue key; password=none',
  ]) {
    t.equal(redactorFor(template).redact(text), text)
  }
})

t.test(
  "a template's credentials are hidden wherever it sends them, and wherever they come back",
  async (t) => {
    const key = 'Zx9/k+3y=Qw7Rt5Yu1Io8P'
    const escaped = encodeURIComponent(key)
    const templates = [
      { discover: { start: [`https://me:${escaped}@shop.example`] } },
      { discover: { start: `https://${escaped}@shop.example` } },
      { discover: { url: `https://{city}.example/?key=${escaped}` } },
      { discover: { params: { api_key: [key] } } },
      { discover: { json: { auth: { token: key } } } },
      { fetch: { headers: { Authorization: `Bearer ${key}` } } },
      { fetch: { headers: { Authorization: `Basic ${btoa(`me:${key}`)}` } } },
      { fetch: { headers: { Cookie: `a=1; id=${key}` } } },
      { fetch: { cookies: { session: escaped } } },
      { fetch: { proxy: `http://me:${escaped}@proxy.example` } },
      { fetch: { login: { url: site, fields: { passwort: key } } } },
    ]
    for (const template of templates) {
      t.same(
        redactorFor(template).redactAll([`Hello ${key}`, `/a?t=${escaped}&p=2`, `/v2/${escaped}/a`]),
        ['Hello REDACTED', '/a?p=2', '/v2/REDACTED/a'],
        JSON.stringify(template),
      )
    }
  },
)

t.test('a known value is found in any encoding, and redacting twice changes no more', async (t) => {
  const { int, pick } = seeded(15)
  const word = (length: number, letters: string) => Array.from({ length }, () => pick([...letters])).join('')
  const base64 = (text: string, form: BufferEncoding) => Buffer.from(text).toString(form)
  const encoders = [
    String,
    encodeURIComponent,
    escape,
    (text) => base64(text, 'hex').toUpperCase(),
    (text) => encodeURIComponent(encodeURIComponent(text)),
    (text) => new URLSearchParams({ text }).toString(),
    (text) => JSON.stringify(text).replaceAll('/', '\\/'),
    (text) => text.replace(/\W/gu, (character) => `&#${character.codePointAt(0)};`),
    (text) => base64(text, 'base64'),
    (text) => base64(text, 'base64url'),
    (text) => encodeURIComponent(base64(text, 'base64')),
    (text) => base64(text, 'hex'),
  ]
  const missed = Array.from({ length: 300 }, () => word(int(10, 30), 'abcXYZ019/+= &"é北')).flatMap(
    (value) => {
      const redactor = new Redactor({ credentials: [{ name: 'k', value }] })
      return encoders
        .map((encode) => `Go to /a/${encode(word(int(0, 3), 'mn') + value + word(int(0, 3), 'mn'))} now`)
        .filter((text) => {
          const once = redactor.redact(text)
          return (
            !once.includes('REDACTED') ||
            redactor.redact(once) !== once ||
            !redactor.mayChange(JSON.stringify(text))
          )
        })
    },
  )
  t.same(missed, [])
})

t.test("a cookie that holds a setting or a product's code falsifies no record", async (t) => {
  const cookies = {
    session_lang: 'en-GB',
    lastViewed: 'B07X2K9L4M1Q8',
    cart: 'A1B2C3D4E5F6G7H8',
    auth_return: '/shoes/a1b2c3d4',
  }
  const credentials = Object.entries(cookies).flatMap(([name, value]) => findInCookie(name, value, false))
  const redactor = new Redactor({ credentials })
  t.same(redactor.redactAll(Object.values(cookies)), Object.values(cookies))
  t.equal(redactor.redact('/p?id=B07X2K9L4M1Q8&c=A1B2C3D4E5F6G7H8'), '/p?id=B07X2K9L4M1Q8')
})

t.test("a session knows its cookies and its login's token, and keeps them out of causes", async (t) => {
  const { origin } = await siteOf(t, {
    '/login': (response) =>
      response.writeHead(200, { 'set-cookie': `app=${ID}; HttpOnly` }).end('{"jwt":"first-token"}'),
    '/page': 'ok',
    '/moved': redirect(`/broken?s=${ID}&t=first-token&p=2`),
    '/broken': (response) => response.writeHead(400).end(),
  })
  const login = { url: `${origin}/login`, json: true, token: '$.jwt', fields: { user: 'anna' } }
  const session = fetcherFor(t).openSession({ fetch: { login } })
  const { credentials } = await session.fetch({
    url: `${origin}/page`,
    params: { api_key: 'k', city: 'Oslo' },
  })
  t.same(credentials.map(({ value }) => value).sort(), [ID, 'first-token', 'k'])
  t.equal(
    (await session.fetch({ url: `${origin}/moved` })).cause,
    `HTTP 400 Bad Request at ${origin}/broken?p=2`,
  )
})

t.test('a log line loses whatever may be a token, and stays JSON', async (t) => {
  const line = `${JSON.stringify({ msg: `"https://u:p@h/${ID}/a?page=2&t=${ID}&token=x"\nfailed` })}\n`
  t.same(JSON.parse(strictRedactor.redact(line)), { msg: '"https://h/REDACTED/a?page=2"\nfailed' })
})

t.test('a log line with a URL from a script stays JSON', async (t) => {
  const line = JSON.stringify({ msg: `https:\\/\\/u:p@h\\/${ID}\\/a?p=1\\u0026sid=${ID}\\u0026q=2\\` })
  t.same(JSON.parse(strictRedactor.redact(line)), { msg: 'https:\\/\\/h\\/REDACTED\\/a?p=1\\u0026q=2\\' })
})

t.test('a random credential is hidden in either letter case, and a word only as it is', async (t) => {
  const credentials = ['Zq81hFk20sLmX93bTt7a', ID, 'Summertime'].map((value) => ({ name: 'k', value }))
  t.same(
    new Redactor({ credentials }).redactAll(['zq81hfk20slmx93btt7a.example', ID.toUpperCase(), 'summertime']),
    ['REDACTED.example', 'REDACTED', 'summertime'],
  )
})

t.test("a session id is hidden without its cookie's signature or server name", async (t) => {
  for (const value of [`s%3A${ID}.c2lnbmF0dXJl`, `${ID}.node1`, `${ID}--0a1b2c`, `${ID}!-1234`]) {
    const redactor = new Redactor({ credentials: findInCookie('app.sid', value, true) })
    t.same(redactor.redactAll([`/a?i=${ID}&p=2`, `Session ${ID}`]), ['/a?p=2', 'Session REDACTED'], value)
  }
  const header = 'eyJhbGciOiJIUzI1NiJ9'
  const redactor = new Redactor({ credentials: findInCookie('jwt', `${header}.e30.${ID}`, true) })
  t.equal(redactor.redact(`/image/${header}.e30.other`), `/image/${header}.e30.other`)
})

t.test('a key in a header need not look random', async (t) => {
  const headers = { 'X-Auth': 'opensesame', 'X-Shop-Key': '839201748392', 'X-Auth-User': 'anna.berg' }
  t.same(redactorFor({ fetch: { headers } }).redactAll(['opensesame', 839201748392, 'anna.berg']), [
    'REDACTED',
    null,
    'anna.berg',
  ])
})

t.test("a session knows every token in its login's response, and takes no id for one", async (t) => {
  const response = {
    jwt: `a${ID}`,
    data: { refresh_token: `b${ID}`, csrf: `c${ID}` },
    shopId: `d${ID}`,
    token_type: 'Bearer',
  }
  const { origin } = await siteOf(t, { '/login': JSON.stringify(response), '/page': 'ok' })
  for (const token of ['$.jwt', undefined]) {
    const login = { url: `${origin}/login`, json: true, token, fields: { user: 'anna' } }
    const { credentials } = await fetcherFor(t)
      .openSession({ fetch: { login } })
      .fetch({ url: `${origin}/page` })
    t.same(credentials.map(({ value }) => value).sort(), [`a${ID}`, `b${ID}`, `c${ID}`])
  }
})
