import t from 'tap'
import { redirect, siteOf, textOf } from '../fetch/support.ts'
import { serve } from '../support/site.ts'
import { discoverWith } from './support.ts'

const echo = (response, { method, url, body }) => response.end(`${method} ${url} ${body}`.trim())

/** What the site receives for each combination. */
async function submissions(t, page, params, { path = '/page', routes = {}, ...more } = {}) {
  const site = await siteOf(t, { '/page': page, '*': echo, ...routes })
  const { requests, session } = await discoverWith(t, {
    type: 'form',
    url: site.origin + path,
    form: 'form',
    params,
    ...more,
  })
  return (await Promise.all(requests.map((request) => session.fetch(request)))).map(textOf)
}

t.test("an empty action means the page, whose query the form's replaces", async (t) => {
  const page =
    '<base href=/x/><form action=""><input name=day value=1><input name=promo value=x disabled></form>'
  const routes = {
    '/s': (response, request) => (request.query.has('old') ? response.end(page) : echo(response, request)),
  }
  t.same(await submissions(t, '', { day: 2 }, { path: '/s?day=1&old=x', routes }), ['GET /s?day=2'])
})

t.test('untouched controls are sent as a browser sends them', async (t) => {
  const page = `<base href=/app/><form id=f method=POST action="find?v=2#r">
    <input type=hidden name=state value="a+b/="><input name=city value=Rome><input value=nameless>
    <input type=checkbox name=pool checked><input type=checkbox name=spa>
    <input type=radio name=bed value=1><input type=radio name=bed value=2 checked>
    <select name=sort><option disabled>-<option> by  price <option>name</select>
    <select name=stars multiple><option selected>4<option>3<option selected value=5>five</select>
    <textarea name=note>a\nb</textarea><fieldset disabled><input name=off></fieldset>
    <input type=reset name=r><button name=go value=1>Go</button><input type=submit name=cancel>
    </form><input form=f name=outside value=1><input name=stray>`
  t.same(await submissions(t, page, { extra: 1, city: 'Oslo' }), [
    'POST /app/find?v=2 state=a%2Bb%2F%3D&city=Oslo&pool=on&bed=2&sort=by+price&stars=4&stars=5&note=a%0D%0Ab&go=1&outside=1&extra=1',
  ])
})

t.test('a form between a table and its rows still owns its controls', async (t) => {
  const page = '<table><form action=/s><tr><td><input name=a value=1><input name=b></td></tr></form></table>'
  t.same(await submissions(t, page, { b: 2 }), ['GET /s?a=1&b=2'])
})

t.test("values go in the page's encoding, unless the form asks for another", async (t) => {
  const page = (attribute) => `<meta charset=gb2312><form action=/s ${attribute}></form>`
  t.same(await submissions(t, page(''), { city: ['北京', '🏨'] }), [
    'GET /s?city=%B1%B1%BE%A9',
    'GET /s?city=%26%23127976%3B',
  ])
  t.same(await submissions(t, page('accept-charset="x utf-8"'), { city: '北' }), ['GET /s?city=%E5%8C%97'])
})

t.test('a multipart form is sent as one, in its encoding and with an empty file', async (t) => {
  const page = `<meta charset=gbk><form action=/s method=post enctype=multipart/form-data>
    <input type=hidden name='a"b' value='1+1=2 & 50%'><input name=city><input type=file name=photo[]></form>`
  const routes = {
    '/s': async (response, { body, headers }) => {
      const form = await new Response(body, { headers }).formData()
      response.end(JSON.stringify([...form]))
    },
  }
  // In GBK, 茅 has the bytes that are é in UTF-8, which this site reads.
  const [received] = await submissions(t, page, { city: '茅' }, { routes })
  t.same(JSON.parse(received), [
    ['a"b', '1+1=2 & 50%'],
    ['city', 'é'],
    ['photo[]', {}],
  ])
})

t.test('the options of a <select> are a domain, less the placeholder', async (t) => {
  const page = `<form action=/s><select name=to><option value="">Choose<optgroup><option value=OSL>Oslo
    <option disabled>Closed<option>Riga</optgroup><optgroup disabled><option>Soon</select></form>`
  t.same(await submissions(t, page, { to: { select: '[name=to]' } }), ['GET /s?to=OSL', 'GET /s?to=Riga'])
})

t.test('a token is no part of the stored request, and is read again when it goes stale', async (t) => {
  let token = 0
  let used = 0
  const site = await siteOf(t, {
    '/': (response) => {
      used = 0
      response.setHeader('set-cookie', `t=${++token}`)
      response.end(`<form method=post action=/s><input type=hidden name=t value=${token}></form>`)
    },
    '/s': (response, { body, headers }) =>
      body.startsWith(`t=${token}&`) && headers.cookie === `t=${token}` && headers.referer && used++ < 2
        ? redirect(`/results?${body.split('&')[1]}`)(response)
        : response.writeHead(403).end(),
    '/results': echo,
  })
  const discover = { type: 'form', url: `${site.origin}/`, form: 'form', params: { n: { from: 1, to: 5 } } }
  const { requests, session } = await discoverWith(t, discover)
  for (const [index, request] of requests.entries()) {
    t.equal(request.body, `n=${index + 1}`)
    t.equal(textOf(await session.fetch(request)), `GET /results?n=${index + 1}`)
  }
})

t.test('a missing page, form or list of options stops the crawl with the cause', async (t) => {
  await t.rejects(
    submissions(t, undefined, {}, { routes: { '*': undefined } }),
    /could not be read: HTTP 404/,
  )
  await t.rejects(submissions(t, '<p>', {}), { code: 'page_failed', message: /No form on .* matches "form"/ })
  await t.rejects(submissions(t, '<form></form>', { a: { select: 'select' } }), /"select" finds no options/)
})

t.test('the selector, or a parameter, picks the button that is pressed', async (t) => {
  const page =
    '<form method=post><input type=submit name=show value=S><input type=submit name=csv value=C></form>'
  const routes = {
    '/page': (response, request) => (request.body ? echo(response, request) : response.end(page)),
  }
  t.same(await submissions(t, '', {}, { routes, form: '[name=csv]' }), ['POST /page csv=C'])
  t.same(await submissions(t, '', { csv: 'C' }, { routes }), ['POST /page csv=C'])
})

t.test('a raw body is sent in the charset that its type names', async (t) => {
  const site = await serve(t, async (request, response) =>
    response.end(request.method === 'POST' ? Buffer.concat(await request.toArray()).toString('hex') : ''),
  )
  const discover = {
    type: 'form',
    url: site.origin,
    body: '<я+>',
    contentType: 'text/xml; charset=windows-1251',
  }
  const { requests, session } = await discoverWith(t, discover)
  t.equal(textOf(await session.fetch(requests[0])), '3cff2b3e')
})
